"""Each operation has two formulas: one for its value, and one for its slopes."""

import math

import pytest
from pytest import approx

from micrograd_nn import Op, Value, cos, dot, exp, log, maximum, minimum, sin, sqrt


def test_a_difference_has_slopes_plus_and_minus_one():
    a, b = Value(7), Value(4)
    y = a - b
    y.backward()
    assert (y.data, a.grad, b.grad) == (3, 1, -1)


def test_a_quotient_decreases_as_its_divisor_increases():
    """For y = a/b, the slopes are ∂y/∂a = 1/b = 1/2 and ∂y/∂b = −a/b² = −6/4."""
    a, b = Value(6), Value(2)
    (a / b).backward()
    assert (a.grad, b.grad) == (0.5, -1.5)


def test_a_constant_exponent_allows_a_negative_base():
    """The derivative of x³ is 3x², which is 12 at x = −2."""
    x = Value(-2)
    (x**3).backward()
    assert x.grad == 12


def test_a_polynomial_has_a_slope_at_zero():
    """The derivative of 4x⁰ + 3x + 2x² is 3 + 4x, which is 3 at x = 0.

    The term x⁰ needs special care, because the power rule gives 0 · x⁻¹, and 0⁻¹ is undefined.
    """
    x = Value(0)
    (4 * x**0 + 3 * x**1 + 2 * x**2).backward()
    assert x.grad == 3


def test_a_variable_exponent_has_a_logarithm_in_its_slope():
    """For y = aᵇ, the slopes are ∂y/∂a = b·aᵇ⁻¹ and ∂y/∂b = aᵇ ln a."""
    a, b = Value(1.5), Value(2.5)
    (a**b).backward()
    assert [a.grad, b.grad] == approx([4.592793, 1.117330], abs=1e-6)


@pytest.mark.parametrize(
    ("op", "x", "value", "slope"),
    [
        pytest.param(exp, 1, math.e, math.e, id="exp is its own slope"),
        pytest.param(log, 4, math.log(4), 1 / 4, id="the slope of log is 1/x"),
        pytest.param(sqrt, 9, 3, 1 / 6, id="the slope of sqrt is 1/(2 sqrt(x))"),
        pytest.param(sin, math.pi / 6, 0.5, 3**0.5 / 2, id="the slope of sin is cos"),
        pytest.param(cos, math.pi / 6, 3**0.5 / 2, -0.5, id="the slope of cos is -sin"),
        pytest.param(abs, -3, 3, -1, id="the slope of abs is the sign of x"),
    ],
)
def test_the_slopes_match_the_derivatives_from_calculus(op, x, value, slope):
    x = Value(x)
    y = op(x)
    y.backward()
    assert [y.data, x.grad] == approx([value, slope])


def test_max_and_min_pass_the_gradient_to_the_input_that_they_select():
    a, b = Value(1), Value(2)
    (10 * maximum(a, b) + minimum(a, b)).backward()
    assert (a.grad, b.grad) == (1, 10)


def test_a_tie_splits_the_gradient_evenly():
    """This rule gives max(x, x), which equals x, the correct slope of ½ + ½ = 1."""
    a, b = Value(2), Value(2)
    maximum(a, b).backward()
    assert (a.grad, b.grad) == (0.5, 0.5)


def test_dot_computes_a_weighted_sum_in_a_single_node():
    """`dot` computes w₀x₀ + w₁x₁ = 1·3 + 2·4. The slope for wᵢ is xᵢ, and for xᵢ it is wᵢ."""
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


def test_functions_from_math_raise_an_error_because_they_would_lose_the_gradient():
    """The slope of x·eˣ at x = 1 is 2e.

    If `math.exp` accepted a Value, it would return a plain float that is not part of the
    computational graph. We would then get the wrong slope e, without any warning.
    """
    x = Value(1)
    with pytest.raises(TypeError, match="cut it from the graph"):
        x * math.exp(x)
    (x * exp(x)).backward()
    assert x.grad == approx(2 * math.e)
