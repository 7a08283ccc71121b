"""The answers to the "Try it" items of lessons 13 to 15, each found by doing what its item says."""

import random
from functools import cache

import numpy as np
import pytest
from lessons import figures, on_every_third_seed, run, slow
from test_lessons_13_to_15 import lesson

from micrograd_nn import explain, softmax

# Lesson 13


@on_every_third_seed
def test_answer_13_1_without_places_a_shuffled_question_gets_shuffled_answers(seed):
    found = run("13", ("[x] + self.place", "[x]"), seed=seed, until="attention = ")
    assert max(found["accuracies"][f"Attention, {task}"] for task in ("reverse", "follow")) < 0.1
    predict, X, order = found["attention"].predict, found["X_test"], [2, 0, 1, 5, 3, 4]
    assert np.allclose(predict(X[:, order]), predict(X)[:, order])


@on_every_third_seed
@pytest.mark.parametrize(
    ("task", "places"),
    [("reverse", [5, 4, 3, 2, 1, 0]), ("lambda X: np.roll(X, 1, axis=1)", [5, 0, 1, 2, 3, 4])],
    ids=["reverse", "rotate"],
)
def test_answer_13_2_attention_becomes_fixed_wiring_where_that_will_do(task, places, seed):
    edit = ("train(attention, follow)", f"train(attention, {task})")
    found = run("13", edit, seed=seed, until="attention = ")
    model = found["attention"]
    shares = softmax(model.scores(model.embed(found["X_test"]))).data
    assert shares[:, range(6), places].mean(axis=0).min() > 0.5  # more than all others together


@slow
@on_every_third_seed
def test_answer_13_3_more_examples_help_the_mlp_and_not_fixed_wiring(seed):
    more = ("questions[:640], questions[640:1640]", "questions[:6400], questions[6400:7400]")
    others = [(f"train({model}(), reverse)", "") for model in ("FixedWiring", "LargeMLP")]
    found = run("13", more, *others, seed=seed, skip=["attention = "], until="class LargeMLP")
    assert found["accuracies"]["FixedWiring, follow"] < 0.1
    assert 0.8 < found["accuracies"]["LargeMLP, follow"] < 0.97


# Lesson 14


@cache
def language_model(seed, *edits):
    if not seed and not edits:
        return lesson("14")
    return run("14", *edits, seed=seed, until="model = Transformer")


def losses(found):
    return figures(found["printed"], "Transformer: training loss #, held-out loss #")


def names(found, start="", temperature=1):
    random.seed(found["seed"])
    model, write = found["model"], found["write"]
    return [write(lambda x: model.predict(x) / temperature, start) for _ in range(100)]


@on_every_third_seed
def test_answer_14_1_it_finishes_a_name_in_many_ways(seed):
    written = names(language_model(seed), "micro")
    assert all(name.startswith("micro") for name in written)
    assert "microsaurus" in written and len(set(written)) > 30


@slow
@on_every_third_seed
def test_answer_14_2_a_model_that_looks_ahead_copies_the_filling(seed):
    found = language_model(seed, ("model = Transformer(causal)", "model = Transformer(0 * causal)"))
    assert max(losses(found)) < 0.2 and names(found).count("") > 80
    following = found["X_test"][:, 1:]
    assert (found["model"].predict(found["X_test"]).argmax(-1)[:, :-1] == following).mean() > 0.9


@on_every_third_seed
def test_answer_14_3_cold_loses_variety_and_heat_loses_spelling(seed):
    cold, usual, hot = (names(language_model(seed), temperature=t) for t in (0.1, 0.6, 3))
    assert len(set(cold)) < 50 and len(set(usual)) > 85
    assert sum("saurus" in name for name in hot) < 5 < 30 < sum("saurus" in name for name in usual)


@slow
@on_every_third_seed
def test_answer_14_4_without_weight_decay_only_the_training_loss_gets_better(seed):
    edit = ("train(model, weight_decay=0.006)", "train(model, weight_decay=0)")
    training, held_out = np.subtract(
        losses(language_model(seed, edit)), losses(language_model(seed))
    )
    assert training < 0 < held_out


@slow
@on_every_third_seed
def test_answer_14_5_one_block_hardly_needs_its_residual_connections(seed):
    edits = [(f"h = h + self.{part}", f"h = self.{part}") for part in ("attend", "mlp")]
    found = language_model(seed, *edits)
    training, held_out = np.subtract(losses(found), losses(language_model(seed)))
    assert training > 0 and abs(held_out) < 0.12
    assert found["results"]["Transformer"] < found["results"]["Counting pairs"] - 0.25


# Lesson 15


def convolution(seed, *edits):
    """Its variables, and the filters' accuracy on centred and on shifted digits."""
    found = run("15", *edits, seed=seed, until="def train")
    return found, *(found["accuracies"][kind]["Filters"] for kind in ("centred", "shifted"))


def test_answer_15_1_the_middle_input_meets_each_weight_once():
    found = run("15", until="explain(loss)")
    steps = explain(found["loss"]).steps
    parts = [[step.contribution for step in steps if step.input is x] for x in found["x"]]
    assert list(map(len, parts)) == [1, 2, 3, 2, 1] and parts[2] == [-1, 2, -1]


@slow
@on_every_third_seed
def test_answer_15_2_far_from_the_edges_a_shift_changes_nothing(seed):
    found, centred, shifted = convolution(seed, ("SIZE = 12", "SIZE = 20"))
    predict = found["model"].predict
    assert centred == shifted > 0.9
    assert np.allclose(predict(found["centred_test"]), predict(found["shifted_test"]))


@slow
@on_every_third_seed
def test_answer_15_3_without_the_maximum_the_filters_fail_like_the_mlp(seed):
    edits = [(".max(axis=1))", ".reshape(len(x), -1))"), ("Layer(32, 10", "Layer(64 * 32, 10")]
    _, centred, shifted = convolution(seed, *edits)
    assert centred > 0.85 and 0.1 < shifted < 0.3


@slow
@on_every_third_seed
def test_answer_15_4_with_a_mean_the_model_is_one_weighted_sum(seed):
    found, centred, _ = convolution(seed, (".max(axis=1))", ".mean(axis=1))"))
    predict, a, b = found["model"].predict, found["centred_test"], found["shifted_test"]
    assert np.allclose(predict((a + b) / 2), (predict(a) + predict(b)) / 2)
    assert centred < 0.7


@slow
@on_every_third_seed
def test_answer_15_5_random_filters_go_a_long_way_and_learned_ones_further(seed):
    _, centred, shifted = convolution(seed, ("(model.parameters(),", "(model.parameters()[-2:],"))
    learned = (convolution(seed)[0] if seed else lesson("15"))["accuracies"]
    assert 0.7 < centred < 0.9 and shifted > 2 * learned["shifted"]["MLP"]
    assert 1 - learned["centred"]["Filters"] < (1 - centred) / 2
