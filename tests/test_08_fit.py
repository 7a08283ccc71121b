"""Cross-entropy is the loss for probabilities, and `fit` repeats forward, backward, update."""

import math

import pytest
from pytest import approx

from micrograd_nn import MLP, SGD, Adam, Neuron, Value, bce, bce_with_logits, fit, mse, sigmoid

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_bce_is_minus_the_log_of_the_probability_given_to_the_truth():
    assert bce([0.8, 0.25], [1, 0]) == approx(-(math.log(0.8) + math.log(0.75)) / 2)


def test_the_gradient_of_bce_at_a_logit_is_probability_minus_target():
    """`bce_with_logits` is `bce` with the sigmoid built in. At logit 0 the probability is ½."""
    for target, gradient in [(0, 0.5), (1, -0.5)]:
        z = Value(0)
        bce_with_logits([z], [target]).backward()
        assert z.grad == gradient


def test_bce_still_corrects_a_sigmoid_that_is_certain_and_wrong():
    """σ(50) rounds to 1, and ln(1 − 1) does not exist. From the logit, the loss is 50."""
    z = Value(50)
    loss = bce([sigmoid(z)], [0])
    loss.backward()
    assert (loss.data, z.grad) == (50, 1)


def test_fit_returns_the_loss_before_each_epochs_step():
    """y = wx − b from 0, toward 4 at x = 1. Each step of ⅛ moves w and b by ¼ of the error."""
    model = MLP.from_matrices([([[0]], [0])], "identity")
    optimizer = SGD(model.parameters(), lr=0.125)
    assert fit(model, [[1]], [4], loss=mse, optimizer=optimizer, epochs=3) == [4**2, 2**2, 1**2]


def test_one_sigmoid_neuron_learns_probabilities():
    """At x = 0 one patient in four is ill, and at x = 1 three in four."""
    neuron, X, y = Neuron(1, "sigmoid", seed=0), [[0]] * 4 + [[1]] * 4, [1, 0, 0, 0, 1, 1, 1, 0]
    fit(neuron, X, y, loss=bce, optimizer=SGD(neuron.parameters(), lr=4), epochs=200)
    assert neuron.predict([[0], [1]]) == approx([0.25, 0.75], 1e-4)


def test_squashing_twice_is_refused():
    """σ(σ(z)) lies between 0.5 and 0.73, so such a model could never say 'no'."""
    neuron = Neuron(2, "sigmoid")
    optimizer = SGD(neuron.parameters(), 0.1)
    with pytest.raises(ValueError, match="already squashed"):
        fit(neuron, BITS, [0, 0, 0, 1], loss=bce_with_logits, optimizer=optimizer, epochs=1)


def test_a_hidden_layer_learns_xor_from_almost_any_start():
    learned = 0
    for seed in range(20):
        model = MLP(2, [4, 1], seed=seed)
        optimizer = Adam(model.parameters(), lr=0.05)
        fit(model, BITS, [0, 1, 1, 0], loss=mse, optimizer=optimizer, epochs=300)
        learned += model.predict(BITS) == approx([0, 1, 1, 0], abs=0.1)
    assert learned >= 19


def test_weight_decay_shrinks_a_weight_that_has_no_gradient():
    """w ← w − lr · decay · w = ¾ w."""
    w = Value(1)
    optimizer = SGD([w], lr=0.5, weight_decay=0.5)
    for expected in (0.75, 0.75**2):
        optimizer.step()
        assert w.data == expected
