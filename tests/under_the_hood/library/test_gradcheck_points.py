"""`gradcheck` on leaves that exist already, and on functions that it cannot check."""

import numpy as np
import pytest

import micrograd_nn as nn
from micrograd_nn import Op, Value, gradcheck
from micrograd_nn.tensor import Tensor, WholeOp

RIGHT, WRONG = (Op("cube", lambda x: x**3, lambda y, x, k=k: (k * x**2,)) for k in (3, 1))


def test_gradcheck_nudges_the_given_leaves_instead_of_copies(node):
    w = node(2)
    gradcheck(lambda _: RIGHT(w), [w])
    gradcheck(RIGHT, 2 * w)
    gradcheck(lambda x: x * w, node(3))
    h, done = 2 * w, WRONG(w)
    for f, point, words in [
        (lambda _: WRONG(w), w, "constant factor"),
        (lambda _: WRONG(h), h, "nothing was checked"),
        (lambda v: WRONG(h) + v[0], h, "nothing was checked"),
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
        gradcheck(lambda x: x + next(noise) * 1e-13, 1)
    for point in [(), ([],)]:
        with pytest.raises(ValueError, match="at least one"):
            gradcheck(lambda *_: w, *point)


def test_f_receives_values_lists_and_tensors_and_may_edit_its_lists():
    def f(number, array, matrix, rows):
        assert [type(x) for x in (number, array, matrix, rows)] == [Value, Value, Tensor, list]
        return number * array * rows[0].pop()

    gradcheck(f, 1, np.array(2), np.array([[3, 4]]), [[5, 6]])
    gradcheck(lambda x: Value(5) * 2, 1)


def test_an_error_inside_f_is_passed_on_and_the_leaves_are_restored(node):
    w = node(2)
    with pytest.raises(KeyError):
        gradcheck(lambda x: x * {2: 1}[x.item()], w)
    assert w.data == 2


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


@pytest.mark.parametrize("seed", range(4))
def test_a_right_whole_op_is_not_blamed_inside_a_stable_softmax(seed):
    """Each step after x − x.data.max() depends on the constant, although the result does not."""
    rowsum = WholeOp("rowsum", np.sum, lambda y, x: (lambda g: g * np.ones_like(x),))

    def softmax(x):
        e = nn.exp(x - x.data.max())
        return e / rowsum(e)

    gradcheck(softmax, np.random.default_rng(seed).normal(size=4))


def test_a_rule_for_an_empty_tensor_or_one_outside_the_point_is_not_judged():
    product = WholeOp("product", np.multiply, lambda y, A, B: (lambda g: g * B, np.zeros_like))
    data = Tensor([3.0, 4.0])
    gradcheck(lambda A: product(A, data).sum() + product(A[:0], []).sum(), np.array([1.0, 2.0]))


@pytest.mark.parametrize("misuse", [lambda g: np.r_[g[0], abs(g[1])], np.flip])
def test_a_misuse_of_g_is_found_in_the_last_operand_of_the_last_step(misuse):
    def minus(use):
        return WholeOp("minus", np.subtract, lambda y, A, B: (lambda g: g, lambda g: -use(g)))

    with pytest.raises(AssertionError, match=r"minus.* g "):
        gradcheck(lambda A, B: minus(misuse)(minus(np.array)(A, B), B).sum(), *np.eye(2))


def test_a_large_batch_does_not_make_gradcheck_run_a_whole_op_more_often():
    def calls(rows):
        seen = []
        double = WholeOp("double", lambda A: seen.append(1) or 2 * A, lambda y, A: (twice,))
        gradcheck(lambda w: double(np.ones(rows) * w).mean(), np.array([1.0]))
        return len(seen)

    def twice(g):
        return 2 * g

    assert calls(1000) == calls(100)
