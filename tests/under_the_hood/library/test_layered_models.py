"""Layered models compared with their mathematical definition, and their errors for bad input."""

import math
import random
import re

import numpy as np
import one_page
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import micrograd_nn as nn
from micrograd_nn import MLP, Neuron, mse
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
    assert MLP.from_matrices([([[1]], [0]), ([[1]], [0])], lambda z: max(0, z)).predict(
        [-1, 2]
    ) == [0, 2]
    with pytest.raises(TypeError, match="`if`"):
        TensorMLP(1, [2, 1], lambda z: max(0, z))([1])


def test_without_a_seed_the_weights_come_from_pythons_random(backend):
    random.seed(5)
    first, second = backend(2, [2]), backend(2, [2])
    assert first.matrices() == MLP(2, [2], seed=np.int64(5)).matrices() != second.matrices()


def test_repr_shows_sizes_activations_and_sign(backend):
    shown = repr(backend(2, [3, 1], "relu", output_activation="sigmoid"))
    assert shown.endswith("MLP(2, [3, 1], 'relu', output_activation='sigmoid', bias_sign=-1)")


@pytest.mark.parametrize(
    ("build", "error", "words"),
    [
        (lambda M: M(2, [1], "rleu"), ValueError, "heaviside, sigmoid, tanh, relu, softplus"),
        (lambda M: M(2, [1], nn.softmax), ValueError, "softplus"),
        (lambda M: M(2, 3), TypeError, "list of layer sizes"),
        (lambda M: M(2, []), ValueError, "empty"),
        (lambda M: M(2, [3, 0]), ValueError, "layer 2"),
        (lambda M: M(2.5, [3]), TypeError, "whole number"),
        (lambda M: M(2, [1], bias_sign=0), ValueError, "bias_sign"),
        (lambda M: M(10**6, [10**6]), ValueError, "limit"),
        (lambda M: M(3, [1])([1, 2]), ValueError, "3 inputs"),
        (lambda M: M(2, [1]).predict([1, 2]), ValueError, r"\[x\]"),
        (lambda M: M(2, [1]).predict([]), ValueError, "empty"),
        (lambda M: M.from_matrices([([[1, 2], [3]], [0, 0])], "relu"), ValueError, "A_1, row 1"),
        (lambda M: M.from_matrices([([[1, 2]], [0, 0])], "relu"), ValueError, "transposed"),
        (lambda M: M.from_matrices([([1, 2], [0])], "relu"), ValueError, "Each row of A_1"),
        (lambda M: M.from_matrices([([["1"]], [0])], "relu"), TypeError, "A_1, row 0"),
        (lambda M: M.from_matrices([], "relu"), ValueError, "empty"),
    ],
)
def test_a_bad_setting_is_named(backend, build, error, words):
    with pytest.raises(error, match=words):
        build(backend)


def test_a_neuron_rejects_the_wrong_number_or_kind_of_inputs():
    with pytest.raises(ValueError, match="3 inputs, but was given 2"):
        Neuron(3)([1, 2])
    with pytest.raises(TypeError):
        Neuron(2)(Tensor([1, 2]))


def test_a_model_with_an_edited_neuron_is_not_converted_as_if_it_were_uniform():
    model = MLP(2, [2, 1])
    model.layers[0].neurons[1].activation = nn.relu
    with pytest.raises(ValueError, match="Layer 1 was edited"):
        TensorMLP.from_mlp(model)


def test_assigning_to_a_fixed_setting_raises_an_error(backend):
    with pytest.raises(AttributeError, match="from_matrices"):
        backend(1, [1, 1]).activation = "relu"


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: nn.MLP(2, [1])([[1, 2], [3, 4]]), "[model(x) for x in X]"),
        (lambda: nn.tanh([1, 2]), "[tanh(z) for z in zs]"),
        (lambda: nn.MLP(2, [2, 1], lambda z: one_page.Value(z.data))([1, 2]), '"relu"'),
    ],
)
def test_the_error_for_something_that_is_not_one_number_gives_the_fix(mistake, advice):
    with pytest.raises(TypeError, match=re.escape(advice)):
        mistake()
