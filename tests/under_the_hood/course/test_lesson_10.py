"""Lesson 10: recurrent neural networks."""

import pytest
from lessons import code_in_answers, figures, run

from micrograd_nn import Network, Neuron

pytestmark = pytest.mark.slow


def test_the_network_repeats_a_much_longer_sequence_than_it_was_trained_on(printed):
    assert figures(printed, "1,000 is #%")[0] >= 99


def test_answer_1_five_neurons_remember_seven_signs_only_partly(seed):
    assert 0.55 < run("10", ("2, 8, 5", "7, 20, 5"), seed=seed).accuracy < 0.9


def test_answer_2_twelve_neurons_remember_seven_signs(seed):
    assert run("10", ("2, 8, 5", "7, 20, 12"), seed=seed).accuracy > 0.95


def test_answer_3_a_neuron_that_reads_its_own_output_keeps_a_total():
    names = {"Neuron": Neuron, "Network": Network}
    exec(code_in_answers("10"), names)
    assert [total.data for total in names["net"].run([1, 2, 3, -10])] == [1, 3, 6, -4]
