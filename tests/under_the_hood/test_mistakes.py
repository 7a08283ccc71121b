"""The usual mistakes are never silent, and the ordinary program beside each still works."""

import copy
import math
import tracemalloc

import mpmath
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Adam, Op, Value, bce, explain, grad, gradcheck, sigmoid
from micrograd_nn.tensor import Tensor, concatenate, stack
from micrograd_nn.training import fit_checks

SIGNS = ["+=", "-=", "*=", "/=", "**="]


@pytest.mark.parametrize("sign", SIGNS)
def test_an_update_without_data_is_refused_on_a_hand_made_leaf(node, sign):
    trained, held = node(2), node(2)
    (trained * 0).backward()
    SGD([held], 0.1)
    for p in (trained, held):
        with pytest.raises(TypeError, match=r"p\.data"):
            exec(f"p {sign} 0.5", {"p": p})


def test_sums_that_start_from_a_leaf_still_work(node):
    zero, x = node(0), node(3)
    for _ in range(2):
        total, count = zero, node(0)
        total += x
        total += 1
        count += 1
        (total * count).backward()
    assert (total, x.grad) == (4, 2)


def test_a_gradient_of_none_or_zero_counts_as_cleared(node):
    for cleared in (None, 0):
        w = node(3)
        optimizer = SGD([w], 0.5)
        (w * 10).backward()
        w.grad = cleared
        optimizer.step()
        (w * w).backward()
        assert (w.data, w.grad) == (3, 6)


def test_a_node_takes_attributes_of_your_own(node):
    p = node(1)
    p.m = 0.25
    assert p.m == 0.25


@pytest.mark.parametrize("z", [0.5, -3, 40, -40, 600, -600])
@pytest.mark.parametrize("t", [0, 1, 0.25])
def test_bce_gives_a_sigmoids_output_its_own_gradient(node, z, t):
    with mpmath.workdps(400):
        exact = 1 / (1 + mpmath.exp(-z))
        truth = [(1 - t) / (1 - exact) - t / exact, exact - t, exact * (1 - exact)]
    x = node(z)
    p = sigmoid(x)
    bce(p, np.full(np.shape(p.data), t)).backward()
    second = grad(grad(lambda z: bce([sigmoid(z)], [t])))(z)
    found = [*np.ravel([p.grad, x.grad]), second.data]
    assert found == approx([float(number) for number in truth], rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("z", "t", "loss", "slope"), [(800, 0, 800, 1), (-1e6, 1, 1e6, -1), (800, 1, 0, 0)]
)
def test_bce_reaches_the_logit_even_where_the_probabilitys_gradient_is_too_large(
    node, z, t, loss, slope
):
    x = node(z)
    y = bce(sigmoid(x), np.full(np.shape(x.data), t))
    y.backward()
    assert (y.data, x.grad) == (loss, slope)


def test_explain_shows_the_probability_inside_bce():
    p = sigmoid(Value(0.5))
    (step,) = [s for s in explain(bce([p], [1])).steps if s.input is p]
    assert step.total == approx(-1 - math.exp(-0.5), 1e-15)


def test_bce_finds_the_logits_behind_joined_sigmoids():
    z = Tensor([50])
    for join in (stack, concatenate):
        p = join([sigmoid(z), sigmoid(z)])
        assert bce(p, np.zeros(p.shape)) == 50


@pytest.mark.parametrize("squash", ["softmax", "sigmoid", "tanh"])
def test_a_loss_on_logits_refuses_what_is_already_squashed(squash):
    f, z = getattr(nn, squash), [20, 0, 0]
    values = f(list(map(Value, z))) if squash == "softmax" else [f(Value(x)) for x in z]
    for p in (values, f(Tensor(z)), stack([f(Tensor(z))]).T[:, 0], list(f(Tensor(z)))):
        for attempt in (nn.cross_entropy, lambda p, k: nn.bce_with_logits(p, [1, 0, 0])):
            with pytest.raises(ValueError, match="already squashed"):
                attempt(p, 0)


def test_logits_that_only_pass_through_a_squash_are_accepted():
    a = Value(0)
    assert nn.cross_entropy([5 * nn.tanh(a), a / 2], 0).data == approx(math.log(2))
    assert nn.cross_entropy([nn.tanh(a), a], 0).data == approx(math.log(2))
    assert nn.bce(nn.softmax([a, a]), [0, 1]).data == approx(math.log(2))


def test_outputs_and_targets_may_change_places():
    y = Value(3)
    for values in ([y], np.array([y])):
        assert nn.mse(np.array([1.0]), values) == 4
    assert nn.mse(np.array([1.0]), Tensor([3])) == nn.mse([1.0], Tensor([3])) == 4


def test_cross_entropy_takes_sequences_on_both_backends():
    z, k = np.log([[[1, 3], [1, 1]], [[1, 7], [3, 1]]]), [[1, 0], [0, 1]]
    truth = -math.log(3 / 4 * 1 / 2 * 1 / 8 * 1 / 4) / 4
    assert nn.cross_entropy(z.tolist(), k) == approx(truth) == nn.cross_entropy(Tensor(z), k).item()
    gradcheck(lambda z: nn.cross_entropy(z, k), z)


def test_gradcheck_moves_the_very_leaves_that_it_is_given(node):
    right, wrong = (Op("cube", lambda x: x**3, lambda y, x, k=k: (k * x**2,)) for k in (3, 1))
    w = node(2)
    gradcheck(lambda _: right(w), [w])
    gradcheck(right, 2 * w)
    h, done = 2 * w, wrong(w)
    for f, point, words in [
        (lambda _: wrong(w), w, "constant factor"),
        (lambda _: wrong(h), h, "another way"),
        (lambda _: done, w, "computed before"),
    ]:
        with pytest.raises(AssertionError, match=words):
            gradcheck(f, [point])
    assert (w.data, w.grad) == (2, 0)


def test_gradcheck_does_not_blame_a_plain_logit_for_a_cut():
    wrong = Op("double", lambda x: 2 * x, lambda y, x: (3.0,))
    with pytest.raises(AssertionError, match="constant factor"):
        gradcheck(lambda x: nn.softmax([wrong(x), 0.0])[0], 1.0)


def test_grad_refuses_a_function_that_reaches_a_parameter_by_another_way():
    model = MLP.from_matrices([([[3]], [1])], "tanh")
    earlier = model([1])

    def penalty(ps):
        return sum(p * p for p in ps)

    for f in (lambda ps: model([1]) ** 2 + penalty(ps), lambda ps: earlier + penalty(ps)):
        for derivative in (grad(f), grad(lambda ps, f=f: grad(f)(ps)[0])):
            with pytest.raises(ValueError, match="from_matrices"):
                derivative(model.parameters())

    def rebuilt(ps):
        twin = MLP.from_matrices([([ps[:1]], ps[1:])], "tanh")
        return twin([1]) ** 2 + penalty(twin.parameters())

    assert grad(rebuilt)(model.parameters()) == [4 + 6, -4 + 2]
    assert grad(lambda ps: grad(rebuilt)(ps)[0])(model.parameters()) == [4, -2]


def test_grad_uses_the_numbers_of_the_forward_pass():
    def f(x):
        b, e = Value(7), nn.exp(x)
        y = x * b + e + nn.dot([x], [b]) + x * x
        b.data = e.data = x.data = 100
        return y

    assert (grad(f)(0), grad(grad(f))(0)) == (7 + 1 + 7, 1 + 2)


def test_a_slope_that_fails_names_its_step_even_if_grad_does_not_need_it():
    assert grad(lambda x: x**3)(-2) == 12
    with pytest.raises(ValueError, match=r"\*\*.*no slope.*plain number"):
        grad(lambda x: x ** Value(3))(-2)


@pytest.mark.parametrize("form", [np.array, pd.Series])
def test_grad_gives_an_array_array_arithmetic(form):
    assert grad(lambda v: sum((2 * v) ** 2) + v[0])(form([1, 2])) == [8 + 1, 16]


def edit_in_place(x):
    x *= 2
    return x


def edit_an_alias(x):
    y = x
    y += x
    return (y + 2 * x) / 2


@pytest.mark.parametrize("double", [edit_in_place, edit_an_alias])
def test_an_op_that_edits_its_operand_harms_nothing(node, double):
    op = Op("double", double, lambda y, x: (double(y) / double(x),))
    x, array = node(3), np.array([3.0])
    h = nn.exp(x - 3) * 3
    y = op(h) * h
    y.backward()
    assert (h.data, y.data, x.grad, op(array), array) == (3, 18, 36, 6, 3)


def test_an_op_may_write_into_its_own_copy_of_an_array():
    def clip(x):
        np.maximum(x, 0, out=x)
        x[x > 1] = 1
        return x

    h = Tensor([-1, 0.5, 2]) * 1
    assert Op("clip", clip, None)(h).data.tolist() == [0, 0.5, 1]
    assert h.data.tolist() == [-1, 0.5, 2]


@pytest.mark.parametrize(
    ("label", "shown"), [("a+b", "(a+b)"), ("a / b", "(a / b)"), ("-a", "(-a)"), ("w[0]", "w[0]")]
)
def test_a_label_that_is_a_formula_is_put_in_brackets(label, shown):
    assert f"y = {shown} * c" in str(explain(Value(1, label) * Value(2, "c")))


def test_adam_without_eps_names_it_when_a_gradient_is_zero(node):
    w, idle = node(1), node(1)
    (3 * w).backward()
    with pytest.raises(ZeroDivisionError, match="eps"):
        Adam([w, idle], lr=0.5, eps=0).step()
    Adam([w], lr=0.5, eps=0).step()
    assert w.data == approx(0.5)


def test_item_needs_one_entry():
    assert [type(x.item()) for x in (Value(1), Tensor([[1]]))] == [float, float]
    with pytest.raises(ValueError, match="one entry"):
        Tensor([1, 2]).item()


@pytest.mark.parametrize(
    ("sizes", "loss"),
    [
        ([2, 100], nn.mse),
        ([2, 100], nn.bce_with_logits),
        ([2, 100], nn.cross_entropy),
        ([1, 50, 1], nn.mse),
        ([300, 1], nn.mse),
        ([2, 60, 60, 1], nn.mse),
    ],
)
def test_the_memory_estimate_is_not_below_the_truth(sizes, loss, monkeypatch):
    model, X = MLP(sizes[0], sizes[1:], seed=0), np.ones((30, sizes[0]))
    y = np.zeros(30 if loss is nn.cross_entropy else (30, sizes[-1]))
    settings = {"loss": loss, "optimizer": SGD(model.parameters()[:1], 0), "epochs": 1}
    tracemalloc.start()
    nn.fit(model, X, y, **settings)
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    monkeypatch.setattr(fit_checks, "MAX_GRAPH_BYTES", used)
    with pytest.raises(ValueError, match="GB of memory"):
        nn.fit(model, X, y, **settings)


def test_one_head_picked_from_joined_heads_is_known_for_what_it_is():
    z = Tensor([[40, 0]])
    heads = concatenate([sigmoid(z[:, :1]), z[:, 1:]], axis=1)
    assert bce(heads[:, 0], [0]) == 40
    assert nn.bce_with_logits(heads[:, 1], [0]).item() == approx(math.log(2))
    with pytest.raises(ValueError, match="already squashed"):
        nn.bce_with_logits(heads[:, 0], [0])


def test_bce_uses_the_probability_it_was_given_though_the_logit_has_changed(node):
    z = node(0)
    p = sigmoid(z)
    z.data += 5
    assert bce(p, np.ones(np.shape(p.data))).item() == approx(math.log(2))


def test_gradcheck_says_when_it_has_checked_nothing_or_f_is_random():
    w, noise = Value(2), iter(range(1, 10**6))
    with pytest.raises(AssertionError, match="nothing was checked"):
        gradcheck(lambda _: w * w, [w.data])
    with pytest.raises(AssertionError, match="random"):
        gradcheck(lambda x: x * next(noise), 1)


def test_a_leaf_that_keeps_its_own_result_can_be_copied():
    w = Value(2)
    w.out = w * w * 3
    twin = copy.deepcopy(w)
    twin.out.backward()
    assert twin.grad == 12


def test_a_slope_may_come_from_numpy():
    op = Op("power", lambda x, n: x**n, lambda y, x, n: (np.where(n, n * x ** (n - 1), 0), 0))
    x = Value(2)
    op(x, 3).backward()
    assert (x.grad, type(x.grad)) == (12, float)


def test_an_operand_too_many_is_refused_and_not_written_to():
    a, b = np.ones(2), np.ones(2)
    with pytest.raises(TypeError, match="takes 1"):
        nn.exp(a, b)
    assert b.tolist() == [1, 1]
