"""`==`, `<` and `+=` on nodes, including the misleading uses that raise an error."""

import copy
import re

import numpy as np
import pytest

from micrograd_nn import MLP, SGD, Neuron, Value, grad, maximum
from micrograd_nn.tensor import Tensor


@pytest.mark.parametrize("sign", ["+=", "-=", "*=", "/=", "**="])
def test_augmented_assignment_makes_a_new_node_but_is_rejected_on_a_weight(node, backend, sign):
    trained, held, x = node(2), node(2), node(6)
    (trained * 0).backward()
    SGD([held], 0.1)
    copied = copy.deepcopy(backend(1, [1])).parameters()[0]
    for p, step in [(trained, 0.5), (held, 0.5), (held, x), (copied, 0.5)]:
        with pytest.raises(TypeError, match=rf"p\.data {re.escape(sign)}"):
            exec(f"p {sign} step", {"p": p, "step": step})
    names = {"x": x}
    exec(f"x {sign} 2", names)
    assert names["x"] == eval(f"6 {sign[:-1]} 2") and names["x"].inputs[0] is x and x == 6


def test_sums_that_start_from_a_leaf_still_work(node):
    zero, x = node(0), node(3)
    for _ in range(2):
        total, count = zero, node(0)
        total += x
        total += 1
        count += 1
        (total * count).backward()
    total -= 1  # a result is not a weight, even after a backward pass
    assert (total, x.grad) == (3, 2)


@pytest.mark.parametrize("sign", ["==", "!=", "<", "<=", ">", ">="])
def test_nodes_compare_by_data_and_hash_by_identity(node, sign):
    compare = eval(f"lambda a, b: a {sign} b")
    for x in (-1, 0, 1):
        a, b = node(x), node(0)
        assert compare(a, b) == compare(a, 0) == compare(x, b) == compare(x, 0)
        assert len({a, b}) == 2 and bool(a) == bool(x)


def test_an_array_plus_equals_a_tensor_is_a_tensor():
    x, w = np.ones(1), Tensor(2)
    x += w * x
    x *= w
    x.backward()
    assert (x.item(), w.grad) == (6, 1 + 2 * 2)


def test_a_list_lookup_does_not_confuse_two_biases_of_zero():
    net = MLP(2, [3, 1], seed=0)
    frozen = net.layers[0].parameters()
    for look_up in (lambda p: p in frozen, frozen.index, frozen.count, lambda p: p != frozen[2]):
        with pytest.raises(TypeError, match=r"set\(frozen\).*\.data"):
            look_up(net.parameters()[-1])
    assert len([p for p in net.parameters() if p not in set(frozen)]) == 3 + 1


def test_parameters_can_be_compared_where_the_meaning_is_clear():
    a, b, c = Value(1), Value(2), Value(1)
    A, B, one, other = Tensor([1, 2]), Tensor([1, 3]), Tensor([0]), Tensor([0])
    SGD([a, b, c], 0), SGD([A, B, one, other], 0)
    assert a in [b, a] and a == a == 1 and a != b and a <= c and (A == B).tolist() == [True, False]
    assert a == Value(1) == c  # one side of each == is not a parameter
    assert (a * 2).inputs[1] == b  # and here it is a constant
    with pytest.raises(TypeError, match="set"):
        one in [other]  # noqa: B015


def test_a_tie_between_two_parameters_splits_evenly_inside_grad():
    assert grad(lambda w: maximum(*Neuron.from_weights(w, 0, "relu").w))([1, 1]) == [0.5, 0.5]
