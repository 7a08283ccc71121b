"""Each operation is a value and its slopes."""

import math

import pytest
from pytest import approx

from micrograd_nn import Op, Value, cos, dot, exp, log, maximum, minimum, sin, sqrt


def test_a_difference_has_slopes_plus_and_minus_one():
    a, b = Value(7), Value(4)
    y = a - b
    y.backward()
    assert (y.data, a.grad, b.grad) == (3, 1, -1)


def test_a_quotient_falls_as_its_divisor_grows():
    """y = a/b: ∂y/∂a = 1/b = 1/2 and ∂y/∂b = −a/b² = −6/4."""
    a, b = Value(6), Value(2)
    (a / b).backward()
    assert (a.grad, b.grad) == (0.5, -1.5)


def test_a_constant_exponent_allows_a_negative_base():
    """(x³)′ = 3x² = 12 at −2."""
    x = Value(-2)
    (x**3).backward()
    assert x.grad == 12


def test_a_polynomial_has_a_slope_at_zero():
    """(4x⁰ + 3x + 2x²)′ = 3 + 4x. Taken literally, the power rule would compute 0 · 0⁻¹."""
    x = Value(0)
    (4 * x**0 + 3 * x**1 + 2 * x**2).backward()
    assert x.grad == 3


def test_a_variable_exponent_has_a_logarithm_in_its_slope():
    """y = aᵇ: ∂y/∂a = b·aᵇ⁻¹ and ∂y/∂b = aᵇ ln a."""
    a, b = Value(1.5), Value(2.5)
    (a**b).backward()
    assert [a.grad, b.grad] == approx([4.592793, 1.117330], abs=1e-6)


@pytest.mark.parametrize(
    ("op", "x", "value", "slope"),
    [
        pytest.param(exp, 1, math.e, math.e, id="exp is its own slope"),
        pytest.param(log, 4, math.log(4), 1 / 4, id="log has 1/x"),
        pytest.param(sqrt, 9, 3, 1 / 6, id="sqrt has half its reciprocal"),
        pytest.param(sin, math.pi / 6, 0.5, 3**0.5 / 2, id="sin has cos"),
        pytest.param(cos, math.pi / 6, 3**0.5 / 2, -0.5, id="cos has minus sin"),
        pytest.param(abs, -3, 3, -1, id="abs has the sign"),
    ],
)
def test_the_slopes_are_those_of_calculus(op, x, value, slope):
    x = Value(x)
    y = op(x)
    y.backward()
    assert [y.data, x.grad] == approx([value, slope])


def test_max_and_min_pass_the_gradient_to_the_winner():
    a, b = Value(1), Value(2)
    (10 * maximum(a, b) + minimum(a, b)).backward()
    assert (a.grad, b.grad) == (1, 10)


def test_a_tie_splits_the_gradient_evenly():
    """So max(x, x), which is x, has slope ½ + ½."""
    a, b = Value(2), Value(2)
    maximum(a, b).backward()
    assert (a.grad, b.grad) == (0.5, 0.5)


def test_a_weighted_sum_is_one_node_in_which_each_factors_slope_is_its_partner():
    """`dot` gives w₀x₀ + w₁x₁ = 1·3 + 2·4."""
    w, x = [Value(1), Value(2)], [Value(3), Value(4)]
    y = dot(w, x)
    y.backward()
    assert y.data == 11 and len(y.inputs) == 4
    assert [v.grad for v in w + x] == [3, 4, 1, 2]


def test_a_new_operation_needs_only_a_value_and_its_slopes():
    cube = Op("cube", lambda x: x**3, lambda y, x: (3 * x**2,))
    x = Value(2)
    (5 * cube(x)).backward()
    assert x.grad == 5 * 12
    assert cube(2) == 8.0


def test_math_functions_are_refused_because_they_would_cut_the_graph():
    """x·eˣ has slope 2e at 1. If math.exp returned a float, we would silently get e."""
    x = Value(1)
    with pytest.raises(TypeError, match="cut it from the graph"):
        x * math.exp(x)
    (x * exp(x)).backward()
    assert x.grad == approx(2 * math.e)
