"""The optimizers take the steps that the manual defines, and a failed step changes nothing."""

import pickle

import numpy as np
import pytest
from pytest import approx
from small_fit import X, Y

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Adam, Value, fit, mse
from micrograd_nn.tensor import Tensor, TensorMLP
from micrograd_nn.training.optimizers import Optimizer


def sgd_step(gs, lr, momentum=0):
    """The velocity is the sum of all gradients so far, each faded once for every later step."""
    return lr * momentum ** np.arange(len(gs))[::-1] @ gs


def adam_step(gs, lr=1e-3, betas=(0.9, 0.999), eps=1e-8):
    """With their bias corrected, m and v are weighted means of all g and g² so far."""
    ages = np.arange(len(gs))[::-1]
    m = np.average(gs, axis=0, weights=betas[0] ** ages)
    v = np.average(np.square(gs), axis=0, weights=betas[1] ** ages)
    return lr * m / (np.sqrt(v) + eps)


@pytest.mark.parametrize(
    ("kind", "step", "settings"),
    [
        (SGD, sgd_step, {"lr": 0.1}),
        (SGD, sgd_step, {"lr": 0.1, "momentum": 0.8, "weight_decay": 0.3}),
        (Adam, adam_step, {}),
        (Adam, adam_step, {"lr": 0.1, "betas": (0.6, 0.7), "eps": 0.01, "weight_decay": 0.3}),
    ],
)
def test_steps_follow_the_formulas_through_a_schedule_and_a_checkpoint(node, kind, step, settings):
    w, gs, settings = np.array([1.0, -2.0, 3.0]), [], dict(settings)
    params = [*map(node, w)]
    optimizer = kind([*params, params[0]], *settings.values())  # params[0] still moves once
    decay = settings.pop("weight_decay", 0)
    for g in np.array([[2, -1, 1e-8], [4, 3, 0], [-5, 0, 3e-8], [1, 7, 0]]):
        optimizer.zero_grad()
        sum(p * gi for p, gi in zip(params, g)).backward()
        optimizer.step()
        gs.append(g + decay * w)
        w = w - step(gs, **settings)
        assert [p.item() for p in params] == approx(w, rel=1e-12)
        assert [p.grad for p in params] == g.tolist()
        optimizer.lr = settings["lr"] = optimizer.lr / 2
        params, optimizer = pickle.loads(pickle.dumps((params, optimizer)))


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
    with pytest.raises(ValueError, match="requires_grad"):
        fit(model, [1], [5], loss=mse, optimizer=optimizer, epochs=1)
    assert model.matrices() == before
    fit(model, [1], [5], loss=mse, optimizer=SGD([b], 0.1), epochs=1)
    assert model.matrices()[0][0] == before[0][0] and b != 0


def test_an_optimizer_lists_each_parameter_once_and_may_hold_one_that_only_the_loss_uses():
    model, shift = MLP(1, [1]), Value(0)
    optimizer = SGD([*model.parameters(), shift, shift], 0.1)
    assert len(optimizer.params) == 3
    fit(model, [1], [1], loss=lambda z, y: mse(z, y) + shift, optimizer=optimizer, epochs=1)
    assert shift.data == -0.1


@pytest.mark.parametrize(("optimizer", "g"), [(SGD, 1e300), (Adam, 1e300), (Adam, 1e200)])
def test_a_step_that_overflows_changes_nothing(node, optimizer, g):
    a, b = node(1), node(1)
    steps, fresh = optimizer([a, b], lr=1e10), node(1)
    (a + g * b).backward()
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
    ("build", "error", "words"),
    [
        (lambda w: SGD([w, w * 2], 0.1), ValueError, "leaf"),
        (lambda w: SGD([w, Tensor(1)], 0.1), TypeError, "params"),
        (lambda w: SGD([w, 1.0], 0.1), TypeError, "params"),
        (lambda w: SGD(w, 0.1), TypeError, "params"),
        (lambda w: SGD(MLP(1, [1]), 0.1), TypeError, "params"),
        (lambda w: SGD([], 0.1), ValueError, "no parameters"),
        (lambda w: SGD([w], -0.1), ValueError, "lr"),
        (lambda w: setattr(SGD([w], 0.1), "lr", -0.1), ValueError, "lr"),
        (lambda w: SGD([w], 0.1, momentum=-0.1), ValueError, "momentum"),
        (lambda w: SGD([w], 0.1, weight_decay=-0.1), ValueError, "weight_decay"),
        (lambda w: Adam([w], betas=(1, 0.9)), ValueError, "betas"),
        (lambda w: Adam([w], eps=-0.1), ValueError, "eps"),
    ],
)
def test_an_optimizer_rejects_bad_settings(build, error, words):
    with pytest.raises(error, match=words):
        build(Value(1))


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


class InPlace(Optimizer):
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
