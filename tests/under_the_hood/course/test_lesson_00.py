"""Lesson 0: a neuron and gradient descent."""

import itertools

from lessons import figures, run
from pytest import approx


def test_only_the_middle_learning_rate_reaches_the_minimum(printed):
    small, good, large = figures(printed, "small.*loss #.*good.*loss #.*large.*loss #")
    assert good < 0.01 < small < 16 < large


def test_slow_progress_and_divergence_are_not_caused_by_the_finite_difference(lesson):
    """With the exact gradient 8(w − 3), each step multiplies w − 3 by 1 − 8·lr."""
    for lr, steps in [(0.01, 6), (0.01, 200), (0.265, 6)]:
        w = 1
        for _ in range(steps):
            w -= lr * lesson.gradient(w)
        assert w == approx(3 - 2 * (1 - 8 * lr) ** steps, abs=1e-4)


def test_answer_1_an_eighth_arrives_in_one_step_and_a_quarter_jumps_forever():
    paths = run("00", ("0.08", "0.125"), ("0.265", "0.25"), until="paths = ").paths
    assert paths["lr = 0.125: good"][1] == approx(3, abs=1e-4)
    assert paths["lr = 0.25: too large"] == approx([1, 5, 1, 5, 1, 5, 1], abs=1e-4)


def test_answer_2_a_large_nudge_gives_4_too_much_and_a_tiny_nudge_gives_0(lesson):
    for w in (0, 2, 5):
        assert (lesson.gradient(w, 1), lesson.gradient(w, 1e-16)) == (8 * (w - 3) + 4, 0)


def test_answer_3_with_a_lower_bias_only_wind_without_sun_is_negative(lesson):
    for b in (-0.99, -0.5, -0.01):
        days = itertools.product([0, 1], repeat=2)
        assert [day for day in days if lesson.neuron(day, [2, -1], b) <= 0] == [(0, 1)]
