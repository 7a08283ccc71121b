"""Custom `Op`s and `WholeOp`s, and common mistakes in them."""

import functools
import math

import numpy as np
import pytest

import micrograd_nn as nn
from micrograd_nn import Op, Value, grad, gradcheck, tanh
from micrograd_nn.tensor import Tensor, WholeOp


def edit_in_place(x):
    x *= 2
    return x


def edit_an_alias(x):
    y = x
    y += x
    return (y + 2 * x) / 2


def edit_aliases_with_the_other_operators(x):
    """At x = 3, this is (2 + 9 + 1 + 9) / 7 + 3, which is also 2x."""
    a = b = c = d = x
    a -= 1
    b *= 3
    c /= 3
    d **= 2
    return (a + b + c + d) / 7 + x


@pytest.mark.parametrize(
    "double", [edit_in_place, edit_an_alias, edit_aliases_with_the_other_operators]
)
def test_an_op_that_edits_its_operand_harms_nothing(node, double):
    op = Op("double", double, lambda y, x: (edit_in_place(y) / double(x),))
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
    y = Op("clip", clip, lambda y, x: (x.copy() == clip(x),))(h)
    y.sum().backward()
    assert (y.data.tolist(), h.inputs[0].grad.tolist()) == ([0, 0.5, 1], [0, 1, 0])
    assert h.data.tolist() == [-1, 0.5, 2]


def test_an_op_broadcasts_its_operands_and_must_return_one_result_for_each_entry():
    a, b = Tensor([[1], [2]]), Tensor([3, 4, 5])
    Op("mine", lambda a, b: a * b - b, lambda y, a, b: (b, a - 1))(a, b).sum().backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([[12], [12]], [1, 1, 1])
    for value in (np.sum, lambda x: x.T):
        with pytest.raises(TypeError, match="mine"):
            Op("mine", value, None)(a)


def test_a_slope_may_come_from_numpy():
    op = Op("power", lambda x, n: x**n, lambda y, x, n: (np.where(n, n * x ** (n - 1), 0), 0))
    x = Value(2)
    op(x, 3).backward()
    assert (x.grad, type(x.grad)) == (12, float)


def test_an_extra_operand_raises_an_error_and_is_not_overwritten():
    a, b = np.ones(2), np.ones(2)
    with pytest.raises(TypeError, match="takes 1"):
        nn.exp(a, b)
    assert b.tolist() == [1, 1]


@pytest.mark.parametrize("value", [math.exp, lambda x: x if x > 0 else 0.0])
def test_an_op_written_with_math_or_if_works_on_values_and_says_why_not_elsewhere(value):
    op = Op("mine", value, lambda y, x: (math.exp(x),))
    x = Value(0)
    op(x).backward()
    assert x.grad == 1
    for elsewhere in (lambda: op(Tensor([1, 2])), lambda: grad(op)(1)):
        with pytest.raises(TypeError, match=r"mine.*`math` or `if`"):
            elsewhere()


@pytest.mark.parametrize("slopes", ["2 * x", "()", "(1, 2)", "(None,)"])
def test_an_op_must_give_one_slope_per_operand(node, slopes):
    with pytest.raises(TypeError, match="slopes of mine"):
        Op("mine", lambda x: x * x, lambda y, x: eval(slopes))(node(3)).backward()


def test_comparisons_in_a_users_formula_count_as_one_and_zero(node):
    steps = Op("steps", lambda x: (x > 0) + (x > 1), lambda y, x: ((tanh(x) > 0) + (tanh(y) > 0),))
    sign = Op("sign", lambda x: -(x < 0) + ((x > 0) - (x > 5)), lambda y, x: (np.float32(0.5),))
    x = node(2)
    y = steps(x) + sign(x)
    y.backward()
    assert (y.data, x.grad) == (3, 2.5) and np.asarray(x.grad).dtype == np.float64
    assert type(x.grad) in (float, np.float64, np.ndarray)
    assert type(steps(np.array([2]))) is np.ndarray
    assert steps(np.array([2, 0.5])).tolist() == [2, 1]


def test_the_error_for_an_operation_in_micrograds_style_suggests_op():
    for kind in (Value, Tensor):
        with pytest.raises(TypeError, match=r"Op\(name"):
            kind(20.0, (kind(3),), "exp")


def product(slopes):
    return WholeOp("product", np.matmul, slopes)


def test_a_whole_op_of_your_own_is_differentiated_and_checked():
    right = product(lambda y, a, b: (lambda g: g @ b.T, lambda g: a.T @ g))
    a, b = Tensor([[1, 2]]), Tensor([[3, 4], [5, 6]])
    (right(a, b) * [1, 10]).sum().backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([[43, 65]], [[1, 10], [2, 20]])
    a, b = np.random.default_rng(0).normal(size=(2, 3, 3))
    gradcheck(right, a, b)
    assert np.array_equal(right(a, b), a @ b)
    with pytest.raises(AssertionError, match="finite differences"):
        gradcheck(product(lambda y, a, b: (lambda g: g @ b, lambda g: a.T @ g)), a, b)


@pytest.mark.parametrize(
    ("slopes", "words"),
    [
        (lambda y, a, b: (lambda g: g @ b.T, a.T), "WholeOp.*function"),
        (lambda y, a, b: (lambda g: g @ b.T,), "slopes of product"),
        (lambda y, a, b: (lambda g: a, lambda g: b, abs), "slopes of product"),
        (lambda y, a, b: lambda g: g, "slopes of product"),
        (lambda y, a, b: (lambda g: a[:1], lambda g: b), r"Slope 0.*\(1, 3\).*\(2, 3\)"),
        (lambda y, a, b: (lambda g: a, lambda g: np.log(b - [[1], [2], [0]])), "no slope"),
        (lambda y, a, b: (lambda g: g @ b.T, lambda g: g.T @ a), r"Slope 1.*\(4, 3\).*\(3, 4\)"),
        (lambda y, a, b: (lambda g: g @ b, lambda g: a.T @ g), "Slope 0 of product"),
    ],
)
def test_a_mistake_in_a_whole_op_is_named(slopes, words):
    with pytest.raises((TypeError, ValueError), match=words):
        product(slopes)(Tensor(np.ones((2, 3))), Tensor(np.ones((3, 4)))).sum().backward()


@pytest.mark.parametrize(("x", "error"), [(-1, ValueError), (0, OverflowError)])
def test_a_whole_op_that_gives_nan_or_inf_is_named(x, error):
    with pytest.raises(error, match="mine"):
        WholeOp("mine", np.log, None)(Tensor([1, x]))


def test_a_whole_op_that_edits_or_keeps_its_arrays_harms_nothing():
    def slopes(y, x):
        y[:] = x[:] = 0
        return (edit_in_place,)

    x, ones = Tensor([1, 2]), np.ones(2)
    y = WholeOp("double", edit_in_place, slopes)(x)
    z = WholeOp("kept", lambda x: ones, lambda y, x: (lambda g: ones,))(y)
    (z + y).sum().backward()
    ones *= 9
    found = [a.tolist() for a in (x.data, y.data, z.data, y.grad, x.grad)]
    assert found == [[1, 2], [2, 4], [1, 1], [2, 2], [4, 4]]
    leaf = Tensor([1, 2])
    WholeOp("kept", np.sum, lambda y, x: (lambda g: ones,))(leaf).backward()
    ones *= 0
    assert leaf.grad.tolist() == [9, 9]


def test_a_formula_that_borrows_one_of_our_names_is_still_checked(node):
    slopes = functools.wraps(tanh.slopes)(lambda y, x: ())
    with pytest.raises(TypeError, match="slopes of mine"):
        Op("mine", tanh, slopes)(node(3)).backward()


@pytest.mark.parametrize(("x", "slope"), [(-1.0, 0), (2.0, 3)])
def test_a_rule_gets_g_as_an_array_even_for_a_single_number(x, slope):
    def slopes(y, x):
        def rule(g):
            g[x < 0] = 0
            return g

        return (rule,)

    t = Tensor(x)
    (3 * WholeOp("relu", lambda x: np.maximum(x, 0), slopes)(t)).backward()
    assert t.grad == slope
