"""Lesson 8: regression, overfitting and regularization."""

import math

import numpy as np
import pytest
from lessons import figures, run, run_once
from pytest import approx

pytestmark = pytest.mark.slow


def test_the_network_overfits_without_weight_decay(printed):
    without, with_decay = figures(printed, "training loss #.*training loss #")
    assert without < 0.1 < with_decay
    last, lowest = figures(printed, "validation loss #.*?as low as #")
    assert lowest < 0.8 * last


def test_regularization_beats_the_baseline_and_so_does_a_single_neuron(printed):
    rows = r"test patients.*mean\) +#.*regularization +#.*decay +#.*stopping +#.*neuron +#"
    baseline, overfitted, decay, stopping, neuron = figures(printed, rows)
    assert max(decay, stopping, neuron) < 0.9 * min(baseline, overfitted)
    assert abs(neuron - decay) < 0.1


def test_the_loss_depends_on_which_patients_are_chosen(printed):
    percent, low, high = figures(printed, "make up #%.*from # to #")
    assert percent > 30 and high > 1.25 * low


def test_the_default_split_is_unusual_and_the_lesson_says_so(lesson):
    """The range is checked against the formula for a sample mean, ± 1.96 standard errors."""
    squares = lesson.squared_errors
    standard_error = squares.std(ddof=1) * math.sqrt((1 - 100 / len(squares)) / 100)
    expected = squares.mean() + 1.96 * standard_error * np.array([-1, 1])
    assert figures(lesson.printed, "from # to #") == approx(expected, abs=0.03)
    assert squares[:100].mean() > expected[1] and "an unusual split" in lesson.printed


def test_answer_1_the_network_still_overfits_three_times_as_many_patients(seed):
    swap = ("training, validation, test =", "test, validation, training =")
    found = run("08", swap, seed=seed, until="EPOCHS = ")
    (before,) = figures(run_once("08", seed).printed, "training loss #")
    after, validation = figures(found.printed, "loss #.*loss #")
    assert len(found.training) == 262 and before < after < validation / 1.5


def test_answer_2_too_little_weight_decay_overfits_and_too_much_underfits(seed):
    found = run("08", ("weight_decay=0)", "weight_decay=0.001)"), seed=seed, until="EPOCHS = ")
    training, validation = figures(found.printed, "loss #.*loss #")
    assert training < 0.1 and validation > 0.5
    model, curves = found.train([16, 1], 10)
    assert curves["training"][-1] == approx(1, abs=0.02)
    assert max(abs(p.data) for p in model.parameters()) < 0.05
