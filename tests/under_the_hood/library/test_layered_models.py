"""Layered models compared with their mathematical definition, and their errors for bad input."""

import math
import random

import numpy as np
import one_page
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import micrograd_nn as nn
from micrograd_nn import MLP, Neuron, Value, mse
from micrograd_nn.tensor import Tensor, TensorMLP, verify

SIGMAS = {
    "heaviside": lambda z: 1 if z > 0 else 0,
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "relu": lambda z: max(0, z),
    "softplus": lambda z: math.log(1 + math.exp(z)),
    "tanh": lambda z: (math.exp(z) - math.exp(-z)) / (math.exp(z) + math.exp(-z)),
}


cases = given(
    st.lists(st.integers(1, 4), min_size=2, max_size=5),
    st.sampled_from(list(SIGMAS)),
    st.sampled_from([-1, 1]),
    st.integers(0, 1000).map(np.random.default_rng),
)


def random_phi(N, rng):
    return [(rng.normal(size=(N[l], N[l - 1])), rng.normal(size=N[l])) for l in range(1, len(N))]


@cases
def test_the_realization_is_the_definition(N, sigma, sign, rng):
    phi, x0 = random_phi(N, rng), rng.normal(size=N[0])
    x = x0
    for A, b in phi[:-1]:
        x = np.array([SIGMAS[sigma](z) for z in A @ x + sign * b])
    x = phi[-1][0] @ x + sign * phi[-1][1]
    for backend in (MLP, TensorMLP):
        model = backend.from_matrices(phi, sigma, bias_sign=sign)
        assert np.ravel(model.predict([x0])) == approx(x, abs=1e-12)
        assert model.matrices() == [(A.tolist(), b.tolist()) for A, b in phi]
    assert np.ravel(model(x0).data) == approx(x, abs=1e-12)


@settings(max_examples=30)
@cases
def test_the_backends_match_for_every_loss(N, sigma, sign, rng):
    phi, X = random_phi(N, rng), rng.normal(size=(3, N[0]))
    bits = rng.integers(2, size=(3, N[-1]))
    tasks = [(mse, bits), (nn.hinge, 2 * bits - 1), (nn.bce_with_logits, bits), (nn.bce, bits)]
    tasks += [(nn.cross_entropy, rng.integers(N[-1], size=3))] * (N[-1] > 1)
    for loss, y in tasks:
        last = "sigmoid" if loss is nn.bce else "identity"
        model = MLP.from_matrices(phi, sigma, output_activation=last, bias_sign=sign)
        assert verify(model, X, y, loss).largest <= 1e-12
        assert model.matrices() == TensorMLP.from_mlp(model).to_mlp().matrices()
        assert not any(p.grad for p in model.parameters())


def test_mazurs_network_on_tensors_one_example_at_a_time(project):
    model = TensorMLP.from_mlp(
        nn.load(project / "tests/under_the_hood/library/models/format_1_layered.json")
    )
    mse(model([0.05, 0.1]), [0.01, 0.99]).backward()
    grads = [A.grad[0, 0] for A in model.parameters()[::2]]
    assert grads == approx([0.0004385677344743467, 0.08216704056423077], 1e-12)


def test_a_layer_of_one_neuron_may_stand_anywhere(backend):
    assert np.shape(backend(3, [4, 1, 2]).predict([[1, 2, 3]])) == (1, 2)
    assert np.shape(backend(1, [1, 1]).predict([[1], [2]])) == (2,)


def test_an_activation_may_return_a_plain_number():
    neuron = Neuron.from_weights([1], 0, lambda z: max(0, z))
    assert [neuron([x]).data for x in (-1, 2)] == [0, 2]
    with pytest.raises(TypeError, match="`if`"):
        TensorMLP(1, [2, 1], lambda z: max(0, z))([1])


def test_without_a_seed_the_weights_come_from_pythons_random(backend):
    random.seed(5)
    backend.from_matrices([([[1]], [0])], "relu"), Neuron.from_weights([1], 0, "relu")  # no draws
    first, second = backend(2, [2]), backend(2, [2])
    assert first.matrices() == MLP(2, [2], seed=np.int64(5)).matrices() != second.matrices()


def test_one_generator_draws_all_weights_in_order_with_each_layers_number_of_inputs(backend):
    rng = random.Random(0)
    drawn = [rng.random() + nin for nin in [2] * 6 + [3] * 3]
    options = {"init": lambda rng, nin: rng.random() + nin, "seed": 0}
    (A1, _), (A2, _) = backend(2, [3, 1], **options).matrices()
    assert [*np.ravel(A1), *np.ravel(A2)] == drawn
    assert backend.layer_type(2, 3, **options).matrices() == (A1, [0, 0, 0])
    assert Neuron(2, **options).parameters() == [*drawn[:2], 0]


def test_repr_shows_sizes_activations_and_sign(backend):
    shown = repr(backend(2, [3, 1], abs, output_activation="sigmoid", bias_sign=+1))
    assert (
        shown == backend.__name__ + "(2, [3, 1], 'abs', output_activation='sigmoid', bias_sign=+1)"
    )
    assert repr(backend(2, [1])).endswith("MLP(2, [1], 'tanh', bias_sign=-1)")
    assert repr(backend.layer_type(2, 3)).endswith("Layer(2, 3, 'tanh', bias_sign=-1)")
    assert repr(Neuron(2)) == "Neuron(2, 'tanh', bias_sign=-1)"


def test_from_matrices_uses_a_value_as_it_is_and_labels_the_other_weights():
    w, b = Value(2, "mine"), Value(5)
    parameters = MLP.from_matrices([([[1, 1], [1, w]], [0, b])], "relu").parameters()
    assert parameters[4] is w and parameters[5] is b
    labels = ["A1[0][0]", "A1[0][1]", "b1[0]", "A1[1][0]", "mine", "b1[1]"]
    assert [p.label for p in parameters] == labels


def test_the_limit_on_parameters_counts_every_weight_and_bias(backend):
    limit = "2,000,000" if backend is MLP else "20,000,000"
    with pytest.raises(ValueError, match=f"25,010,001 parameters.* {limit}") as caught:
        backend(5000, [5000, 1])
    assert ("TensorMLP" in str(caught.value)) == (backend is MLP)
    small = type("Small", (backend,), {"max_parameters": 13})
    model = small(2, [3, 1])  # 9 + 4 parameters
    assert (model.nin, model.sizes, model.nout) == (2, [2, 3, 1], 1)
    with pytest.raises(ValueError, match="14 parameters"):
        small(6, [2])


@pytest.mark.parametrize(
    ("build", "error", "words"),
    [
        (lambda M: M(2, [1], "rleu"), ValueError, "heaviside, sigmoid, tanh, relu, softplus"),
        (lambda M: M(2, [1], nn.softmax), ValueError, "softplus"),
        (lambda M: M(2, [1], output_activation="softmax"), ValueError, "cross_entropy"),
        (lambda M: M(2, 3), TypeError, "list of layer sizes"),
        (lambda M: M(2, []), ValueError, "empty"),
        (lambda M: M(2, [3, 0]), ValueError, "layer 2"),
        (lambda M: M(2.5, [3]), TypeError, "whole number"),
        (lambda M: M(2, [1], bias_sign=0), ValueError, "bias_sign"),
        (lambda M: M(2, [1], bias_sign=True), ValueError, "bias_sign"),
        (lambda M: M(2, [True]), TypeError, "layer 1"),
        (lambda M: M(0, [1]), ValueError, "inputs"),
        (lambda M: M(2, [1], None), TypeError, "activation"),
        (lambda M: M(2, [1], seed=0.5), TypeError, "integer"),
        (lambda M: M.layer_type(2, 0), ValueError, "at least 1"),
        (lambda M: setattr(M.layer_type(1, 1), "bias_sign", 2), ValueError, "bias_sign"),
        (lambda M: setattr(M(1, [1]), "activation", "relu"), AttributeError, "from_matrices"),
        (lambda M: setattr(M(1, [1]), "output_activation", abs), AttributeError, "from_matrices"),
        (lambda M: setattr(M(1, [1]), "bias_sign", 1), AttributeError, "from_matrices"),
        (lambda M: M(1, [1])([1, 2]), ValueError, "1 input"),
        (lambda M: M(3, [1])([1, 2]), ValueError, "3 inputs"),
        (lambda M: M(2, [1]).predict([1, 2]), ValueError, r"\[x\]"),
        (lambda M: M(2, [1]).predict([]), ValueError, "empty"),
        (lambda M: M.from_matrices([([[1, 2], [3]], [0, 0])], "relu"), ValueError, "A_1, row 1"),
        (lambda M: M.from_matrices([([[1, 2]], [0, 0])], "relu"), ValueError, "transposed"),
        (lambda M: M.from_matrices([([1, 2], [0])], "relu"), ValueError, "row of A_1"),
        (lambda M: M.from_matrices([([[[1]]], [0])], "relu"), ValueError, "row of A_1"),
        (lambda M: M.from_matrices([([[1]],)], "relu"), ValueError, "pair"),
        (lambda M: M.from_matrices([([[1]], [[0]])], "relu"), ValueError, "b_1"),
        (lambda M: M.from_matrices([([[1]], 0)], "relu"), ValueError, "pair"),
        (lambda M: M.from_matrices([([[1]], [0], [0])], "relu"), ValueError, "pair"),
        (lambda M: M.from_matrices([([[1], [2]], [0])], "relu"), ValueError, "2 rows"),
        (lambda M: M.from_matrices([([[1, 2]], [0])] * 2, "relu"), ValueError, "2 columns"),
        (lambda M: M.from_matrices([([["1"]], [0])], "relu"), TypeError, "A_1, row 0"),
        (lambda M: M.from_matrices([], "relu"), ValueError, "empty"),
    ],
)
def test_a_bad_setting_is_named(backend, build, error, words):
    with pytest.raises(error, match=words):
        build(backend)


@pytest.mark.parametrize(
    ("attempt", "error", "words"),
    [
        (lambda: Neuron(3)([1, 2]), ValueError, "3 inputs.* 2"),
        (lambda: Neuron(2)(Tensor([1, 2])), TypeError, "Tensor"),
        (lambda: Neuron(0), ValueError, "at least 1"),
        (lambda: Neuron(1, bias_sign=0), ValueError, "bias_sign"),
        (lambda: nn.dot([1, 2], [3]), ValueError, "2 and 1"),
        (lambda: nn.dot([1], [2, 3]), ValueError, "1 and 2"),
        (lambda: setattr(nn.Layer(1, 1), "A", [[1]]), AttributeError, r"\.data"),
        (lambda: MLP(2, [1])([[1, 2], [3, 4]]), TypeError, r"model\(x\) for x in X"),
        (lambda: MLP(1, [1, 1], lambda z: one_page.Value(z.data))([1]), TypeError, '"relu"'),
    ],
)
def test_a_mistake_with_the_scalar_backends_parts_is_named(attempt, error, words):
    with pytest.raises(error, match=words):
        attempt()


def test_dot_gives_a_float_for_numbers_and_a_tensor_for_a_tensor():
    assert repr(nn.dot([1, 2], [3, 4])) == "11.0"
    A, x = [[1, 2], [3, 4]], [1, 10]
    assert nn.dot(Tensor(A), x).data.tolist() == nn.dot(A, Tensor(x)).data.tolist() == [21, 43]


@pytest.mark.parametrize("l", [1, 2])
@pytest.mark.parametrize(("name", "value"), [("activation", nn.relu), ("bias_sign", +1)])
def test_a_model_with_an_edited_neuron_is_not_converted_as_if_it_were_uniform(l, name, value):
    model = MLP(2, [2, 2])
    setattr(model.layers[l - 1].neurons[1], name, value)
    with pytest.raises(ValueError, match=f"Layer {l}"):
        TensorMLP.from_mlp(model)
