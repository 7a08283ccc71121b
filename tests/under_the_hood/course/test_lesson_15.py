"""Lesson 15: convolutional neural networks."""

import numpy as np
import pytest
from lessons import figures, run, run_once
from scipy.signal import correlate2d

from micrograd_nn import explain

pytestmark = pytest.mark.slow


def test_a_shared_weight_gets_a_gradient_from_each_window(printed):
    """In the table, w0 is multiplied by 7, 2 and 1."""
    assert figures(printed, r"w0 +1 +x +# .*w0 +1 +x +# .*w0 +1 +x +# += +1 +#") == [7, 2, 1, 10]
    assert figures(printed, r"weights.grad = \[#. #. #.\]") == [1 + 2 + 7, 2 + 7 + 3, 7 + 3 + 4]


def test_max_pooling_gives_the_same_result_at_every_position(printed):
    assert figures(printed, r"(?:[^\n]*: max #, gradient \[0. 5. 1.\]\n){3}") == [2 * 5 - 1]


def test_the_cnn_classifies_shifted_digits_and_the_larger_mlp_does_not(printed):
    mlp, mlp_shifted = figures(printed, "MLP +centred #, shifted #")
    cnn, cnn_shifted = figures(printed, "CNN +centred #, shifted #")
    assert min(mlp, cnn) > 0.9 and mlp_shifted < 0.3 and cnn_shifted > 0.6
    assert figures(printed, "with #,# parameters.*?with #,# parameters") == [9, 930, 1, 162]


def test_with_shuffled_pixels_the_cnn_fails_on_shifted_digits(printed):
    centred, shifted = figures(printed, "pixels +centred #, shifted #")
    assert centred > 0.85 and shifted < 0.3


def test_data_augmentation_helps_but_the_mlp_needs_more_of_it_than_the_cnn(printed):
    pattern = "MLP, trained on shifted.*?, shifted #.*?, shifted #.*25 shifts.*?, shifted #"
    mlp, cnn, mlp_with_more = figures(printed, pattern)
    assert 0.7 < mlp < cnn - 0.07 and mlp_with_more > max(mlp, 0.85)


def test_the_convolution_equals_scipys_with_no_flip_and_no_padding(lesson):
    kernels, image = lesson.model.kernels, lesson.shifted_test[0]
    feature_maps = lesson.model.convolve(image[None]).data[0].T
    for found, w, b in zip(feature_maps, kernels.A.data, kernels.b.data, strict=True):
        expected = correlate2d(image.reshape(12, 12), w.reshape(5, 5), "valid") - b
        assert np.allclose(found.reshape(8, 8), expected)


def test_the_feature_maps_move_with_the_digit_and_differ_only_at_the_edges(lesson):
    """A shift by 2 down and 1 to the left replaces two rows and one column of windows."""
    before, after = (
        lesson.model.convolve(lesson.paste(lesson.test_digits, [shift])).data.reshape(-1, 8, 8, 32)
        for shift in [(0, 0), (2, -1)]
    )
    assert np.allclose(before[:, :-2, 1:], after[:, 2:, :-1])
    assert not np.allclose(before.max(axis=(1, 2)), after.max(axis=(1, 2)))


def test_the_mlp_does_well_if_each_digit_is_moved_back_to_the_middle(seed):
    """The lesson admits this."""

    def moved_back(row):
        image = row.reshape(12, 12)
        middle = [np.average(range(12), weights=image.sum(axis)) for axis in (1, 0)]
        return np.roll(image, [round(6 - m) for m in middle], axis=(0, 1)).reshape(-1)

    found = run("15", ('train("CNN", model, centred, y)', ""), seed=seed, until="def train")
    found.shifted_test[:] = [moved_back(row) for row in found.shifted_test]
    X = np.array([moved_back(row) for row in found.centred])
    found.train("Moved back", found.mlp(), X, found.y)
    assert found.accuracies["shifted"]["Moved back"] > 0.88


def edited(seed, *edits):
    """The variables, and the accuracy of the CNN on centred and on shifted digits."""
    found = run("15", *edits, seed=seed, until="def train")
    return found, found.accuracies["centred"]["CNN"], found.accuracies["shifted"]["CNN"]


def test_answer_1_the_middle_input_is_multiplied_once_by_each_weight(lesson):
    steps = explain(lesson.loss).steps
    parts = [[step.contribution for step in steps if step.input is x] for x in lesson.x]
    assert list(map(len, parts)) == [1, 2, 3, 2, 1] and parts[2] == [-1, 2, -1]


def test_answer_2_far_from_the_edges_a_shift_changes_nothing(seed):
    found, centred, shifted = edited(seed, ("SIZE = 12", "SIZE = 20"))
    predict = found.model.predict
    assert centred == shifted > 0.9
    assert np.allclose(predict(found.centred_test), predict(found.shifted_test))


def test_answer_3_without_max_pooling_the_cnn_fails_like_the_mlp(seed):
    edits = [(".max(axis=1))", ".reshape(len(x), -1))"), ("Layer(32, 10", "Layer(64 * 32, 10")]
    _, centred, shifted = edited(seed, *edits)
    assert centred > 0.85 and 0.1 < shifted < 0.3


def test_answer_4_with_average_pooling_the_model_has_no_nonlinearity(seed):
    found, centred, _ = edited(seed, (".max(axis=1))", ".mean(axis=1))"))
    predict, a, b = found.model.predict, found.centred_test, found.shifted_test
    assert np.allclose(predict((a + b) / 2), (predict(a) + predict(b)) / 2)
    assert centred < 0.7


def test_answer_5_random_kernels_do_well_and_trained_kernels_do_better(seed):
    _, centred, shifted = edited(seed, ("(model.parameters(),", "(model.parameters()[-2:],"))
    trained = run_once("15", seed).accuracies
    assert 0.7 < centred < 0.9 and shifted > 2 * trained["shifted"]["MLP"]
    assert 1 - trained["centred"]["CNN"] < (1 - centred) / 2
