"""Lesson 11: tensors and multiclass classification."""

import numpy as np
import pytest
from lessons import count_calls, figures, run, run_once
from pytest import approx

from micrograd_nn import MLP, Value, cross_entropy, softmax
from micrograd_nn.tensor import Tensor

pytestmark = pytest.mark.slow


def test_the_matrix_product_has_a_row_for_each_example(printed):
    assert figures(printed, r"X @ A.T = \[\[#, #\], \[#, #\]") == [10 + 200, 30 + 400, 1, 3]


def test_the_network_classifies_the_test_images(printed):
    assert figures(printed, "test images: #")[0] > 0.96


def test_tensors_are_faster_because_of_vectorization_and_not_because_a_node_is_faster(lesson):
    def step(model, rows):
        X, y = lesson.X[:rows], lesson.y[:rows]
        outputs = [model(x) for x in X] if type(model) is MLP else model(X)
        cross_entropy(outputs, y).backward()

    def calls_per_example(model):
        return (count_calls(step, model, 16) - count_calls(step, model, 8)) / 8

    tensors, neurons = lesson.model, 96 + 10
    assert calls_per_example(tensors) < 1 and calls_per_example(tensors.to_mlp()) > neurons
    value, tensor = (count_calls(lambda x: (x * x).backward(), n(2.0)) for n in (Value, Tensor))
    assert tensor > value


def test_answer_1_wrong_predictions_are_usually_less_confident_but_not_always(seed):
    found = run_once("11", seed)
    p = softmax(found.model.predict(found.X_test)).max(axis=1)
    correct = found.predictions == found.y_test
    assert np.median(p[correct]) > 0.99 > np.median(p[~correct]) and max(p[~correct]) > 0.8


def test_answer_2_without_a_hidden_layer_the_accuracy_is_only_a_little_lower(seed):
    accuracy = run("11", ("[96, 10]", "[10]"), seed=seed, until="predictions = ").accuracy
    assert accuracy == approx(0.95, abs=0.025) and accuracy < run_once("11", seed).accuracy


def test_answer_3_a_shift_by_one_pixel_halves_the_accuracy(seed):
    found = run_once("11", seed)
    predictions = found.model.predict(np.roll(found.X_test, 1, axis=1)).argmax(axis=1)
    assert np.mean(predictions == found.y_test) == approx(0.5, abs=0.15)
