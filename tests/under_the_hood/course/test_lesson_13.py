"""Lesson 13: embeddings and attention."""

import numpy as np
import pytest
from lessons import figures, run

from micrograd_nn import softmax

pytestmark = pytest.mark.slow


def test_the_indexing_examples_match_the_lessons_diagram(printed):
    pattern = r"-1\] += \[2 1 1 5 0 3\].*question\] += \[1 3 2 0 0 5\].*?\(#, #, #\)"
    assert figures(printed, pattern) == [2, 3, 2]


def test_every_model_learns_to_reverse_but_only_attention_learns_to_follow(printed):
    assert min(figures(printed, "reverse +#%.*?reverse +#%.*?reverse +#%")) > 95
    pattern = "Wiring, follow +#%.*Attention, follow +#%.*MLP, follow +#%"
    fixed, attention, mlp = figures(printed, pattern)
    assert fixed < 10 and mlp < 50 and attention > 99
    assert figures(printed, "ring in #%")[0] > 99


def test_answer_1_without_position_embeddings_a_shuffled_question_gets_a_shuffled_answer(seed):
    found = run("13", ("[x] + self.position", "[x]"), seed=seed, until="attention = ")
    assert max(found.accuracies[f"Attention, {task}"] for task in ("reverse", "follow")) < 0.1
    predict, X, order = found.attention.predict, found.X_test, [2, 0, 1, 5, 3, 4]
    assert np.allclose(predict(X[:, order]), predict(X)[:, order])


@pytest.mark.parametrize(
    ("task", "positions"),
    [("reverse", [5, 4, 3, 2, 1, 0]), ("lambda X: np.roll(X, 1, axis=1)", [5, 0, 1, 2, 3, 4])],
    ids=["reverse", "rotate"],
)
def test_answer_2_attention_behaves_like_fixed_wiring_if_that_is_enough(task, positions, seed):
    edit = ("train(attention, follow)", f"train(attention, {task})")
    found = run("13", edit, seed=seed, until="attention = ")
    weights = softmax(found.attention.scores(found.attention.embed(found.X_test))).data
    assert weights[:, range(6), positions].mean(axis=0).min() > 0.5  # more than all others together


def test_answer_3_more_examples_help_the_mlp_but_not_fixed_wiring(seed):
    more = ("questions[:640], questions[640:1640]", "questions[:6400], questions[6400:7400]")
    others = [(f"train({model}(), reverse)", "") for model in ("FixedWiring", "LargeMLP")]
    found = run("13", more, *others, seed=seed, skip=["attention = "], until="class LargeMLP")
    assert found.accuracies["FixedWiring, follow"] < 0.1
    assert 0.8 < found.accuracies["LargeMLP, follow"] < 0.97
