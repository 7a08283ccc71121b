"""The optimizers take the same steps as PyTorch's, and a failed step changes no parameter."""

import numpy as np
import pytest
from pytest import approx
from small_fit import X, Y

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Adam, Value, fit, mse
from micrograd_nn.tensor import Tensor, TensorMLP


def test_adam_without_eps_names_it_when_a_gradient_is_zero(node):
    w, idle = node(1), node(1)
    (3 * w).backward()
    with pytest.raises(ZeroDivisionError, match="eps"):
        Adam([w, idle], lr=0.5, eps=0).step()
    Adam([w], lr=0.5, eps=0).step()
    assert w.data == approx(0.5)


def test_requires_grad_false_is_rejected_and_true_is_harmless(backend):
    model = backend(1, [1], seed=0)
    (w, b), before = model.parameters(), model.matrices()
    optimizer = SGD([w, b], 0.1)
    w.requires_grad, b.requires_grad = False, True
    with pytest.raises(ValueError, match="leave it out of the optimizer"):
        fit(model, [1], [5], loss=mse, optimizer=optimizer, epochs=1)
    assert model.matrices() == before
    fit(model, [1], [5], loss=mse, optimizer=SGD([b], 0.1), epochs=1)
    assert model.matrices()[0][0] == before[0][0] and b != 0


@pytest.mark.parametrize("optimizer", [SGD, Adam])
def test_a_step_that_overflows_changes_nothing(node, optimizer):
    a, b = node(1), node(1)
    steps, fresh = optimizer([a, b], lr=1e10), node(1)
    (a + 1e300 * b).backward()
    with pytest.raises(OverflowError):
        steps.step()
    assert a.data == b.data == 1
    b.zero_grad()
    fresh.backward()
    steps.step()
    optimizer([fresh], lr=1e10).step()
    assert a.data == fresh.data


def test_large_tensors_are_updated_entry_by_entry_like_small_ones():
    numbers = np.arange(30_000.0).reshape(100, 300)
    big, small = Tensor(numbers.T), Tensor([1, 2])
    earlier = big.data
    ((big**2).sum() + small.sum()).backward()
    SGD([big, small, big], lr=0.25).step()
    assert np.array_equal(big.data, numbers.T / 2) and small.data.tolist() == [0.75, 1.75]
    assert np.array_equal(earlier, numbers.T)


@pytest.mark.parametrize(
    "build",
    [
        lambda: SGD([Value(1) * 2], 0.1),
        lambda: SGD([Value(1), Tensor(1)], 0.1),
        lambda: SGD(MLP(1, [1]), 0.1),
        lambda: SGD([Value(1)], -0.1),
        lambda: Adam([Value(1)], betas=(1, 0.9)),
    ],
)
def test_an_optimizer_rejects_bad_settings(build):
    with pytest.raises((TypeError, ValueError), match="must"):
        build()


def test_an_optimizer_says_when_there_are_no_parameters():
    with pytest.raises(ValueError, match="no parameters"):
        SGD([], 0.1)


@pytest.mark.parametrize("p", [Value(1), Tensor([[1, 2], [3, 4]])])
def test_an_update_that_returns_w_without_a_tuple_changes_no_weight(p):
    optimizer, before = SGD([p], 0.1), repr(p)
    optimizer.update = lambda w, g: w - 1
    with pytest.raises(TypeError, match="tuple"):
        optimizer.step()
    assert repr(p) == before


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("SGD", {"lr": 0.1, "momentum": 0.9, "weight_decay": 0.1}),
        ("Adam", {"lr": 0.1, "eps": 0.01, "weight_decay": 0.1}),
    ],
)
@pytest.mark.slow
def test_gradients_and_steps_match_pytorch(name, settings):
    torch = pytest.importorskip("torch")
    model = TensorMLP(2, [3, 2], seed=0)
    A1, b1, A2, b2 = theirs = [torch.tensor(p.data, requires_grad=True) for p in model.parameters()]
    optimizers = (
        getattr(nn, name)(model.parameters(), **settings),
        getattr(torch.optim, name)(theirs, **settings),
    )
    for _ in range(5):
        logits = torch.tanh(torch.tensor(X).double() @ A1.T - b1) @ A2.T - b2
        losses = (
            nn.cross_entropy(model(X), Y),
            torch.nn.functional.cross_entropy(logits, torch.tensor(Y)),
        )
        for optimizer, loss in zip(optimizers, losses, strict=True):
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        for p, q in zip(model.parameters(), theirs, strict=True):
            assert p.grad == approx(q.grad.numpy(), abs=1e-12)
            assert p.data == approx(q.detach().numpy(), abs=1e-12)


def test_a_learning_rate_of_any_type_leaves_the_weights_float64():
    w = Value(1)
    optimizer = SGD([w], 1)
    optimizer.lr = np.float32(0.5)
    optimizer.step()
    assert type(w.data) is float


@pytest.mark.parametrize("size", [2, 10_000])
def test_an_update_that_edits_its_g_harms_no_other_gradient(size):
    class Halving(SGD):
        def update(self, w, g, v=0.0):
            g *= 0.5
            return super().update(w, g, v)

    a, b = Tensor(np.zeros(size)), Tensor(np.zeros(size))
    (a + b).sum().backward()
    Halving([a, b], lr=1).step()
    assert {*a.data, *b.data} == {-0.5} and {*a.grad, *b.grad} == {1}


class InPlace(SGD):
    def update(self, w, g):
        w -= self.lr * g
        return (w,)


@pytest.mark.parametrize("copies", [1, 5000])
def test_an_update_that_edits_its_w_leaves_a_recorded_graph_alone(copies):
    p = Tensor([1.0, 2.0] * copies)
    y = (p * p).sum()
    y.backward()
    InPlace([p], lr=0.25).step()
    p.zero_grad()
    y.backward()
    assert p.data.tolist() == [0.5, 1] * copies and p.grad.tolist() == [2, 4] * copies


def test_an_update_that_edits_its_w_and_then_fails_changes_no_weight():
    p = Tensor([1.0, 2.0])
    p.grad = [1.0, 1e308]
    with pytest.raises(OverflowError):
        InPlace([p], lr=10).step()
    assert p.data.tolist() == [1, 2]
