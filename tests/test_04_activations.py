"""The values and slopes of the five activation functions from lesson 3."""

import math

import pytest
from pytest import approx

from micrograd_nn import Value, heaviside, relu, sigmoid, softplus, tanh


def slope(sigma, z):
    z = Value(z)
    sigma(z).backward()
    return z.grad


def test_heaviside_is_zero_at_zero_and_its_slope_is_always_zero():
    assert [heaviside(z) for z in (-1, 0, 1e-9)] == [0, 0, 1]
    assert [slope(heaviside, z) for z in (-1, 0, 1)] == [0, 0, 0]


def test_the_sigmoid_is_steepest_at_zero_with_slope_one_quarter():
    """The slope is σ(z)σ(−z). At z = ln 3, σ(z) = 1/(1 + ⅓) = ¾, so the slope is ¾ · ¼."""
    assert (sigmoid(0), slope(sigmoid, 0)) == (0.5, 0.25)
    assert slope(sigmoid, math.log(3)) == approx(3 / 16)


def test_relu_passes_the_gradient_on_or_blocks_it():
    """ReLU has no derivative at its kink, z = 0, so the library chooses the slope 0 there."""
    assert [relu(z) for z in (-2, 0, 3)] == [0, 0, 3]
    assert [slope(relu, z) for z in (-2, 0, 3)] == [0, 0, 1]


def test_the_slope_of_softplus_is_the_sigmoid():
    """The derivative of ln(1 + eᶻ) is eᶻ/(1 + eᶻ), which is ¾ at z = ln 3."""
    assert [softplus(math.log(3)), slope(softplus, math.log(3))] == approx([math.log(4), 0.75])


def test_tanh_is_a_rescaled_sigmoid():
    for z in (-3, -0.5, 0.1, 2):
        assert tanh(z) == approx(2 * sigmoid(2 * z) - 1)


def test_tanh_is_steeper_than_the_sigmoid_near_zero():
    for z in (0, -1, 1.6628858, -1.6628858):
        assert slope(tanh, z) > slope(sigmoid, z)


def test_tanh_is_flatter_than_the_sigmoid_beyond_1_66288589():
    for z in (1.6628860, -1.6628860, 5):
        assert slope(tanh, z) < slope(sigmoid, z)


def test_the_library_computes_tanh_where_both_textbook_formulas_fail():
    """With floats, both formulas round a tiny result to 0, and overflow for very negative z."""

    def two_exponentials(z):
        return (math.exp(z) - math.exp(-z)) / (math.exp(z) + math.exp(-z))

    def one_exponential(z):
        return 2 / (1 + math.exp(-2 * z)) - 1

    for form, breaking_point in [(two_exponentials, -710), (one_exponential, -355)]:
        assert form(0.5) == approx(tanh(0.5))
        assert form(1e-17) == 0 and tanh(1e-17) == 1e-17
        with pytest.raises(OverflowError):
            form(breaking_point)
        assert tanh(breaking_point) == -1


def test_sigmoid_and_tanh_are_bounded_but_relu_and_softplus_only_from_below():
    sigmas = [sigmoid, tanh, relu, softplus]
    assert [sigma(-1000) for sigma in sigmas] == [0, -1, 0, 0]
    assert [sigma(1000) for sigma in sigmas] == [1, 1, 1000, 1000]
    assert tanh(Value(400)) == 1


def test_saturated_slopes_are_tiny_but_still_accurate():
    """The true slopes are σ′(40) ≈ e⁻⁴⁰ and tanh′(20) ≈ 4e⁻⁴⁰.

    The textbook formulas σ(1 − σ) and 1 − tanh² would give exactly 0 here, because of rounding.
    """
    assert slope(sigmoid, 40) == approx(4.248354255291589e-18, rel=1e-12, abs=0)
    assert slope(tanh, 20) == approx(1.6993417021166355e-17, rel=1e-12, abs=0)
