"""Lesson 4: the perceptron and XOR."""

import itertools
import random

from lessons import figures

from micrograd_nn import Neuron


def test_a_perceptron_has_no_gradients_but_a_sigmoid_neuron_has(printed):
    assert any(figures(printed, r"\[0.0, 0.0, 0.0\].*a sigmoid: +\[#, #, #\]"))


def test_the_perceptron_rule_learns_and_but_not_xor(printed):
    assert figures(printed, "AND: correct after # .*XOR: still wrong")[0] < 100


def test_two_layers_compute_xor_and_the_half_adder_adds(printed):
    assert figures(printed, r"not AND':  0 1 1 0.*1 \+ 1 = # #") == [1, 0]


def test_answer_1_the_gate_fires_for_two_of_three_inputs(lesson):
    X = list(itertools.product([0, 1], repeat=3))
    assert lesson.gate([1, 1, 1], 1.5).predict(X) == [sum(x) >= 2 for x in X]


def test_answer_2_the_rule_fails_only_on_xor_and_its_opposite(lesson, seed):
    random.seed(seed)
    rule, gates = lesson.perceptron_rule, itertools.product([0, 1], repeat=4)
    failed = [gate for gate in gates if "wrong" in rule(Neuron(2, "heaviside"), gate)]
    assert failed == [(0, 1, 1, 0), (1, 0, 0, 1)]
