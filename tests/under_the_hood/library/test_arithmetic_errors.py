"""In edge cases of arithmetic, both backends give a correct result or an error naming the step."""

import math

import numpy as np
import pytest

from micrograd_nn import Op, Value, dot, exp, grad, log, maximum, minimum, sqrt
from micrograd_nn.tensor import Tensor


@pytest.mark.parametrize(
    ("f", "x", "error", "words"),
    [
        (lambda x: 1 / x, 0, ZeroDivisionError, "1.0 / 0.0"),
        (lambda x: x / x, 0, ZeroDivisionError, "0.0 / 0.0"),
        (lambda x: x / 0, 1e-6, ZeroDivisionError, "1e-06 / 0.0"),
        (lambda x: x**-1, 0, ZeroDivisionError, "0.0 ** (-1.0)"),
        (log, 0, ValueError, "log(0.0)"),
        (sqrt, -1, ValueError, "sqrt(-1.0)"),
        (lambda x: x**0.5, -4, ValueError, "(-4.0) ** 0.5"),
        (lambda x: x**2.5, -1e300, ValueError, "** 2.5"),
        (exp, 710, OverflowError, "exp(710.0)"),
        (lambda x: x * x, 1e200, OverflowError, "1e+200 * 1e+200"),
        (lambda x: x**2, 1e200, OverflowError, "1e+200 ** 2.0"),
        (lambda x: x + x, 1e308, OverflowError, "1e+308 + 1e+308"),
        (lambda x: x - -x, 1e308, OverflowError, "1e+308 - (-1e+308)"),
        (Op("mine", lambda x: x * math.nan, None), 1, ValueError, "mine(1.0)"),
        (Op("mine", lambda x: x**0.5, None), -4, ValueError, "mine(-4.0)"),
    ],
)
def test_a_forward_error_names_the_operation_and_its_operands(node, f, x, error, words):
    with pytest.raises(error) as caught:
        f(node(x))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("f", "x", "error", "words"),
    [
        (sqrt, 0, ValueError, "sqrt(0.0)"),
        (lambda x: sqrt(x) * sqrt(x), 0, ValueError, "sqrt(0.0)"),
        (lambda x: x**0.5, 0, ValueError, "0.0 ** 0.5"),
        (lambda x: (-2) ** x, 2, ValueError, "no slope"),
        (lambda x: 0**x, 2, ValueError, "no slope"),
        (lambda x: 1 / x, 1e-200, OverflowError, "1.0 / 1e-200"),
        (lambda x: x * 1e200 * 1e200, 1e-300, OverflowError, "* 1e+200"),
        (lambda x: x * 1e308 + x * 1e308, 0, OverflowError, "reaches"),
        (lambda x: x**x, -2, ValueError, "**"),
        (lambda x: x**-1, 1e-200, OverflowError, "1e-200 ** (-1.0)"),
        (Op("mine", abs, lambda y, x: (x * math.nan,)), 1, ValueError, "mine(1.0)"),
        (Op("mine", abs, lambda y, x: (x**0.5,)), -1, ValueError, "mine(-1.0)"),
    ],
)
def test_a_backward_error_names_the_step_and_changes_no_gradient(node, f, x, error, words):
    x, bystander = node(x), node(0)
    (3 * x + 5 * bystander).backward()
    y = f(x) + bystander
    with pytest.raises(error) as caught:
        y.backward()
    assert words in str(caught.value)
    assert (x.grad, bystander.grad) == (3, 5)
    assert all(np.isfinite(part.grad).all() for part in y.inputs)


EDGES = [0.0, 1.0, -1.0, 0.5, -2.0, 1e-170, 5e-324, 1e170, -1e308, 1e308, 710.0, -746.0]
FORMULAS = ["a + b", "a * b", "a / b", "a ** b", "maximum(a, b)"]
FORMULAS += ["a ** 2", "a ** -0.5", "2 ** a", "abs(a)", "a.exp()", "a.log()", "a.sqrt()"]
FORMULAS += ["a.tanh()", "a.sigmoid()", "a.softplus()", "a.relu()"]


@pytest.mark.parametrize("text", FORMULAS)
def test_at_the_edges_both_backends_give_the_same_numbers_or_the_same_kind_of_error(text):
    def outcome(make, p, q):
        a, b, stage = make(p), make(q), "forward"
        try:
            y, stage = eval(text, {"a": a, "b": b, "maximum": maximum}), "backward"
            y.backward()
        except (ArithmeticError, ValueError) as error:
            return f"{type(error).__name__} going {stage}"
        return np.ravel([y.data, a.grad, b.grad]).tolist()

    for p in EDGES:
        for q in EDGES if "b" in text.replace("abs", "") else [0]:
            same = outcome(Value, p, q)
            if isinstance(same, list):
                same = pytest.approx(same, rel=1e-12, abs=1e-307)
            assert outcome(lambda x: Tensor([x]), p, q) == same, (p, q)


def test_division_is_one_exact_operation(node):
    assert node(49) / 49 == 1
    a, b = node(1e-170), node(1e-170)
    (a / b).backward()
    assert np.ravel([a.grad, b.grad]) == pytest.approx([1e170, -1e170])


def test_underflow_is_zero(node):
    assert exp(node(-800)) == 0 == node(1e-200) * 1e-200


def test_the_slope_of_a_constant_raises_no_error(node):
    for f, at, slope in [
        (lambda x: x**3, -2, 12),
        (lambda x: (2.0**-600) ** x, -1, 2.0**600 * math.log(2.0**-600)),
        (lambda x: x / 2.0**-600, 1, 2.0**600),
    ]:
        x = node(at)
        f(x).backward()
        assert x.grad == slope == grad(f)(at)


def test_kinks_have_slope_zero_and_a_tie_splits_the_gradient(node):
    x, y = node(0), node(0)
    (abs(x) + 10 * x.relu() + 100 * minimum(x, y)).backward()
    assert x.grad == y.grad == 50


def test_an_accumulated_gradient_that_overflows_changes_no_gradient(node):
    first, x, last = node(0), node(0), node(0)
    y = first + x * 1e308 + last
    y.backward()
    with pytest.raises(OverflowError):
        y.backward()
    assert (first.grad, x.grad, last.grad) == (1, 1e308, 1)


def test_a_sum_of_products_that_overflows_both_ways_is_an_overflow():
    with pytest.raises(OverflowError, match="dot"):
        dot([Value(1e200), 1e200], [1e200, -1e200])


def test_a_nan_or_a_node_put_into_data_is_reported_by_the_next_operation(node):
    x = node(1)
    x.data = x.data * math.nan
    for f in (exp, lambda x: x.relu(), lambda x: x + 1):
        with pytest.raises(ValueError, match=r"nan.*\.data"):
            f(x)
    x = Value(1)
    x.data = Value(2)
    with pytest.raises(TypeError, match=r"p\.data = "):
        x + 1


def test_a_gradient_that_overflows_where_two_paths_meet_is_reported_at_that_node():
    h = Value(0) + 0
    with pytest.raises(OverflowError, match=r"reaches 0\.0 \+ 0\.0"):
        (h * 1e308 + h * 1e308).backward()
