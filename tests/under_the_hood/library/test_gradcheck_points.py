"""`gradcheck` on leaves that exist already, and on functions that it cannot check."""

import pytest

import micrograd_nn as nn
from micrograd_nn import Op, Value, gradcheck


def test_gradcheck_moves_the_very_leaves_that_it_is_given(node):
    right, wrong = (Op("cube", lambda x: x**3, lambda y, x, k=k: (k * x**2,)) for k in (3, 1))
    w = node(2)
    gradcheck(lambda _: right(w), [w])
    gradcheck(right, 2 * w)
    h, done = 2 * w, wrong(w)
    for f, point, words in [
        (lambda _: wrong(w), w, "constant factor"),
        (lambda _: wrong(h), h, "another way"),
        (lambda _: done, w, "computed before"),
    ]:
        with pytest.raises(AssertionError, match=words):
            gradcheck(f, [point])
    assert (w.data, w.grad) == (2, 0)


def test_gradcheck_does_not_blame_a_plain_logit_for_a_cut():
    wrong = Op("double", lambda x: 2 * x, lambda y, x: (3.0,))
    with pytest.raises(AssertionError, match="constant factor"):
        gradcheck(lambda x: nn.softmax([wrong(x), 0.0])[0], 1.0)


def test_gradcheck_says_when_it_has_checked_nothing_or_f_is_random():
    w, noise = Value(2), iter(range(1, 10**6))
    with pytest.raises(AssertionError, match="nothing was checked"):
        gradcheck(lambda _: w * w, [w.data])
    with pytest.raises(AssertionError, match="random"):
        gradcheck(lambda x: x * next(noise), 1)
