"""`one_page.py` and the library compute the same things, so the same code can train both.

`approx(x, abs=1e-12)` equals any number within 0.000000000001 of x. We need it because the two
engines add their terms in different orders, so they round differently in the last digit.
"""

import random

import one_page
from pytest import approx

import micrograd_nn as library

EXAMPLES = [([0.5, -1.0], 1.0), ([2.0, 0.25], -1.0), ([-1.5, 1.0], 0.5)]


def two_equal_networks():
    """One from each engine. The same seed and the same range give the same random weights."""
    random.seed(0)
    small = one_page.MLP(2, [4, 3, 1])
    random.seed(0)
    return small, library.MLP(2, [4, 3, 1], init=lambda rng, nin: rng.uniform(-1, 1))


def loss_of(model):
    return sum((model(x) - target) ** 2 for x, target in EXAMPLES) / len(EXAMPLES)


def training_step(model):
    for p in model.parameters():
        p.grad = 0.0
    loss_of(model).backward()
    for p in model.parameters():
        p.data -= 0.05 * p.grad


def test_both_list_the_same_parameters_in_the_same_order():
    small, full = two_equal_networks()
    assert [p.data for p in small.parameters()] == [p.data for p in full.parameters()]


def test_both_give_the_same_outputs():
    """The biases start at 0, which would hide a wrong sign, so we first give them other values."""
    small, full = two_equal_networks()
    for p, q in zip(small.parameters(), full.parameters()):
        p.data = q.data = random.uniform(-1, 1)
    for x, _ in EXAMPLES:
        assert small(x).data == approx(full(x).data, abs=1e-12)


def test_both_give_the_same_gradients():
    small, full = two_equal_networks()
    loss_of(small).backward()
    loss_of(full).backward()
    for p, q in zip(small.parameters(), full.parameters()):
        assert p.grad == approx(q.grad, abs=1e-12)


def test_both_have_the_same_loss_at_every_step_of_training():
    small, full = two_equal_networks()
    first_loss = loss_of(small).data
    for _ in range(200):
        assert loss_of(small).data == approx(loss_of(full).data, abs=1e-12)
        training_step(small)
        training_step(full)
    assert loss_of(small).data < first_loss / 10
