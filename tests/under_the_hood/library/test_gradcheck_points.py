"""`gradcheck` on leaves that exist already, and on functions that it cannot check."""

import numpy as np
import pytest

import micrograd_nn as nn
from micrograd_nn import Op, Value, gradcheck
from micrograd_nn.tensor import Tensor, WholeOp


def test_gradcheck_nudges_the_given_leaves_instead_of_copies(node):
    right, wrong = (Op("cube", lambda x: x**3, lambda y, x, k=k: (k * x**2,)) for k in (3, 1))
    w = node(2)
    gradcheck(lambda _: right(w), [w])
    gradcheck(right, 2 * w)
    h, done = 2 * w, wrong(w)
    for f, point, words in [
        (lambda _: wrong(w), w, "constant factor"),
        (lambda _: wrong(h), h, "do not come from its argument"),
        (lambda _: done, w, "computed before"),
    ]:
        with pytest.raises(AssertionError, match=words):
            gradcheck(f, [point])
    assert (w.data, w.grad) == (2, 0)


def test_gradcheck_does_not_report_a_constant_logit_as_a_cut_graph():
    wrong = Op("double", lambda x: 2 * x, lambda y, x: (3.0,))
    with pytest.raises(AssertionError, match="constant factor"):
        gradcheck(lambda x: nn.softmax([wrong(x), 0.0])[0], 1.0)


def test_gradcheck_says_when_it_has_checked_nothing_or_f_is_random():
    w, noise = Value(2), iter(range(1, 10**6))
    with pytest.raises(AssertionError, match="nothing was checked"):
        gradcheck(lambda _: w * w, [w.data])
    with pytest.raises(AssertionError, match="random"):
        gradcheck(lambda x: x * next(noise), 1)


RIGHT, WRONG = (Op("cube", lambda x: x**3, lambda y, x, k=k: (k * x**2,)) for k in (3, 1))


def test_an_array_of_values_reaches_f_as_an_array():
    values = np.array([Value(1), Value(2)])
    gradcheck(lambda v: (RIGHT(v) * v).sum(), values)
    with pytest.raises(AssertionError, match=r"argument 1\[0\]"):
        gradcheck(lambda v: (WRONG(v) * v).sum(), values)


def test_f_may_return_several_tensors_of_different_shapes():
    A = np.array([[1.0, 2.0], [3.0, 4.0]])
    gradcheck(lambda A: (A.sum(axis=0), RIGHT(A), A.sum()), A)
    with pytest.raises(AssertionError, match="finite differences"):
        gradcheck(lambda A: (A.sum(axis=0), WRONG(A), A.sum()), A)


@pytest.mark.parametrize("seed", range(10))
def test_a_right_whole_op_is_not_blamed_inside_a_stable_softmax(seed):
    """Each step after x − x.data.max() depends on the constant, although the result does not."""
    rowsum = WholeOp("rowsum", np.sum, lambda y, x: (lambda g: g * np.ones_like(x),))

    def softmax(x):
        e = nn.exp(x - x.data.max())
        return e / rowsum(e)

    gradcheck(softmax, np.random.default_rng(seed).normal(size=4))


def test_a_rule_for_a_tensor_outside_the_point_is_not_judged():
    product = WholeOp("product", np.multiply, lambda y, A, B: (lambda g: g * B, np.zeros_like))
    data = Tensor([3.0, 4.0])
    gradcheck(lambda A: product(A, data).sum(), np.array([1.0, 2.0]))


def test_a_large_batch_does_not_make_gradcheck_run_a_whole_op_more_often():
    def calls(rows):
        seen = []
        double = WholeOp("double", lambda A: seen.append(1) or 2 * A, lambda y, A: (twice,))
        gradcheck(lambda w: double(np.ones(rows) * w).mean(), np.array([1.0]))
        return len(seen)

    def twice(g):
        return 2 * g

    assert calls(1000) == calls(100)
