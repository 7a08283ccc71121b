"""Lesson 5: universal approximation."""

import math

import numpy as np
from lessons import code_in_answers, figures
from pytest import approx

from micrograd_nn import MLP


def test_the_small_network_goes_through_its_three_points(printed):
    assert figures(printed, r"0, 1 and 3: \[#, #, #\]") == [1, 3, 2]


def test_twice_the_neurons_give_a_quarter_of_the_error(printed):
    """Linear interpolation of the sine, with pieces of width h, has an error below h²/8."""
    twelve, twenty_four = figures(printed, " 12  #.* 24  #")
    assert 3.5 < twelve / twenty_four < 4.5 and twenty_four < (5 / 24) ** 2 / 8


def test_the_error_shrinks_more_slowly_if_the_curve_is_not_smooth(lesson):
    """On a first piece of width h, the largest error for √x is √h / 4, at x = h/4."""
    for width in (6, 12, 24):
        knots, xs = np.linspace(0, 5, width + 1), np.linspace(0, 5, 4 * width + 1)
        outputs = lesson.through(list(knots), list(knots**0.5)).predict(xs)
        assert abs(outputs - xs**0.5).max() == approx((5 / width) ** 0.5 / 4)


def test_answer_1_the_error_is_largest_where_the_slope_changes_fastest(lesson):
    xs = np.linspace(0, 5, 601)
    for width in (3, 6, 12, 24):
        knots = np.linspace(0, 5, width + 1)
        for curve, piece in [(lambda x: x**3, width - 1), (np.sqrt, 0)]:
            outputs = lesson.through(list(knots), list(curve(knots))).predict(xs)
            assert knots[piece] < xs[abs(outputs - curve(xs)).argmax()] < knots[piece + 1]


def test_answer_2_outside_its_range_the_network_is_straight(lesson):
    knots = np.linspace(0, 5, 25)
    model = lesson.through(list(knots), list(np.sin(knots)))
    last_slope = (math.sin(5) - math.sin(knots[-2])) / (5 / 24)
    on_the_right = [math.sin(5) + last_slope * step for step in (2, 5)]
    assert model.predict([-3, -1, 7, 10]) == approx([0, 0, *on_the_right])


def test_answer_3_the_triangle_is_moved_and_doubled(lesson):
    names, xs = {}, np.linspace(-3, 3, 61)
    exec(code_in_answers("05"), names)
    old, new = (MLP.from_matrices(phi, "relu") for phi in (lesson.phi, names["phi"]))
    assert new.predict(xs + 1) == approx(2 * np.array(old.predict(xs)))
    assert new.predict([1]) == [6]
