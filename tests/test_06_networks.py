"""Neurons, layers and multilayer perceptrons, with numbers that you can check by hand.

A neuron computes σ(Σ wᵢxᵢ − b). An MLP is described by its activation function σ and by the list
Φ = ((A₁, b₁), …), which holds the weight matrix and the bias vector of each layer.
"""

import json
import math

import pytest
from pytest import approx

from micrograd_nn import MLP, Layer, Neuron, Value, explain, load, save

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_a_neuron_subtracts_its_bias_from_the_weighted_sum():
    """Before the activation function, the neuron computes z = 2·3 + 1·4 − 7 = 3."""
    neuron = Neuron.from_weights([2, 1], 7, "tanh")
    assert neuron.pre_activation([3, 4]) == 3
    assert neuron([3, 4]) == math.tanh(3)


def test_adding_a_bias_is_the_same_as_subtracting_its_negative():
    subtracts = Neuron.from_weights([2, 1], 7, "tanh")
    adds = Neuron.from_weights([2, 1], -7, "tanh", bias_sign=+1)
    for neuron in (subtracts, adds):
        neuron.pre_activation([3, 4]).backward()
    assert subtracts([3, 4]) == adds([3, 4])
    assert (subtracts.b.grad, adds.b.grad) == (-1, 1)
    assert repr(adds) == "Neuron(2, 'tanh', bias_sign=+1)"


def test_the_cs231n_neuron_has_the_published_gradients():
    """This example comes from the course CS231n. Here z = 1, and we write k for σ′(1).

    The gradient of each weight is k times its input, and the gradient of each input is k times
    its weight.
    """
    neuron, x = Neuron.from_weights([2, -3], -3, "sigmoid", bias_sign=+1), [Value(-1), Value(-2)]
    y = neuron(x)
    y.backward()
    k = 0.19661193324148188
    assert y.data == approx(0.7310585786300049, 1e-14)
    assert [p.grad for p in neuron.parameters() + x] == approx(
        [-k, -2 * k, k, 2 * k, -3 * k], 1e-14
    )


def test_any_function_can_be_the_activation_function():
    neuron = Neuron.from_weights([3], 1, lambda z: z * z)
    y = neuron([2])
    y.backward()
    assert (y.data, neuron.w[0].grad) == (25, 2 * 5 * 2)


def test_nielsens_perceptron_is_a_nand_gate():
    assert Neuron.from_weights([-2, -2], 3, "heaviside", bias_sign=+1).predict(BITS) == [1, 1, 1, 0]


def test_a_layer_returns_a_list_even_if_it_has_only_one_neuron():
    assert [type(y) for y in Layer(2, 1)([1, 2])] == [Value]


def test_each_row_of_a_weight_matrix_belongs_to_one_neuron():
    """A network with one layer is affine: A x − b = (1·10 + 2·100 − 5, 3·10 + 4·100 − 6)."""
    model = MLP.from_matrices([([[1, 2], [3, 4]], [5, 6])], "tanh")
    assert model([10, 100]) == [205, 424]
    assert [p.data for p in model.parameters()] == [1, 2, 5, 3, 4, 6]


def test_the_last_layer_is_affine_unless_it_is_given_an_activation_function():
    """The hidden neuron outputs relu(2) = 2. The result is −3·2 − 1 = −7, or 0 after a ReLU."""
    phi = [([[1]], [0]), ([[-3]], [1])]
    assert MLP.from_matrices(phi, "relu")([2]) == -7
    assert MLP.from_matrices(phi, "relu", output_activation="relu")([2]) == 0


def test_the_same_phi_has_a_different_realization_for_each_activation_function():
    phi = [([[1]], [0]), ([[10]], [0])]
    outputs = [MLP.from_matrices(phi, sigma)([2]) for sigma in ("heaviside", "relu", "tanh")]
    assert outputs == [10, 20, 10 * math.tanh(2)]


def test_goodfellows_two_relu_neurons_compute_xor():
    """With s = x₀ + x₁, the output relu(s) − 2·relu(s − 1) is 0, 1, 0 for s = 0, 1, 2."""
    phi = [([[1, 1], [1, 1]], [0, 1]), ([[1, -2]], [0])]
    assert MLP.from_matrices(phi, "relu").predict(BITS) == [0, 1, 1, 0]


def test_a_transposed_matrix_raises_an_error():
    """A matrix is transposed if its rows and columns are swapped, as in the second layer here."""
    with pytest.raises(ValueError, match=r"A_2 has 1 columns, but layer 1 has 3 .* transposed"):
        MLP.from_matrices([([[1], [2], [3]], [0, 0, 0]), ([[1], [2], [3]], [0])], "relu")


def test_weights_start_small_and_random_and_biases_start_at_zero():
    """With n inputs, the weights lie between −√(6/n) and √(6/n). For n = 24, that limit is ½."""
    ((A, b),) = MLP(24, [50], seed=0).matrices()
    weights = [w for row in A for w in row]
    assert -0.5 <= min(weights) < -0.49 and 0.49 < max(weights) <= 0.5
    assert b == [0] * 50


def test_parameters_are_named_after_their_position_in_phi():
    assert "y = A2[0][0]*v1 - b2[0]" in str(explain(MLP(1, [1, 1])([1])))


def test_a_saved_model_contains_phi_the_activation_function_and_the_bias_sign(tmp_path):
    save(MLP.from_matrices([([[1, 2]], [3])], "relu"), tmp_path / "model.json")
    document = json.loads((tmp_path / "model.json").read_text())
    assert document["phi"] == [{"A": [[1, 2]], "b": [3]}]
    assert (document["activation"], document["bias_sign"]) == ("relu", -1)
    assert load(tmp_path / "model.json")([10, 100]) == 10 + 200 - 3
