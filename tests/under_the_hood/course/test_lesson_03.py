"""Lesson 3: activation functions."""

import numpy as np
import pytest
from lessons import figures, run
from pytest import approx

from micrograd_nn import MLP, SGD, fit, grad, gradcheck, mse, relu, sigmoid, tanh


def test_tanh_is_a_rescaled_sigmoid(printed):
    assert figures(printed, "differ by at most #,")[0] < 1e-15


def test_the_gradient_check_finds_the_wrong_slope_at_2_but_not_at_0(printed):
    """The derivative of z/√(1 + z²) at 2 is 5^(−3/2)."""
    wrong = r"wrong slope passes[^\n]* 0\..*wrong slope fails[^\n]* 2\..*differences\s+give\s+#\."
    correct = r"correct slope passes[^\n]* 0\..*correct slope passes[^\n]* 2\."
    assert figures(printed, f"{wrong}.*{correct}") == approx([5**-1.5], rel=1e-5)


def test_networks_without_a_nonlinearity_are_exactly_straight(lesson):
    curvature = {}
    for name in ("identity", "tanh"):
        model = MLP.from_matrices(lesson.model.matrices(), name)
        curvature[name] = abs(np.diff(model.predict(lesson.xs), 2)).max()
    assert curvature["identity"] < 1e-12 and curvature["tanh"] > 1e-4


def test_the_wrong_slope_trains_too_so_a_falling_loss_proves_nothing(lesson, seed):
    xs = np.linspace(-1.5, 1.5, 12)
    model, y = MLP(1, [6, 1], lesson.wrong, seed=seed), np.sin(2 * xs)
    losses = fit(model, xs, y, loss=mse, optimizer=SGD(model.parameters(), 0.1), epochs=300)
    assert losses[-1] < y.var() / 4


def test_answer_1_relu_networks_are_straight_between_a_few_kinks(seed):
    found = run("03", ('"identity", "tanh"', '"identity", "relu"'), seed=seed, until="03_why")
    is_kink = abs(np.diff(found.model.predict(np.linspace(-3, 3, 2001)), 2)) > 1e-9
    assert 0 < is_kink.mean() < 0.05


def test_answer_2_only_the_new_function_decreases():
    edit = ("softplus], axes", "lambda z: z * sigmoid(z)], axes")
    found = run("03", edit, until="03_activations.png")
    zs = np.linspace(-5, 5, 1001)
    ys = zs * sigmoid(zs)
    assert (zs[ys.argmin()], ys.min()) == approx((-1.28, -0.28), abs=0.005)
    for name in ("sigmoid", "tanh", "relu", "heaviside", "softplus"):
        assert min(np.diff(getattr(found, name)(zs))) >= 0


def test_answer_3_tanh_is_flatter_beyond_1_66():
    for z in (1.66, -1.66, 1.67, -1.67):
        assert (grad(tanh)(z) < grad(sigmoid)(z)) == (abs(z) > 1.66)
    assert [grad(tanh)(1.66), grad(sigmoid)(1.66)] == approx([0.135, 0.134], abs=5e-4)


def test_answer_4_relu_has_a_kink():
    with pytest.raises(AssertionError, match="kink"):
        gradcheck(relu, 0)
    assert gradcheck(relu, -0.1) is gradcheck(relu, 0.1) is None
