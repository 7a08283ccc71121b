"""A model's leaves are found wherever they are, or the model is refused. And copies are whole."""

import copy
import logging
import pickle
import threading
import tracemalloc
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from micrograd_nn import MLP, SGD, Model, Neuron, Op, Value, fit, grad, mse, save, tanh
from micrograd_nn.tensor import Tensor

cube = Op("cube", lambda x: x**3, lambda y, x: (3 * x**2,))


def test_micrograds_way_to_add_an_operation_is_pointed_to_op():
    for kind in (Value, Tensor):
        with pytest.raises(TypeError, match=r"Op\(name"):
            kind(20.0, (kind(3),), "exp")


@pytest.mark.parametrize("compute", [lambda m, w: 0.1 * w, lambda m, w: [-m.b]])
def test_a_weight_computed_in_init_is_refused_before_any_loop(node, compute):
    class Mine(Model):
        def __init__(self):
            self.b = node(0)
            self.W = compute(self, node(1))

    @dataclass
    class Data(Model):
        def __post_init__(self):
            Mine.__init__.__wrapped__(self)

    for kind in (Mine, Data):
        with pytest.raises(ValueError, match=r"Tensor\(0.1 \* array\)"):
            kind()


def test_a_kept_output_and_a_weight_computed_from_an_argument_stay_legal(node):
    class Keeps(Model):
        def __init__(self):
            self.w = node(2)
            self(node(3))  # a trial run

        def __call__(self, x):
            self.out = self.w * x
            return self.out

    class Outer(Model):
        def __init__(self, log_gain):
            self.gain, self.layer = log_gain.exp(), Keeps()

    assert Outer(node(0)).parameters() == [2]


def test_a_neurons_scaled_weights_are_still_its_parameters():
    model = MLP.from_matrices([([[10]], [0])], "relu")
    (neuron,) = model.layers[0].neurons
    neuron.w = [0.5 * w for w in neuron.w]
    assert model.parameters() == [5, 0]


def test_a_leaf_is_found_inside_any_object(node):
    class Helper:
        pass

    @dataclass(slots=True)
    class Slotted:
        w: object

    @dataclass(slots=True)
    class SlottedModel(Model):
        w: object

    model = SlottedModel(node(1))
    model.helper = Helper()
    model.helper.w, model.helper.inner = node(2), Slotted(node(3))
    model.others = [logging.getLogger("a"), threading.Lock(), pd.DataFrame({"a": ["b"]}), np, len]
    model.optimizer = SGD([model.w], 0.1)
    assert sorted(p.item() for p in model.parameters()) == [1, 2, 3]


def test_a_leaf_on_the_class_is_refused(node):
    for bases, attributes in [((), {"w": [node(1)]}), ((type("Mixin", (), {"w": node(1)}),), {})]:
        with pytest.raises(TypeError, match="__init__"):
            type("Mine", (*bases, Model), attributes)


def test_requires_grad_false_is_refused_and_true_is_harmless(backend):
    model = backend(1, [1], seed=0)
    (w, b), before = model.parameters(), model.matrices()
    optimizer = SGD([w, b], 0.1)
    w.requires_grad, b.requires_grad = False, True
    with pytest.raises(ValueError, match="leave it out of the optimizer"):
        fit(model, [1], [5], loss=mse, optimizer=optimizer, epochs=1)
    assert model.matrices() == before
    fit(model, [1], [5], loss=mse, optimizer=SGD([b], 0.1), epochs=1)
    assert model.matrices()[0][0] == before[0][0] and b != 0


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_model_that_keeps_deep_results_is_copied_whole(node, clone):
    model = Model()
    model.w = node(1)
    model.states = [model.w]
    for _ in range(3000):
        model.states.append(model.states[-1] + model.w)
    model.states.reverse()  # so that the deepest is met first
    for twin in (clone(model), clone(model), clone(clone(model))):
        twin.states[0].backward()
        assert (twin.w.grad, twin.states[1].grad, model.w.grad) == (3001, 1, 0)


def test_a_pickle_grows_with_the_graph_and_no_faster():
    def size(n):
        states = [Value(1)]
        for _ in range(n):
            states.append(tanh(states[-1]))
        return len(pickle.dumps(states))

    assert size(2000) < 12 * size(200)


def test_the_advice_to_pickle_a_model_with_an_op_of_your_own_works(backend, tmp_path):
    model = backend(2, [3, 1], cube, seed=0)
    with pytest.raises(ValueError, match=r"pickle.*def, not lambda"):
        save(model, tmp_path / "model.json")
    assert pickle.loads(pickle.dumps(model)).activation is cube
    nameless = Neuron(1, Op("twice", lambda x: 2 * x, lambda y, x: (2,)))
    assert copy.deepcopy(nameless)([3]) == nameless([3])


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


def test_advice_suits_the_case():
    x = Tensor([1, 2])
    for mask in (-np.inf, np.array([0, -np.inf])):
        with pytest.raises(ValueError, match=r"use -1e9\.$"):
            x + mask
    with pytest.raises(TypeError, match="inside a loss needs Values"):
        grad(lambda t: t.sum())(x)
    x.sum().backward()
    with pytest.raises(TypeError, match=r"If it is data.*`y = p - \.\.\.`.*`p\.data -= ") as caught:
        x -= 0.5
    assert "parameter" not in str(caught.value)
