"""The answers in demos/answers/, each checked by doing what its "Try it" item says."""

import itertools
import math
import random
import re
import textwrap

import numpy as np
import pytest
from lessons import DEMOS, figures, on_every_seed, on_every_third_seed, run, slow
from pytest import approx
from test_lessons_0_to_12 import lesson

from micrograd_nn import (
    MLP,
    Adam,
    Network,
    Neuron,
    Value,
    explain,
    fit,
    grad,
    gradcheck,
    mse,
    relu,
    sigmoid,
    sin,
    softmax,
    tanh,
)


def code_in_answers(number):
    text = (DEMOS / "answers" / f"{number}.md").read_text("utf-8")
    return textwrap.dedent(re.search(r"(?s)```python\n(.*?) *```", text)[1])


def test_answer_00_1_an_eighth_arrives_at_once_and_a_quarter_jumps_for_ever():
    paths = run("00", ("0.08", "0.125"), ("0.265", "0.25"), until="paths = ")["paths"]
    assert paths["lr = 0.125: right"][1] == approx(3, abs=1e-4)
    assert paths["lr = 0.25: too large"] == approx([1, 5, 1, 5, 1, 5, 1], abs=1e-4)


def test_answer_00_2_a_long_nudge_is_4_too_high_and_a_tiny_one_is_lost():
    gradient = lesson("00")["gradient"]
    for w in (0, 2, 5):
        assert (gradient(w, 1), gradient(w, 1e-16)) == (8 * (w - 3) + 4, 0)


@pytest.mark.parametrize("b", [-0.99, -0.5, -0.01])
def test_answer_00_3_a_lower_threshold_leaves_only_wind_without_sun(b):
    days = itertools.product([0, 1], repeat=2)
    assert [day for day in days if lesson("00")["neuron"](day, [2, -1], b) <= 0] == [(0, 1)]


def test_answer_01_1_exp_is_its_own_slope():
    method = textwrap.indent(code_in_answers("01"), "    ")
    x = run("01", ("    def tanh", f"{method}\n    def tanh"))["Value"](1.0)
    x.exp().backward()
    assert x.grad == approx((math.exp(1 + 1e-6) - math.e) / 1e-6) == approx(2.718, abs=5e-4)


def test_answer_01_2_without_adding_a_loses_a_path():
    found = run("01", ("x.grad +=", "x.grad ="), until="y.backward()")
    assert (found["a"].grad, found["b"].grad) == (-3, 2)


def test_answer_01_3_the_inner_node_hands_its_old_gradient_on_again():
    found = run("01", ("y.backward()", "y.backward(); y.backward()"), until="y.backward()")
    assert (found["y"].inputs[0].grad, found["a"].grad) == (2, -7)


def one_page(layers):
    names = {"__name__": "__main__"}
    code = (DEMOS / "one_page.py").read_text("utf-8")
    exec(code.replace("MLP(2, [8, 1])", f"MLP(2, {layers})"), names)
    return names


def test_answer_01_4_the_pages_network_has_33_parameters():
    assert len(one_page([8, 1])["model"].parameters()) == 33


@on_every_seed
def test_answer_01_5_one_neuron_answers_a_half(seed):
    random.seed(seed)
    found = one_page([1])
    assert [p.data for p in found["model"].parameters()] == approx([0, 0, -0.5], abs=1e-4)
    assert found["loss"].data == approx(1)


def test_answer_02_1_a_has_three_paths():
    a = Value(2.0, "a")
    _, *to_a = explain(a * a + a).steps
    assert [step.contribution for step in to_a] == [1, 2, 2] and to_a[-1].total == 5


def test_answer_02_2_the_neurons_gradients_are_those_worked_by_hand():
    y, neuron = (lesson("02")[name] for name in ("y", "neuron"))
    (z,), grads = y.inputs, y.gradients()
    x = [node for node in z.inputs if node.label in ("x0", "x1")]
    assert (z.data, y.data) == approx((1, 0.731), abs=5e-4)
    found = [grads[node] for node in (z, *neuron.w, *x, neuron.b)]
    assert found == approx([0.197, -0.197, -0.393, 0.393, -0.590, -0.197], abs=5e-4)


def test_answer_02_3_the_weight_is_a2_0_0():
    weight = lesson("02")["model"].layers[1].neurons[0].w[0]
    assert lesson("02")["E"].gradients()[weight] == approx(0.082, abs=5e-4)
    assert re.search(r"A2\[0\]\[0\] .* 0\.082\d*\n", lesson("02")["printed"])


@on_every_seed
def test_answer_03_1_relu_networks_are_straight_between_a_few_corners(seed):
    found = run("03", ('"identity", "tanh"', '"identity", "relu"'), seed=seed, until="03_why")
    bends = abs(np.diff(found["model"].predict(np.linspace(-3, 3, 2001)), 2)) > 1e-9
    assert 0 < bends.mean() < 0.05


def test_answer_03_2_it_alone_goes_down():
    edit = ("softplus], axes", "lambda z: z * sigmoid(z)], axes")
    found = run("03", edit, until="03_activations.png")
    zs = np.linspace(-5, 5, 1001)
    ys = zs * sigmoid(zs)
    assert (zs[ys.argmin()], ys.min()) == approx((-1.28, -0.28), abs=0.005)
    for name in ("sigmoid", "tanh", "relu", "heaviside", "softplus"):
        assert min(np.diff(found[name](zs))) >= 0


def test_answer_03_3_tanh_is_the_flatter_beyond_1_66():
    for z in (1.66, -1.66, 1.67, -1.67):
        assert (grad(tanh)(z) < grad(sigmoid)(z)) == (abs(z) > 1.66)
    assert [grad(tanh)(1.66), grad(sigmoid)(1.66)] == approx([0.135, 0.134], abs=5e-4)


def test_answer_03_4_relu_has_a_kink():
    with pytest.raises(AssertionError, match="kink"):
        gradcheck(relu, 0)
    assert gradcheck(relu, -0.1) is gradcheck(relu, 0.1) is None


def test_answer_04_1_the_gate_fires_for_two_of_three():
    X = list(itertools.product([0, 1], repeat=3))
    assert lesson("04")["gate"]([1, 1, 1], 1.5).predict(X) == [sum(x) >= 2 for x in X]


@on_every_seed
def test_answer_04_2_the_rule_fails_only_on_xor_and_its_opposite(seed):
    random.seed(seed)
    rule, gates = lesson("04")["perceptron_rule"], itertools.product([0, 1], repeat=4)
    failed = [gate for gate in gates if "wrong" in rule(Neuron(2, "heaviside"), gate)]
    assert failed == [(0, 1, 1, 0), (1, 0, 0, 1)]


def test_answer_05_1_the_error_is_largest_where_the_curve_bends_most():
    xs = np.linspace(0, 5, 601)
    for width in (3, 6, 12, 24):
        knots = np.linspace(0, 5, width + 1)
        for curve, piece in [(lambda x: x**3, width - 1), (np.sqrt, 0)]:
            outputs = lesson("05")["through"](list(knots), list(curve(knots))).predict(xs)
            assert knots[piece] < xs[abs(outputs - curve(xs)).argmax()] < knots[piece + 1]


def test_answer_05_2_outside_its_range_the_network_is_straight():
    knots = np.linspace(0, 5, 25)
    model = lesson("05")["through"](list(knots), list(np.sin(knots)))
    last_slope = (math.sin(5) - math.sin(knots[-2])) / (5 / 24)
    on_the_right = [math.sin(5) + last_slope * step for step in (2, 5)]
    assert model.predict([-3, -1, 7, 10]) == approx([0, 0, *on_the_right])


def test_answer_05_3_the_tent_is_moved_and_doubled():
    names, xs = {}, np.linspace(-3, 3, 61)
    exec(code_in_answers("05"), names)
    old, new = (MLP.from_matrices(found["phi"], "relu") for found in (lesson("05"), names))
    assert new.predict(xs + 1) == approx(2 * np.array(old.predict(xs)))
    assert new.predict([1]) == [6]


def test_answer_06_1_an_update_without_data_is_refused():
    with pytest.raises(TypeError, match=r"p\.data -="):
        run("06", ("p.data -= lr", "p -= lr"), until="STEPS = ")


@slow
@on_every_third_seed
def test_answer_06_2_tanh_follows_the_moons_and_too_few_neurons_do_not(seed):
    def accuracy(network):
        return run("06", ('[8, 8, 1], "relu"', network), seed=seed, until="X_fresh")["accuracy"]

    assert accuracy('[8, 8, 1], "tanh"') > 0.97
    assert accuracy('[2, 1], "relu"') < 0.95
    assert 0.83 < accuracy('[1], "relu"') < 0.91


@slow
@on_every_third_seed
def test_answer_06_3_batches_of_one_need_a_small_rate(seed):
    edits = [("range(STEPS)", "range(1)"), ("[0.1, 0.3, 1, 3]", "[0.1, 1]"), ("100, 10)", "10, 1)")]
    found = run("06", *edits, seed=seed, skip=("X_fresh", "06_training.gif"), until="rates = ")
    losses = figures(found["printed"], " 200 steps: +# +#.* 2000 steps: +# +#")
    small_in_tens, large_in_tens, small_in_ones, large_in_ones = losses
    assert small_in_ones < small_in_tens / 2 and large_in_ones > 0.3 > large_in_tens


def test_answer_06_4_on_a_slant_adam_is_stuck_too():
    edit = ("(stretch * v)", "(stretch * (v + u / 2))")
    found = run("06", edit, skip=("STEPS = ", "X_fresh", "06_training.gif", "rates = "))
    assert min(figures(found["printed"], "100 times as strongly: +# +# +#")) > 1


def diagnose(seed, *edits):
    """Each model's accuracy, and all the lesson's variables."""
    found = run("07", *edits, seed=seed, until="means, spreads = ")
    return {name: scores[0] for name, scores in found["means"].items()}, found


@on_every_third_seed
def test_answer_07_1_a_lower_cut_finds_a_few_more_and_alarms_more_than_that(seed):
    found = diagnose(seed)[1] if seed else lesson("07")
    p, y = found["p"]["MLP"], found["y"]
    moved = (p > 0.2) & (p <= 0.5)
    assert (sum(y == 1), sum(y == 0)) == (212, 357)
    assert 0 < sum(moved[y == 1]) < min(10, sum(moved[y == 0]))


@slow
@on_every_third_seed
def test_answer_07_2_scikit_learns_row_shows_the_undertraining(seed):
    accuracy, _ = diagnose(seed, ("15, 0.08", "1, 0.005"))
    assert accuracy["scikit-learn"] > max(0.96, accuracy["single neuron"] + 0.05)


@slow
@on_every_third_seed
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_answer_07_3_without_scaling_the_mlp_is_far_worse(seed):
    edit = ("prepare(X[seen], X[held_out], categories)", "X[seen], X[held_out]")
    assert diagnose(seed, edit)[0]["MLP"] < 0.9


@slow
@on_every_third_seed
def test_answer_07_4_on_shuffled_diagnoses_nothing_beats_the_majority(seed):
    np.random.seed(seed)
    edit = ("(options.heart)", "(options.heart); np.random.shuffle(y)")
    found = run("07", edit, seed=seed)
    assert found["means"]["majority class"][0] == approx(0.63, abs=0.005)
    assert found["printed"].count("does not beat the majority") == 2


@slow
@on_every_third_seed
def test_answer_08_1_three_times_the_patients_are_still_overfitted(seed):
    swap = ("training, validation, test =", "test, validation, training =")
    few, many = (run("08", *edits, seed=seed, until="EPOCHS = ") for edits in ([], [swap]))
    (before, _), (after, validation) = (
        figures(found["printed"], "loss #.*loss #") for found in (few, many)
    )
    assert len(many["training"]) == 262 and before < after < validation / 1.5


@slow
@on_every_third_seed
def test_answer_08_2_too_little_decay_overfits_and_too_much_underfits(seed):
    found = run("08", ("weight_decay=0)", "weight_decay=0.001)"), seed=seed, until="EPOCHS = ")
    training, validation = figures(found["printed"], "loss #.*loss #")
    assert training < 0.1 and validation > 0.5
    model, curves = found["train"]([16, 1], 10)
    assert curves["training"][-1] == approx(1, abs=0.02)
    assert max(abs(p.data) for p in model.parameters()) < 0.05


@slow
@on_every_third_seed
def test_answer_09_1_three_sigmoid_layers_learn_and_eight_stall(seed):
    train, baseline = lesson("09")["train"], lesson("09")["baseline"]
    three, eight = (train(MLP(1, [6] * n + [1], "sigmoid", seed=seed), 0.3)[-1] for n in (3, 8))
    assert three < baseline / 2 and eight == approx(baseline, rel=0.02)


@slow
@on_every_third_seed
def test_answer_09_2_exploding_gradients_wreck_the_training(seed):
    recipe = '"big": lambda: MLP(1, LAYERS, "relu", init=lambda rng, nin: rng.uniform(-3, 3)),'
    found = run("09", ('"sigmoid": ', f'{recipe} "sigmoid": '), seed=seed, until="starts = ")
    assert figures(found["printed"], "big +#")[0] > 1e6
    try:
        losses = lesson("09")["train"](found["RECIPES"]["big"](), lr=0.005)
    except OverflowError as error:
        assert "Training diverged" in str(error)
    else:
        assert min(losses) > 0.999 * lesson("09")["baseline"]


@slow
@on_every_third_seed
def test_answer_09_3_adam_trains_the_deep_sigmoid_network(seed):
    found = lesson("09")
    model = MLP(1, found["LAYERS"], "sigmoid", seed=seed)
    adam = Adam(model.parameters(), 0.02)
    losses = fit(model, found["xs"], found["targets"], loss=mse, optimizer=adam, epochs=600)
    assert losses[-1] < found["baseline"] / 2


@slow
@on_every_third_seed
def test_answer_10_1_five_neurons_hold_seven_signs_only_in_part(seed):
    assert 0.55 < run("10", ("2, 8, 5", "7, 20, 5"), seed=seed)["accuracy"] < 0.9


@slow
@on_every_third_seed
def test_answer_10_2_twelve_neurons_hold_them(seed):
    assert run("10", ("2, 8, 5", "7, 20, 12"), seed=seed)["accuracy"] > 0.95


def test_answer_10_3_a_neuron_that_reads_itself_keeps_a_total():
    names = {"Neuron": Neuron, "Network": Network}
    exec(code_in_answers("10"), names)
    assert [total.data for total in names["net"].run([1, 2, 3, -10])] == [1, 3, 6, -4]


def digits(seed, *edits):
    return run("11", *edits, seed=seed, until="answers = ") if seed or edits else lesson("11")


@on_every_third_seed
def test_answer_11_1_mistakes_are_less_sure_but_some_are_sure(seed):
    found = digits(seed)
    p = softmax(found["model"].predict(found["X_test"])).max(axis=1)
    right = found["answers"] == found["y_test"]
    assert np.median(p[right]) > 0.99 > np.median(p[~right]) and max(p[~right]) > 0.8


@on_every_third_seed
def test_answer_11_2_without_a_hidden_layer_most_of_the_accuracy_is_left(seed):
    accuracy = digits(seed, ("[96, 10]", "[10]"))["accuracy"]
    assert accuracy == approx(0.95, abs=0.025) and accuracy < digits(seed)["accuracy"]


@on_every_third_seed
def test_answer_11_3_one_pixel_along_halves_the_accuracy(seed):
    found = digits(seed)
    answers = found["model"].predict(np.roll(found["X_test"], 1, axis=1)).argmax(axis=1)
    assert np.mean(answers == found["y_test"]) == approx(0.5, abs=0.15)


def test_answer_12_1_one_forward_run_does_the_work_of_256_backward_passes():
    dual = lesson("12")["Dual"](0.5, 1)
    x = value = Value(0.5)
    for _ in range(256):
        dual, value = sin(dual), sin(value)
        assert dual.rate == approx(value.gradients()[x], rel=1e-12)


def test_answer_12_2_forward_mode_is_exact_and_nudging_is_not():
    example = lesson("12")["example"]
    assert lesson("12")["forward_mode"](example, [2, 5])[0] == approx(5.5, rel=1e-15)
    assert 5e-8 < abs((example([2 + 1e-6, 5]) - example([2, 5])) / 1e-6 - 5.5) < 2e-7


def test_answer_12_3_the_rate_is_the_gradients_weighted_by_the_starting_rates():
    Dual, example = lesson("12")["Dual"], lesson("12")["example"]
    assert example([Dual(2, 1), Dual(5, 1)]).rate == approx(7.216, abs=5e-4)
    assert example([Dual(2, 3), Dual(5, -2)]).rate == approx(3 * 5.5 - 2 * (2 - math.cos(5)))
