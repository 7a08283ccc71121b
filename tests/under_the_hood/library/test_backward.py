"""The backward pass matches the recorded forward pass, even after edits or repeated calls."""

import tracemalloc
import weakref

import numpy as np
import pytest

from micrograd_nn import SGD, Neuron, Value, dot, exp, tanh
from micrograd_nn.tensor import Tensor


def test_a_gradient_of_none_or_zero_counts_as_cleared(node):
    for cleared in (None, 0):
        w = node(3)
        optimizer = SGD([w], 0.5)
        (w * 10).backward()
        w.grad = cleared
        optimizer.step()
        (w * w).backward()
        assert (w.data, w.grad) == (3, 6)
        w.grad = cleared
        SGD([w], 0.5, weight_decay=1).step()
        assert w.data == 1.5


def test_leaves_accumulate_and_inner_nodes_and_constants_do_not(node):
    x = node(1)
    h = x * 2
    (h * 3).backward()
    (h * 4).backward()
    assert (x.grad, h.grad, h.inputs[1].grad) == (14, 4, 0)


def test_editing_data_after_the_forward_pass_changes_no_gradient(node):
    a, b = node(0), node(7)
    e = exp(a)
    y = e * b
    for edited in (a, b, e, y):
        edited.data += 100  # in place, for a Tensor
    y.backward()
    assert (a.grad, b.grad) == (7, 1)


def test_editing_a_constant_array_or_an_index_changes_no_gradient():
    x, constant, rows = Tensor([1, 2]), np.array([3.0, 4.0]), [0, 0]
    y = (x * constant)[rows].sum() + constant @ x
    constant[:], rows[0] = 0, 1
    y.backward()
    assert x.grad.tolist() == [9, 4]


def test_no_two_tensors_share_a_gradient_array():
    x = Tensor([[1, 2]])
    flat, turned = x.reshape(2), x.T
    (flat.sum() + turned.sum() + x.reshape(2, 1).sum()).backward()
    assert (x.grad == 3).all() and (flat.grad == 1).all() and (turned.grad == 1).all()


@pytest.mark.parametrize("depth", [5000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_deep_and_wide_graphs_need_no_recursion(depth):
    xs = [Value(1) for _ in range(depth)]
    (sum(xs) + Neuron.from_weights([2] * 1024, 0, "relu")(xs[:1024])).backward()
    assert (xs[0].grad, xs[-1].grad) == (3, 1)


def test_a_graph_is_freed_without_the_garbage_collector(node):
    x = node(2)
    tanh(x * x + 1).backward()
    leaf = weakref.ref(x)  # every node of the graph refers to x
    del x
    assert leaf() is None


@pytest.mark.parametrize("sign", [-1, 1])
def test_a_weighted_sum_of_values_among_plain_numbers_sends_each_its_own_gradient(sign):
    neuron, x = Neuron.from_weights([2, 3, 5], 7, "identity", bias_sign=sign), Value(13)
    y = neuron([11, x, 17])
    neuron.w[1].data = x.data = 0  # the backward pass uses the numbers from the forward pass
    y.backward()
    assert [v.grad for v in [*neuron.parameters(), x]] == [11, 13, 17, sign, 3]
    neuron.zero_grad()
    (dot([4, 6, 8], neuron.w) + dot([neuron.b, 1], [9, x]) + dot([x], [10])).backward()
    assert [v.grad for v in [*neuron.parameters(), x]] == [4, 6, 8, 9, 3 + 1 + 10]


def test_an_array_taken_from_data_before_the_forward_pass_cannot_change_it():
    a, b = Tensor([2]), Tensor([7])
    numbers = b.data
    y = a * b + b[0]
    numbers[0] = 100
    y.backward()
    assert (y.data, y.inputs[1].data, a.grad) == (21, 7, 7)


@pytest.mark.parametrize("kind", [Tensor, np.array])
def test_a_matrix_used_at_every_step_is_kept_once_unless_it_changes(kind):
    W, h = kind(np.eye(256)), Tensor(np.ones((1, 256)))
    numbers, start = W.data if kind is Tensor else W, h
    tracemalloc.start()
    for step in range(500):
        h = (h @ W).identity()
        numbers *= 1 if step != 498 else 3
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    numbers *= 0
    h.sum().backward()
    assert used < 6e6 and (start.grad == 3).all()


def test_the_operands_of_an_addition_get_independent_gradients():
    a, b, c = Tensor([1, 2]), Tensor([3, 4]), Tensor([5, 6])
    first = a[0]  # the oldest step, so its gradient arrives last
    h = a + b + c
    (first + h.sum()).backward()
    b.grad *= 10
    h.grad[...] = 0
    assert [x.grad.tolist() for x in (a, b, c)] == [[2, 1], [10, 10], [1, 1]]
    (b + c).sum().backward()
    assert [x.grad.tolist() for x in (a, b, c)] == [[2, 1], [11, 11], [2, 2]]


def test_a_single_number_collects_from_indexing_and_arithmetic_in_any_order():
    x = Tensor(3)
    (x[None].sum() + x * 10 + x[...] * 100 + x * 1000 + x[()]).backward()
    assert x.grad == 1112 and x.grad.shape == ()


def test_the_users_numpy_still_warns_about_overflow():
    with np.errstate(all="raise"):
        x = Tensor([-800])
        x.sigmoid().sum().backward()
        assert np.geterr()["over"] == "raise" and x.grad == 0
