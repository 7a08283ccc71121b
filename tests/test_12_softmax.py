"""Softmax turns logits into probabilities, and cross-entropy is the loss for multiple classes."""

import math

import pytest
from pytest import approx

from micrograd_nn import MLP, Value, cross_entropy, sigmoid, softmax


def test_softplus_takes_one_number_and_softmax_a_vector():
    """Some courses call ln(1 + eᶻ) 'softmax', but that function's standard name is softplus."""
    assert softmax([0, math.log(3)]) == approx([0.25, 0.75])
    with pytest.raises(ValueError, match="softplus"):
        MLP(2, [2, 1], "softmax")


def test_adding_the_same_number_to_all_logits_does_not_change_softmax():
    assert softmax([1000, 1001]) == softmax([0, 1]) == approx([sigmoid(-1), sigmoid(1)])


def test_the_gradient_of_cross_entropy_is_softmax_minus_the_one_hot_label():
    """The logits ln 1, ln 2, ln 5 give the probabilities ⅛, ¼, ⅝.

    The correct class is 1, so the one-hot label is (0, 1, 0).
    """
    z = [Value(math.log(n)) for n in (1, 2, 5)]
    loss = cross_entropy([z], [1])
    loss.backward()
    assert loss.data == approx(math.log(4))
    assert [zi.grad for zi in z] == approx([1 / 8, 1 / 4 - 1, 5 / 8])


def test_cross_entropy_works_on_logits_whose_exponential_would_overflow():
    """e⁹⁰⁰ is too large to store in a float, but the loss and its gradients are still correct."""
    z = [Value(900), Value(0), Value(-5)]
    loss = cross_entropy([z], [1])
    loss.backward()
    assert (loss.data, [zi.grad for zi in z]) == (900, [1, -1, 0])
