"""Copies and pickles of graphs and models are complete, however deep the graph is."""

import copy
import math
import pickle

import pytest

import micrograd_nn as nn
from micrograd_nn import SGD, Model, Neuron, Op, Value, fit, mse, save, tanh
from micrograd_nn.graph import history


def test_a_leaf_that_keeps_its_own_result_can_be_copied():
    w = Value(2)
    w.out = w * w * 3
    twin = copy.deepcopy(w)
    twin.out.backward()
    assert twin.grad == 12


def test_a_copied_graph_gives_the_same_gradient():
    x = Value(0.7)
    y = tanh(x * x) * x
    for earlier in history(y):
        earlier.born += 10**12  # as if from another run of Python, which made many more nodes
    twins = [copy.deepcopy((x, y)), pickle.loads(pickle.dumps((x, y)))]
    y.backward()
    for x2, y2 in twins:
        (y2 * 2).backward()
        assert x2.grad == 2 * x.grad


cube = Op("cube", lambda x: x**3, lambda y, x: (3 * x**2,))
_ = exp = Op("exp", math.exp, lambda y, x: (y,))  # a notebook stores its last result as _


def test_an_op_is_pickled_by_a_name_that_lasts(monkeypatch):
    ops = [exp, (Value(2) ** 3).op]
    stored = pickle.dumps(ops)
    monkeypatch.setitem(globals(), "_", None)
    assert pickle.loads(stored) == ops


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_model_that_keeps_deep_results_is_copied_whole(node, clone):
    model = Model()
    model.w = node(1)
    model.states = [model.w]
    for _ in range(1000):
        model.states.append(model.states[-1] + model.w)
    model.states.reverse()  # so that the deepest is met first
    for twin in (clone(model), clone(model), clone(clone(model))):
        twin.states[0].backward()
        assert (twin.w.grad, twin.states[1].grad, model.w.grad) == (1001, 1, 0)


def test_a_pickle_grows_with_the_graph_and_no_faster():
    def size(n):
        states = [Value(1)]
        for _ in range(n):
            states.append(tanh(states[-1]))
        return len(pickle.dumps(states))

    assert size(1000) < 12 * size(100)


def test_the_advice_to_pickle_a_model_with_an_op_of_your_own_works(backend, tmp_path):
    model = backend(2, [3, 1], cube, seed=0)
    with pytest.raises(ValueError, match=r"pickle.*def, not lambda"):
        save(model, tmp_path / "model.json")
    assert pickle.loads(pickle.dumps(model)).activation is cube
    nameless = Neuron(1, Op("twice", lambda x: 2 * x, lambda y, x: (2,)))
    twin = copy.deepcopy(nameless)
    twin([3]).backward()
    assert twin([3]) == nameless([3]) and twin.w[0].grad == 2 * 3


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_is_an_independent_model_that_trains(backend, clone):
    model = backend(1, [2, 1], seed=0)
    twin, before = clone(model), model.matrices()
    losses = fit(twin, [1], [2], loss=mse, optimizer=SGD(twin.parameters(), 0.05), epochs=50)
    assert losses[-1] < 1e-6 and model.matrices() == before
    assert twin.activation is nn.tanh
