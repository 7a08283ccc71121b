"""A model's parameters are found wherever they are stored, or else an error is raised."""

import logging
import threading
from collections import deque
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from small_fit import train

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Layer, Model, Neuron, Value
from micrograd_nn.tensor import Tensor, TensorModel, concatenate


@pytest.mark.parametrize(
    "compute", [lambda m, w: 0.1 * w, lambda m, w: [-m.b], lambda m, w: -w * 2]
)
def test_a_weight_computed_in_init_is_rejected_before_any_loop(node, compute):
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


def test_a_model_may_keep_a_trial_output_of_a_neuron_or_of_an_embedding():
    class Keeps(Model):
        def __init__(self):
            self.neuron, self.table = Neuron(1, "identity"), Tensor([1, 2])
            self.outputs = [self.neuron([3]), self.table[[0]], self.neuron([Value(1)]).tanh()]

    assert len(Keeps().parameters()) == 3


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
    model.module = ModuleType("elsewhere")
    model.module.w = Helper.w = node(4)  # modules and classes are not part of a model
    model.kind = Helper
    assert sorted(p.item() for p in model.parameters()) == [1, 2, 3]
    with pytest.raises(TypeError, match=r"p\.data"):
        model.helper.w -= 1


def test_a_leaf_on_the_class_is_rejected(node):
    mixin = type("Mixin", (), {"w": node(1)})
    for bases, attributes in [((), {"w": [node(1)]}), ((), {"w": -node(1)}), ((mixin,), {})]:
        with pytest.raises(TypeError, match="__init__"):
            type("Mine", (*bases, Model), attributes)


def test_parameters_are_found_in_any_container_through_cycles_and_at_any_depth():
    leaves = [Value(i) for i in range(6)]
    model, inner = Model(), Model()
    inner.parent, inner.w = model, leaves[0]
    model.parts = [inner, deque([leaves[1]]), {leaves[2]}, np.array([leaves[3]]), np.ones(3), "ab"]
    model.frozen, model.deep = frozenset([leaves[4]]), leaves[5]
    for _ in range(2000):
        model.deep = [model.deep, model.deep]  # 2²⁰⁰⁰ paths, each container visited once
    assert list(map(id, model.parameters())) == list(map(id, leaves))


def test_an_inner_models_own_list_of_parameters_is_respected():
    class Frozen(MLP):
        def parameters(self):
            return []

    model = Model()
    model.frozen, model.gain = Frozen(2, [1]), Value(1)
    assert model.parameters() == [1]


def test_a_parameter_added_by_a_subclass_of_neuron_is_found():
    class Leaky(Neuron):
        def __init__(self):
            super().__init__(2, "identity")
            self.leak = Value(0.25)

        def forward(self, x):
            z = super().forward(x)
            return nn.maximum(z, self.leak * z)

    layer = Layer(2, 1)
    layer.neurons[0] = Leaky()
    assert layer.parameters()[-1] is layer.neurons[0].leak


def test_the_error_for_a_plain_number_as_a_parameter_gives_the_fix(backend):
    with pytest.raises((TypeError, AttributeError), match=r"\.data"):
        backend(2, [1]).layers[0].b = np.ones(1)
    for name, numbers in [("w", [1, 1]), ("w", [Value(1), 1.0]), ("b", 0.5)]:
        neuron = Neuron(2)
        setattr(neuron, name, numbers)
        with pytest.raises(TypeError, match=r"\.data"):
            neuron([2, 3])
    neuron.w, neuron.b = [Value(1), Value(1)], Value(0)
    assert neuron.pre_activation([2, 3]) == 5


@pytest.mark.parametrize(("base", "leaf"), [(Model, Value), (TensorModel, Tensor)])
def test_a_weight_computed_outside_forward_is_rejected_but_a_kept_result_is_not(base, leaf):
    class Mine(base):
        def forward(self, x):
            self.last = self.w * (x[0] if base is Model else x[:, 0]) + self.b
            return self.last

    model = Mine()
    model.w, model.b = 0.1 * leaf(1), leaf(0)
    with pytest.raises(ValueError, match="outside `forward`"):
        train(model)
    model.w = leaf(0.1)
    assert train(model)[0] > train(model)[-1]


def test_parameters_in_an_activation_or_a_helper_without_the_base_are_found():
    class Scale:
        def __init__(self):
            self.gain = Value(2)

        def __call__(self, z):
            return self.gain * z

    scale, neuron = Scale(), Neuron(1)
    neuron.extra = SimpleNamespace(gain=scale.gain)
    for model in (Neuron(1, scale), Layer(1, 2, scale), MLP(1, [2, 1], scale), neuron):
        assert scale.gain in set(model.parameters())


def test_parameters_are_found_in_several_tables_of_values():
    model = Model()
    model.tables = [np.array([[Value(k), Value(k)], [Value(k), Value(k)]]) for k in range(5)]
    assert model.parameters() == [k for k in range(5) for _ in range(4)]


def test_an_argument_of_init_may_have_any_name():
    class Wrap(Model):
        def __init__(self, model, settings, options):
            self.model = model

    assert len(Wrap(model=MLP(2, [1]), settings=0, options=0).parameters()) == 3


def test_a_result_of_plain_arrays_is_a_constant_and_a_frozen_dataclass_trains():
    @dataclass(frozen=True)
    class Coded(TensorModel):
        w: Tensor

        def __post_init__(self):
            object.__setattr__(self, "code", concatenate([np.ones(1), np.zeros(1)]))

        def forward(self, x):
            return x @ self.code * self.w

    model = Coded(Tensor(0))
    assert train(model, pd.DataFrame({"a": [1], "b": [5]}), [2], epochs=1) == [4]
    assert model.w.data == 0.05 * 4 and model.fitted_columns == ["a", "b"]
