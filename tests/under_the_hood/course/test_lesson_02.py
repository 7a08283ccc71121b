"""Lesson 2: the chain rule on a computational graph."""

import html
import re

import numpy as np
from lessons import figures
from pytest import approx

from micrograd_nn import Value, explain
from micrograd_nn.viz import draw


def test_without_accumulation_a_keeps_only_its_last_contribution(printed):
    """For y = a·b + a at (2, −3), the gradients should be b + 1 = −2 and a = 2."""
    assert figures(printed, r"instead of \+=.*? a is #.*? b is #") == [-3, 2]


def test_the_diagram_of_the_bug_points_out_the_wrong_gradient_and_no_other(lesson):
    svg = html.unescape(draw(lesson.result)._repr_svg_())
    assert re.findall(r"grad (\S+), but \.grad is (-?\d+)", svg) == [("-2", "-3")]


def test_the_loss_is_that_of_mazurs_example(printed):
    assert figures(printed, "E = #, and") == approx([0.2983711], abs=1e-4)


def test_a_finite_difference_finds_the_sum_of_both_paths_and_not_the_stronger_path(lesson):
    def halves(h1):
        outputs = lesson.model.layers[1].predict([[h1, lesson.h2.data]])[0]
        return (np.array(outputs) - [0.01, 0.99]) ** 2 / 2

    paths = (halves(lesson.h1.data + 1e-6) - halves(lesson.h1.data - 1e-6)) / 2e-6
    assert lesson.E.gradients()[lesson.h1] == approx(sum(paths)) and min(abs(paths)) > 0.01


def test_answer_1_a_has_three_paths():
    a = Value(2.0, "a")
    _, *to_a = explain(a * a + a).steps
    assert [step.contribution for step in to_a] == [1, 2, 2] and to_a[-1].total == 5


def test_answer_2_the_neurons_gradients_are_those_computed_by_hand(lesson):
    y, neuron = lesson.y, lesson.neuron
    (z,), grads = y.inputs, y.gradients()
    x = [node for node in z.inputs if node.label in ("x0", "x1")]
    assert (z.data, y.data) == approx((1, 0.731), abs=5e-4)
    found = [grads[node] for node in (z, *neuron.w, *x, neuron.b)]
    assert found == approx([0.197, -0.197, -0.393, 0.393, -0.590, -0.197], abs=5e-4)


def test_answer_3_the_weight_is_a2_0_0(lesson):
    weight = lesson.model.layers[1].neurons[0].w[0]
    assert lesson.E.gradients()[weight] == approx(0.082, abs=5e-4)
    assert re.search(r"A2\[0\]\[0\] .* 0\.082\d*\n", lesson.printed)
