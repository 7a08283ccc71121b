"""Custom models and subclasses: what supports them, and the errors from what does not."""

import copy
import pickle
import random

import numpy as np
import pytest
from pytest import approx
from small_fit import X, Y, train

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Layer, Model, Network, Neuron, Value, gradcheck, mse, save
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, TensorModel, concatenate, verify


class Spelt(Model):
    def __init__(self, rng):
        self.hidden, self.out = Layer(2, 3, seed=rng), Layer(3, 1, "identity", seed=rng)

    def forward(self, x):
        return self.out(self.hidden(x))


class SpeltOnTensors(TensorModel):
    def __init__(self, rng):
        self.hidden, self.out = TensorLayer(2, 3, seed=rng), TensorLayer(3, 1, "identity", seed=rng)

    def __call__(self, x):
        return self.out(self.hidden(x))


@pytest.mark.parametrize("kind", [Spelt, SpeltOnTensors])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_hand_written_mlp_trains_like_the_built_in_one_and_can_be_copied(kind, clone):
    original, mlp = kind(random.Random(3)), MLP(2, [3, 1], seed=3)
    model, before = clone(original), np.ravel(original.predict(X))
    assert train(model, batch_size=2, seed=0) == approx(train(mlp, batch_size=2, seed=0), 1e-12)
    assert np.ravel(model.predict(X)) == approx(mlp.predict(X), 1e-12)
    assert np.array_equal(np.ravel(original.predict(X)), before)
    gradcheck(lambda _: model([1, 2]), model.parameters())


@pytest.mark.parametrize("method", ["forward", "__call__"])
def test_fit_and_predict_run_the_same_function_whichever_method_is_overridden(backend, method):
    def shifted(self, x):
        return getattr(backend, method)(self, x) + 100

    model = type("Shifted", (backend,), {method: shifted})(2, [1], init=lambda rng, nin: 0)
    assert list(model.predict(X)) == [100] * 5
    assert train(model, y=[0] * 5, epochs=1) == [100**2]


def test_a_subclass_may_take_other_inputs_than_its_first_layer():
    class WithProduct(MLP):
        def forward(self, x):
            return super().forward([*x, x[0] * x[1]])

    assert WithProduct.from_matrices([([[0, 0, 1]], [0])], "relu").predict([[3, 4]]) == [12]


def subclasses(backend):
    class Skip(backend):
        def forward(self, x):
            return 2 * super().forward(x)

    class Extra(backend):
        def __init__(self, *sizes):
            super().__init__(*sizes)
            self.gain = Value(1) if backend is MLP else Tensor(1)

    class Doubled(backend.layer_type):
        def __call__(self, x):
            return super().__call__(super().__call__(x))

    with_own_layer, with_a_layer_twice = backend(2, [2, 1]), backend(2, [2, 2, 1])
    patched, tied = backend(2, [1]), backend(2, [2, 2])
    patched.forward = lambda x: 0
    first, second = (getattr(layer, "neurons", [layer])[0] for layer in tied.layers)
    second.b = first.b
    with_own_layer.layers[0] = Doubled(2, 2)
    with_a_layer_twice.layers[1] = with_a_layer_twice.layers[0]
    return [
        Skip(2, [1]),
        Extra(2, [1]),
        with_own_layer,
        with_a_layer_twice,
        patched,
        tied,
        Spelt(0),
    ]


def test_functions_that_read_only_weights_reject_a_customized_model(backend, tmp_path):
    for model in subclasses(backend):
        attempts = [save, lambda m, _: TensorMLP.from_mlp(m), lambda m, _: verify(m, X, Y, mse)]
        attempts += [lambda m, _: Network.from_mlp(m)] * (
            getattr(model, "sizes", 0) != [2, 2, 2, 1]
        )
        attempts += [lambda m, _: m.to_mlp()] * isinstance(model, TensorMLP)
        for attempt in attempts:
            with pytest.raises((TypeError, ValueError), match="pickle"):
                attempt(model, tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_a_layer_used_twice_stays_shared_in_a_network():
    model = MLP(2, [2, 2, 1])
    model.layers[1] = model.layers[0]
    assert Network.from_mlp(model).parameters() == [p.data for p in model.parameters()]


def test_a_subclass_that_only_sets_the_arguments_is_saved_and_converted(backend, tmp_path):
    class Small(backend):
        def __init__(self):
            super().__init__(2, [2, 1], "relu")
            self.note = "mine"

    model = Small()
    save(model, tmp_path / "model.json")
    assert nn.load(tmp_path / "model.json").matrices() == model.matrices()
    assert verify(model, X, Y, mse).largest < 1e-12


def test_a_network_with_code_of_your_own_is_not_saved(tmp_path):
    class Twice(Neuron):
        def pre_activation(self, x):
            return 2 * super().pre_activation(x)

    own_run = type("Mine", (Network,), {"run": print})
    for kind, neuron in [(Network, Twice(1)), (own_run, Neuron(1))]:
        with pytest.raises(ValueError, match="pickle"):
            save(kind(["x"], {"h": (neuron, ["x"])}, ["h"]), tmp_path / "model.json")


@pytest.mark.parametrize("relu", ["relu", nn.relu])
def test_a_layers_settings_can_be_changed_on_both_backends(backend, relu):
    model = backend.from_matrices([([[1], [2]], [1, 3]), ([[1, 10]], [0])], "tanh")
    model.layers[0].activation, model.layers[0].bias_sign = relu, +1
    assert list(model.predict([-5, 5])) == [0, 6 + 10 * 13]


def test_the_error_for_a_wrong_base_class_names_the_right_one():
    class NoBase:
        def parameters(self):
            return [Value(0)]

    with pytest.raises(TypeError, match="subclass Model"):
        train(NoBase())
    for base, right, wrong in [(Model, Value, Tensor), (TensorModel, Tensor, Value)]:
        model = type("Mine", (base,), {"forward": lambda self, x: self.w})()
        model.w = wrong(0)
        with pytest.raises(TypeError, match="TensorModel"):
            train(model)
        model.other = right(0)
        with pytest.raises(TypeError, match="TensorModel"):
            model.predict(X)


@pytest.mark.parametrize(("base", "leaf"), [(Model, Value), (TensorModel, Tensor)])
@pytest.mark.parametrize("shape", [(1, 1), (1, 1, 1)])
@pytest.mark.parametrize("size", [None, 1])
def test_a_forward_and_a_loss_that_edit_their_arguments_do_not_edit_the_data(
    base, leaf, shape, size
):
    class Careless(base):
        def forward(self, x):
            while np.ndim(x) > 1:
                x = x[0]
            x[0] *= 2
            return self.w * x[0]

    def loss(outputs, targets):
        targets[0] -= 1
        return (sum(outputs) if base is Model else outputs) - targets[0]

    model, data, y = Careless(), np.ones(shape), np.zeros(1)
    model.w = leaf(1)
    losses = train(model, data, y, loss=loss, optimizer=SGD([model.w], 0), batch_size=size)
    assert losses == [3, 3, 3] and (data, y) == (1, 0)


def test_predict_gives_a_tensor_model_all_rows_at_once_and_passes_on_several_heads():
    class Centre(TensorModel):
        def forward(self, x):
            return Tensor(x) - x.mean(0), concatenate([x, x], axis=1)

    centred, doubled = Centre().predict(np.c_[:40_001])
    assert centred[0] == -20_000 and doubled.shape == (40_001, 2)


def test_forward_must_be_defined_and_may_take_more_arguments():
    for base in (Model, TensorModel):
        model = type("Mine", (base,), {"forward": lambda self, x, mask, *, k=1: (mask, k)})()
        assert model([1], 2, k=3) == (2, 3)
        with pytest.raises(NotImplementedError, match="forward"):
            base()([1])


def test_an_embedding_is_indexed_by_the_floats_that_fit_passes():
    table = Tensor([[1, 2], [3, 4]])
    table[np.array([[1.0, 1.0, 0.0]])].sum().backward()
    assert table.grad.tolist() == [[1, 1], [2, 2]]
    with pytest.raises(IndexError, match="whole number"):
        table[np.array([0.5])]


@pytest.mark.parametrize("pack", [lambda a, b: (a, b), lambda a, b: {0: a, 1: b}])
def test_two_heads_reach_the_loss_as_they_are_even_in_a_batch_of_one_row(pack):
    model = type("Two", (TensorModel,), {"forward": lambda m, x: pack(m.a(x), m.b(x))})()
    model.a, model.b, twin = (TensorMLP(2, [1], seed=0) for _ in range(3))
    settings = {"batch_size": 4, "seed": 0}
    losses = train(model, loss=lambda out, t: mse(out[0], t) + mse(out[1], t), **settings)
    assert losses == approx([2 * loss for loss in train(twin, **settings)])
    assert model.predict(X)[1] == approx(twin.predict(X))


def test_an_inner_model_may_be_given_several_tensors():
    model = type("Sum", (TensorModel,), {"forward": lambda self, x: x[0] + x[1]})()
    assert model([Tensor(1), Tensor(2)]) == 3


@pytest.mark.parametrize("cut", [lambda y: y.data, lambda y: y.detach()])
def test_a_forward_that_cuts_the_graph_is_rejected(backend, cut):
    model = type("Cut", (backend,), {"forward": lambda m, x: cut(backend.forward(m, x))})(2, [1])
    with pytest.raises(ValueError, match=r"\.detach\(\)"):
        train(model)


def test_an_activation_that_compares_rows_sees_all_of_them_in_predict():
    model, rows = TensorMLP(1, [40, 1], lambda z: z - z.mean(0)), np.arange(600.0)[:, None]
    assert np.array_equal(model.predict(rows), model(rows).data)


def test_a_subclass_is_custom_only_if_it_overrides_a_method_that_computes(tmp_path):
    save(type("Mine", (MLP,), {"run": print})(1, [1]), tmp_path / "model.json")
    with pytest.raises(ValueError, match="pickle"):
        save(type("Mine", (MLP,), {"predict": print})(1, [1]), tmp_path / "model.json")
