"""Lesson 12: forward-mode and reverse-mode automatic differentiation."""

import math

import pytest
from lessons import count_calls, figures
from pytest import approx

from micrograd_nn import Value, sin

pytestmark = pytest.mark.slow


def test_both_modes_find_the_gradient_that_calculus_gives(printed):
    found = figures(printed, r"forward mode: \[#, #\].*reverse mode: \[#, #\]")
    assert found == approx([1 / 2 + 5, 2 - math.cos(5)] * 2, rel=1e-14)


def test_four_times_the_weights_take_4_times_the_work_in_reverse_mode_and_16_in_forward(lesson):
    def calls(mode, n):
        return count_calls(mode, lesson.neuron_loss, [0.5] * n)

    for mode, factor in [(lesson.reverse_mode, 4), (lesson.forward_mode, 16)]:
        assert calls(mode, 128) / calls(mode, 32) == approx(factor, rel=0.1)
    assert 1 / 3 < calls(lesson.forward_mode, 1) / calls(lesson.reverse_mode, 1) < 3


def test_answer_1_one_forward_run_does_the_work_of_256_backward_passes(lesson):
    dual = lesson.Dual(0.5, 1)
    x = value = Value(0.5)
    for _ in range(256):
        dual, value = sin(dual), sin(value)
        assert dual.tangent == approx(value.gradients()[x], rel=1e-12)


def test_answer_2_forward_mode_is_exact_and_a_finite_difference_is_not(lesson):
    example = lesson.example
    assert lesson.forward_mode(example, [2, 5])[0] == approx(5.5, rel=1e-15)
    assert 5e-8 < abs((example([2 + 1e-6, 5]) - example([2, 5])) / 1e-6 - 5.5) < 2e-7


def test_answer_3_the_tangent_is_the_jacobian_vector_product(lesson):
    Dual, example = lesson.Dual, lesson.example
    assert example([Dual(2, 1), Dual(5, 1)]).tangent == approx(7.216, abs=5e-4)
    assert example([Dual(2, 3), Dual(5, -2)]).tangent == approx(3 * 5.5 - 2 * (2 - math.cos(5)))
