"""A loss says in one number how wrong a batch is. Its gradient says which way is better."""

import math

from pytest import approx

from micrograd_nn import Value, bce, bce_with_logits, cross_entropy, hinge, mse, sigmoid, softmax


def test_mse_pulls_each_output_in_proportion_to_its_error():
    """((1 − 2)² + (7 − 4)²)/2 = 5, and each gradient is 2·error/2."""
    outputs = [Value(1), Value(7)]
    loss = mse(outputs, [2, 4])
    loss.backward()
    assert (loss.data, [y.grad for y in outputs]) == (5, [-1, 3])


def test_mse_averages_over_every_entry():
    assert mse([[1, 2], [3, 4]], [[0, 0], [0, 0]]) == (1 + 4 + 9 + 16) / 4


def test_hinge_leaves_alone_the_points_that_have_reached_the_margin():
    """The margins sign·score are 3, 1, ½ and −1, so the terms are 0, 0, ½ and 2."""
    scores = [Value(3), Value(-1), Value(0.5), Value(1)]
    loss = hinge(scores, [1, -1, 1, -1])
    loss.backward()
    assert (loss.data, [s.grad for s in scores]) == (2.5 / 4, [0, 0, -0.25, 0.25])


def test_bce_is_minus_the_log_of_the_probability_given_to_the_truth():
    assert bce([0.8, 0.25], [1, 0]) == approx(-(math.log(0.8) + math.log(0.75)) / 2)


def test_the_gradient_of_bce_at_a_logit_is_probability_minus_target():
    """A fresh model sits at logit 0, where the probability is ½."""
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


def test_softmax_ignores_a_shift_of_all_logits():
    assert softmax([1000, 1001]) == softmax([0, 1]) == approx([sigmoid(-1), sigmoid(1)])


def test_the_gradient_of_cross_entropy_is_softmax_minus_the_truth():
    """The logits ln 1, ln 2, ln 5 give the probabilities ⅛, ¼, ⅝."""
    z = [Value(math.log(n)) for n in (1, 2, 5)]
    loss = cross_entropy([z], [1])
    loss.backward()
    assert loss.data == approx(math.log(4))
    assert [zi.grad for zi in z] == approx([1 / 8, 1 / 4 - 1, 5 / 8])


def test_cross_entropy_survives_logits_whose_exponential_would_overflow():
    z = [Value(900), Value(0), Value(-5)]
    loss = cross_entropy([z], [1])
    loss.backward()
    assert (loss.data, [zi.grad for zi in z]) == (900, [1, -1, 0])
