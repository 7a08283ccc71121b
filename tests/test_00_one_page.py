"""The one page and the library are the same mathematics: from one start, they stay in step.

`approx(x, abs=1e-12)` equals any number within 0.000000000001 of x. We need it because the two
add their terms in different orders, and so round differently in the last digit.
"""

import random

import one_page
from pytest import approx

import micrograd_nn as library

EXAMPLES = [([0.5, -1.0], 1.0), ([2.0, 0.25], -1.0), ([-1.5, 1.0], 0.5)]


def twins():
    """The same network twice, since one seed and one range give the same random weights."""
    random.seed(0)
    on_the_page = one_page.MLP(2, [4, 3, 1])
    random.seed(0)
    return on_the_page, library.MLP(2, [4, 3, 1], init=lambda rng, nin: rng.uniform(-1, 1))


def loss_on_the_page(model):
    loss = one_page.Value(0.0)
    for x, target in EXAMPLES:
        output = model([one_page.Value(xi) for xi in x])[0]
        loss = loss + (output - one_page.Value(target)) ** 2
    return loss


def loss_in_the_library(model):
    return sum((model(x) - target) ** 2 for x, target in EXAMPLES)


def step(model, loss):
    for p in model.parameters():
        p.grad = 0.0
    loss.backward()
    for p in model.parameters():
        p.data -= 0.02 * p.grad


def test_both_list_the_same_parameters_in_the_same_order():
    page, core = twins()
    assert [p.data for p in page.parameters()] == [p.data for p in core.parameters()]


def test_both_give_the_same_outputs():
    """The biases start at 0, which would hide their sign, so we first give them other values."""
    page, core = twins()
    for p, q in zip(page.parameters(), core.parameters()):
        p.data = q.data = random.uniform(-1, 1)
    for x, _ in EXAMPLES:
        output = page([one_page.Value(xi) for xi in x])[0]
        assert output.data == approx(core(x).data, abs=1e-12)


def test_both_give_the_same_gradients():
    page, core = twins()
    loss_on_the_page(page).backward()
    loss_in_the_library(core).backward()
    for p, q in zip(page.parameters(), core.parameters()):
        assert p.grad == approx(q.grad, abs=1e-12)


def test_both_have_the_same_loss_at_every_step_of_training():
    page, core = twins()
    first_loss = loss_on_the_page(page).data
    for _ in range(200):
        page_loss, core_loss = loss_on_the_page(page), loss_in_the_library(core)
        assert page_loss.data == approx(core_loss.data, abs=1e-12)
        step(page, page_loss)
        step(core, core_loss)
    assert page_loss.data < first_loss / 10
