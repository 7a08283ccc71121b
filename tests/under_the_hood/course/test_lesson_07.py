"""Lesson 7: binary classification and cross-validation. See also test_heart_data.py."""

import runpy

import numpy as np
import pytest
from lessons import DEMOS, code_in_answers, figures, run, run_once

pytestmark = pytest.mark.slow


def test_only_cross_entropy_has_a_large_gradient_when_the_prediction_is_badly_wrong(printed):
    """With respect to z, squared error has the gradient 2(p − 1)·p(1 − p), and bce has p − 1."""
    assert figures(printed, r" 4 +\S+ +# .* -8 +\S+ +# +#") == [-0.0006, -0.0007, -0.9997]


def test_the_mlp_beats_the_majority_class_but_not_logistic_regression(printed):
    reference, neuron, mlp = figures(printed, "scikit-learn +#.*?neuron +#.*?MLP +#")
    assert min(reference, neuron, mlp) > 0.96 and abs(reference - neuron) < 0.015
    assert "MLP beats the majority" in printed and "MLP does not beat the single" in printed
    assert "not a medical tool" in printed


def accuracies(seed, edit):
    means = run("07", edit, seed=seed, until="means, stds = ").means
    return {name: scores[0] for name, scores in means.items()}


def test_answer_1_a_lower_threshold_adds_more_false_positives_than_true_positives(seed):
    found = run_once("07", seed)
    p, y = found.p["MLP"], found.y
    moved = (p > 0.2) & (p <= 0.5)
    assert (sum(y == 1), sum(y == 0)) == (212, 357)
    assert 0 < sum(moved[y == 1]) < min(10, sum(moved[y == 0]))


def test_answer_2_the_scikit_learn_row_shows_that_training_was_too_short(seed):
    accuracy = accuracies(seed, ("15, 0.08", "1, 0.005"))
    assert accuracy["scikit-learn"] > max(0.96, accuracy["single neuron"] + 0.05)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_answer_3_without_standardization_the_mlp_is_far_worse(seed):
    edit = ("prepare(X[seen], X[held_out], categories)", "X[seen], X[held_out]")
    assert accuracies(seed, edit)["MLP"] < 0.9


def test_answer_4_with_shuffled_labels_no_model_beats_the_majority_class(seed):
    np.random.seed(seed)
    found = run("07", ("(options.heart)", "(options.heart); np.random.shuffle(y)"), seed=seed)
    assert found.means["majority class"][0] == pytest.approx(0.63, abs=0.005)
    assert found.printed.count("does not beat the majority") == 2


def test_answer_5_the_engine_from_exercise_13_diagnoses_patients_that_it_has_not_seen(seed):
    engine = runpy.run_path(str(DEMOS / "exercises" / "solutions" / "solution_13.py"))
    names = vars(run_once("07", seed)) | {key: engine[key] for key in ("Value", "predict", "train")}
    exec(code_in_answers("07"), names)
    assert len(names["training"]) == 100 and not set(names["training"]) & set(names["test"])
    assert names["accuracy"] > 0.94
