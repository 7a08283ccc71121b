"""What lessons 0 to 12 conclude. test_demos.py runs them, and checks the CLAIMS below."""

import cProfile
import itertools
import math
import pstats

import numpy as np
import pytest
from lessons import figures, on_every_seed, run_once

from micrograd_nn import MLP, SGD, Value, cross_entropy, fit, mse
from micrograd_nn.tensor import Tensor

# For each lesson: a pattern with a # for each figure, and what the lesson says of those figures.
CLAIMS = {
    "00": [("small.*loss #.*right.*loss #.*large.*loss #", lambda a, b, c: b < 0.01 < a < 16 < c)],
    "01": [("step 30: output +#", lambda output: abs(output - 0.8) < 0.01)],
    "02": [("E = #, and", lambda loss: abs(loss - 0.2983711) < 1e-4)],
    "03": [
        ("differ by at most #:", lambda gap: gap < 1e-15),
        (  # (z/√(1 + z²))′ = 5^(−3/2) at 2
            r"hasty slope passes at 0.*hasty slope fails at 2.*differences\s+give\s+#\..*"
            "careful slope passes at 0.*careful slope passes at 2",
            lambda slope: math.isclose(slope, 5**-1.5, rel_tol=1e-5),
        ),
    ],
    "04": [
        (r"\[0.0, 0.0, 0.0\].*AND: right after # .*XOR: still wrong", lambda epochs: epochs < 100),
        (r"a sigmoid: \[#, #, #\]", lambda *gradients: any(gradients)),
        (r"not AND':  0 1 1 0.*1 \+ 1 = # #", lambda carry, digit: (carry, digit) == (1, 0)),
    ],
    "05": [  # h²/8 is the error bound of interpolation
        (" 12  #.* 24  #", lambda a, b: 3.5 < a / b < 4.5 and b < (5 / 24) ** 2 / 8)
    ],
    "06": [
        ("still reaches #.*only #", lambda forgetful, mended: mended < 0.01 * forgetful),
        ("fresh points: #", lambda accuracy: accuracy > 0.97),
        (
            " 20 steps: +# +# +# +#.* 200 steps: +# +# +# +#",
            lambda *losses: min(losses[4:]) < min(losses[:4]) / 2,
        ),
        (
            " 10 times as strongly: +# +# +#",
            lambda plain, *others: max(others) < plain / 10,
        ),
        (
            " 10 times as strongly: +\\S+ +\\S+ +#.*100 times as strongly: +# +# +#",
            lambda before, plain, momentum, adam: adam == before and min(plain, momentum) > 0.5,
        ),
    ],
    "07": [
        (  # by z, the squared error has the gradient 2(p − 1)·p(1 − p), and cross-entropy p − 1
            r" 4 +\S+ +# .* -8 +\S+ +# +#",
            lambda right, wrong, bce: (right, wrong, bce) == (-0.0006, -0.0007, -0.9997),
        ),
        (
            "scikit-learn +#.*?neuron +#.*?MLP +#",
            lambda *a: min(a) > 0.96 and abs(a[0] - a[1]) < 0.015,
        ),
        ("MLP beats the majority.*MLP does not beat the single.*not a medical tool", lambda: True),
    ],
    "08": [
        ("training loss #.*training loss #", lambda free, decayed: free < 0.1 < decayed),
        ("validation loss #.*?as low as #", lambda last, lowest: lowest < 0.8 * last),
        ("make up #%.*from # to #", lambda share, low, high: share > 30 and high > 1.25 * low),
        (
            "mean +#.*remedy +#.*decay +#.*stopping +#.*neuron +#",
            lambda mean, free, *remedies: max(remedies) < 0.9 * min(mean, free),
        ),
        ("test patients.*decay +#.*neuron +#", lambda decay, neuron: abs(neuron - decay) < 0.1),
    ],
    "09": [
        ("tanh +#.*?sigmoid +#.*?weights +#", lambda healthy, *small: max(small) < 1e-3 * healthy),
        (
            r"gives #\..*?tanh +#.*?sigmoid +#.*?weights +#",
            lambda mean, learns, *stalls: learns < mean / 2 and np.allclose(stalls, mean, 0.02),
        ),
        ("width 2:.*?; #% of networks", lambda blocked: abs(blocked - 90) < 7),  # 4 deviations
        ("width 12:.*? #%.*?; #% of", lambda dead, blocked: 25 < dead < 40 and blocked < 10),
    ],
    "10": [("echoes #%", lambda share: share >= 99)],
    "11": [
        (r"X @ A.T = \[\[#, #\], \[#, #\]", lambda *rows: rows == (10 + 200, 30 + 400, 1, 3)),
        ("held-out digits: #", lambda accuracy: accuracy > 0.96),
    ],
    "12": [
        (
            r"forward mode: \[#, #\].*reverse mode: \[#, #\]",
            lambda *found: np.allclose(found, [1 / 2 + 5, 2 - math.cos(5)] * 2, 1e-14),
        )
    ],
}

# A piece of text from each slow side experiment's cell, and the claims that need those cells.
SLOW_CELLS = ("show(animate_training", "At 60 times the rate", "cut_off = ")
SLOW_CLAIMS = {
    "09": [
        (
            r"gives #\..*the rate:.*sigmoid +#.*weights +#.*two layers +#",
            lambda mean, a, b, shallow: shallow < mean / 2 and np.allclose([a, b], mean, 0.02),
        ),
        (
            r"gives #\..*dead layer +#.*wide +#",
            lambda mean, narrow, wide: narrow >= mean and wide < mean / 2,
        ),
    ],
}


def lesson(number):
    """The variables of a run without the slow cells."""
    return run_once(number, SLOW_CELLS)


# The simplest rival explanations, where the lesson itself does not try them


def test_lesson_0s_rates_crawl_and_diverge_by_calculus_and_not_by_the_nudges_error():
    """With the exact gradient 8(w − 3), each step multiplies w − 3 by 1 − 8·lr."""
    for lr, steps in [(0.01, 6), (0.01, 200), (0.265, 6)]:
        w = 1
        for _ in range(steps):
            w -= lr * lesson("00")["gradient"](w)
        assert w == pytest.approx(3 - 2 * (1 - 8 * lr) ** steps, abs=1e-4)


def test_lesson_1s_engine_needs_its_order_and_not_just_a_visit_to_each_node():
    """y = u + u² with u = 2x has the gradient 2 + 8x. Of the six orders, only one finds it."""

    def graph():
        x = lesson("01")["Value"](3.0)
        u = x + x
        square = u**2
        return x, [u + square, square, u]

    found = []
    for order in itertools.permutations(range(3)):
        x, nodes = graph()
        nodes[0].grad = 1.0
        for node in (nodes[i] for i in order):
            for source, slope in zip(node.inputs, node.slopes):
                source.grad += slope * node.grad
        found.append(x.grad)
    x, nodes = graph()
    nodes[0].backward()
    assert x.grad == found[0] == 26 and 26 not in found[1:]


def test_in_lesson_2_a_nudge_finds_the_sum_of_both_paths_and_not_the_stronger_one():
    def halves(h1):
        outputs = lesson("02")["model"].layers[1].predict([[h1, lesson("02")["h2"].data]])[0]
        return (np.array(outputs) - [0.01, 0.99]) ** 2 / 2

    h1 = lesson("02")["h1"]
    paths = (halves(h1.data + 1e-6) - halves(h1.data - 1e-6)) / 2e-6
    assert lesson("02")["E"].gradients()[h1] == pytest.approx(sum(paths)) and min(abs(paths)) > 0.01


def test_lesson_3s_identity_networks_are_straight_and_do_not_just_look_so_at_their_scale():
    bends = {}
    for name in ("identity", "tanh"):
        model = MLP.from_matrices(lesson("03")["model"].matrices(), name)
        bends[name] = abs(np.diff(model.predict(lesson("03")["xs"]), 2)).max()
    assert bends["identity"] < 1e-12 and bends["tanh"] > 1e-4


@on_every_seed
def test_lesson_3s_wrong_slope_trains_too_so_a_falling_loss_proves_nothing(seed):
    xs = np.linspace(-1.5, 1.5, 12)
    model, y = MLP(1, [6, 1], lesson("03")["hasty"], seed=seed), np.sin(2 * xs)
    losses = fit(model, xs, y, loss=mse, optimizer=SGD(model.parameters(), 0.1), epochs=300)
    assert losses[-1] < y.var() / 4


def test_lesson_5s_error_shrinks_on_a_curve_that_is_not_smooth_too_but_more_slowly():
    """On a first piece of width h, the chord misses √x by √h / 4, at x = h/4."""
    for width in (6, 12, 24):
        knots, xs = np.linspace(0, 5, width + 1), np.linspace(0, 5, 4 * width + 1)
        outputs = lesson("05")["through"](list(knots), list(knots**0.5)).predict(xs)
        assert abs(outputs - xs**0.5).max() == pytest.approx((5 / width) ** 0.5 / 4)


def test_lesson_8s_default_split_is_unusual_and_is_called_so():
    """The range is checked against the formula for the mean of a sample, ± 1.96 deviations."""
    found = lesson("08")
    squares = found["squares"]
    deviation = squares.std(ddof=1) * math.sqrt((1 - 100 / len(squares)) / 100)
    expected = squares.mean() + 1.96 * deviation * np.array([-1, 1])
    assert figures(found["printed"], "from # to #") == pytest.approx(expected, abs=0.03)
    assert squares[:100].mean() > expected[1] and "an unusual split" in found["printed"]


def count_calls(function, *arguments):
    """The work that Python does. Unlike a time, it is the same on a busy machine."""
    with cProfile.Profile() as profile:
        function(*arguments)
    return pstats.Stats(profile).total_calls


def test_lesson_11s_tensors_win_by_working_once_per_array_and_not_by_being_faster_nodes():
    def step(model, rows):
        X, y = lesson("11")["X"][:rows], lesson("11")["y"][:rows]
        outputs = [model(x) for x in X] if type(model) is MLP else model(X)
        cross_entropy(outputs, y).backward()

    def calls_per_example(model):
        return (count_calls(step, model, 16) - count_calls(step, model, 8)) / 8

    tensors, neurons = lesson("11")["model"], 96 + 10
    assert calls_per_example(tensors) < 1 and calls_per_example(tensors.to_mlp()) > neurons
    value, tensor = (count_calls(lambda x: (x * x).backward(), n(2.0)) for n in (Value, Tensor))
    assert tensor > value


def test_in_lesson_12_four_times_the_weights_are_4_and_16_times_the_work():
    def calls(mode, n):
        return count_calls(lesson("12")[mode], lesson("12")["neuron_loss"], [0.5] * n)

    for mode, factor in [("reverse_mode", 4), ("forward_mode", 16)]:
        assert calls(mode, 128) / calls(mode, 32) == pytest.approx(factor, rel=0.1)
    assert 1 / 3 < calls("forward_mode", 1) / calls("reverse_mode", 1) < 3
