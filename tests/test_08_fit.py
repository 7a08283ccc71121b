"""Binary cross-entropy is the loss for two classes, and `fit` runs the training loop."""

import math

import pytest
from pytest import approx

from micrograd_nn import MLP, SGD, Adam, Neuron, Value, bce, bce_with_logits, fit, mse, sigmoid

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_bce_is_minus_the_log_of_the_probability_of_the_correct_class():
    assert bce([0.8, 0.25], [1, 0]) == approx(-(math.log(0.8) + math.log(0.75)) / 2)


def test_the_gradient_of_bce_at_a_logit_is_probability_minus_target():
    """`bce_with_logits` is `bce` with the sigmoid built in. At logit 0 the probability is ½."""
    for target, gradient in [(0, 0.5), (1, -0.5)]:
        z = Value(0)
        bce_with_logits([z], [target]).backward()
        assert z.grad == gradient


def test_bce_still_gives_a_gradient_when_the_model_is_confident_but_wrong():
    """sigmoid(50) rounds to exactly 1, and ln(1 − 1) is undefined.

    `bce` avoids this problem by computing the loss from the logit, which gives 50.
    """
    z = Value(50)
    loss = bce([sigmoid(z)], [0])
    loss.backward()
    assert (loss.data, z.grad) == (50, 1)


def test_fit_returns_the_loss_of_each_epoch_measured_before_the_update():
    """The model y = wx − b starts with w = b = 0, and the target at x = 1 is 4.

    With a learning rate of ⅛, each step changes both w and b by ¼ of the error. So each step
    halves the error, which goes from 4 to 2 to 1.
    """
    model = MLP.from_matrices([([[0]], [0])], "identity")
    optimizer = SGD(model.parameters(), lr=0.125)
    assert fit(model, [[1]], [4], loss=mse, optimizer=optimizer, epochs=3) == [4**2, 2**2, 1**2]


def test_one_sigmoid_neuron_learns_probabilities():
    """At x = 0, one patient in four is sick. At x = 1, three patients in four are sick."""
    neuron, X, y = Neuron(1, "sigmoid", seed=0), [[0]] * 4 + [[1]] * 4, [1, 0, 0, 0, 1, 1, 1, 0]
    fit(neuron, X, y, loss=bce, optimizer=SGD(neuron.parameters(), lr=4), epochs=200)
    assert neuron.predict([[0], [1]]) == approx([0.25, 0.75], 1e-4)


def test_applying_the_sigmoid_twice_raises_an_error():
    """This neuron applies a sigmoid, and `bce_with_logits` would apply a second one.

    sigmoid(sigmoid(z)) is always between 0.5 and 0.73, so the model could never predict class 0.
    """
    neuron = Neuron(2, "sigmoid")
    optimizer = SGD(neuron.parameters(), 0.1)
    with pytest.raises(ValueError, match="already been through sigmoid"):
        fit(neuron, BITS, [0, 0, 0, 1], loss=bce_with_logits, optimizer=optimizer, epochs=1)


def test_a_hidden_layer_learns_xor_with_almost_any_random_seed():
    learned = 0
    for seed in range(20):
        model = MLP(2, [4, 1], seed=seed)
        optimizer = Adam(model.parameters(), lr=0.05)
        fit(model, BITS, [0, 1, 1, 0], loss=mse, optimizer=optimizer, epochs=300)
        learned += model.predict(BITS) == approx([0, 1, 1, 0], abs=0.1)
    assert learned >= 19


def test_weight_decay_shrinks_a_weight_that_has_no_gradient():
    """Each step subtracts lr · decay · w = ¼ w, so it multiplies w by ¾."""
    w = Value(1)
    optimizer = SGD([w], lr=0.5, weight_decay=0.5)
    for expected in (0.75, 0.75**2):
        optimizer.step()
        assert w.data == expected
