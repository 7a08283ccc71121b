"""The chain rule: multiply the slopes along each path, and add the results of all the paths.

Lesson 2 explains how to read a test, and what `approx`, `raises` and `parametrize` do.
"""

import importlib

import pytest
from pytest import approx

from micrograd_nn import Value, log, sin


def test_a_sum_passes_its_gradient_to_both_inputs_unchanged():
    """For y = a + b, increasing either input by 1 increases y by 1."""
    a, b = Value(2), Value(5)
    (a + b).backward()
    assert (a.grad, b.grad) == (1, 1)


def test_in_a_product_the_slope_for_each_input_is_the_other_input():
    """For y = a·b, the partial derivatives are ∂y/∂a = b and ∂y/∂b = a."""
    a, b = Value(2), Value(5)
    (a * b).backward()
    assert (a.grad, b.grad) == (5, 2)


def test_slopes_multiply_along_a_path():
    """Let u = 3x and y = u². At x = 2, dy/du = 2u = 12 and du/dx = 3."""
    x = Value(2)
    u = 3 * x
    (u**2).backward()
    assert (u.grad, x.grad) == (12, 12 * 3)


def test_a_value_used_twice_accumulates_both_gradients():
    """For y = x·x, there are two paths from x to y. Each contributes x, so dy/dx = 2x."""
    x = Value(3)
    (x * x).backward()
    assert x.grad == 3 + 3


def test_a_node_passes_its_gradient_back_only_after_all_paths_are_added():
    """Let u = 2x and y = u + u². Two paths lead from u to y, so dy/du = 1 + 2u = 13 at x = 3."""
    x = Value(3)
    u = 2 * x
    (u + u**2).backward()
    assert x.grad == 13 * 2


def test_a_second_backward_pass_adds_to_the_gradients_of_the_leaves():
    """Here y = 15x, so two backward passes give x the gradient 15 + 15 = 30.

    If the inner node also accumulated its gradient, the second pass would send back 5 + 5 instead
    of 5, and x would wrongly get 45. That is what happens in lesson 1's engine.
    """
    x = Value(1)
    inner = x * 3
    y = inner * 5
    y.backward()
    y.backward()
    assert (x.grad, inner.grad) == (30, 5)


def test_two_results_that_share_a_node_add_their_gradients():
    """Let h = 2x. The backward pass from 3h adds 6 to x.grad, and the pass from 4h adds 8."""
    x = Value(1)
    h = x * 2
    (h * 3).backward()
    (h * 4).backward()
    assert x.grad == 6 + 8


def test_the_gradient_uses_the_numbers_from_the_forward_pass():
    """y was computed with b = 7. Changing b afterwards does not change how y depends on a."""
    a, b = Value(2), Value(7)
    y = a * b
    b.data = 100
    y.backward()
    assert a.grad == 7


def test_a_detached_value_is_treated_as_a_constant():
    """`detach` returns a new leaf with the same number, so the chain rule treats this as x · 3."""
    x = Value(3)
    (x * x.detach()).backward()
    assert x.grad == 3


def test_an_example_from_a_survey_by_baydin_and_others_has_the_published_gradient():
    """For y = ln a + ab − sin b, we have ∂y/∂a = 1/a + b and ∂y/∂b = a − cos b."""
    a, b = Value(2), Value(5)
    y = log(a) + a * b - sin(b)
    y.backward()
    assert [y.data, a.grad, b.grad] == approx([11.652071455223084, 5.5, 1.7163378145367738], 1e-14)


@pytest.mark.parametrize("point", [(2.0, -3.0), (0.5, 0.25), (-0.1, 1.5)])
def test_the_tiny_engine_of_lesson_1_agrees_with_the_library(point):
    def run(Value):
        a, b = map(Value, point)
        c = a * b - a
        y = (c + b**3).tanh() * c + c * c
        y.backward()
        return [y.data, a.grad, b.grad]

    assert run(importlib.import_module("01_tiny_engine").Value) == approx(run(Value), 1e-12)
