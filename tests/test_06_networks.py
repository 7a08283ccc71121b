"""A neuron is σ(Σ wᵢxᵢ − b). A layered network is Φ = ((A₁, b₁), …), realized with some σ."""

import json
import math

import pytest
from pytest import approx

from micrograd_nn import MLP, Layer, Neuron, Value, explain, load, save

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_a_neuron_subtracts_its_bias_from_the_weighted_sum():
    """z = 2·3 + 1·4 − 7."""
    neuron = Neuron.from_weights([2, 1], 7, "tanh")
    assert neuron.pre_activation([3, 4]) == 3
    assert neuron([3, 4]) == math.tanh(3)


def test_adding_the_bias_is_the_same_model_with_b_negated():
    subtracts = Neuron.from_weights([2, 1], 7, "tanh")
    adds = Neuron.from_weights([2, 1], -7, "tanh", bias_sign=+1)
    for neuron in (subtracts, adds):
        neuron.pre_activation([3, 4]).backward()
    assert subtracts([3, 4]) == adds([3, 4])
    assert (subtracts.b.grad, adds.b.grad) == (-1, 1)
    assert repr(adds) == "Neuron(2, 'tanh', bias_sign=+1)"


def test_the_cs231n_neuron_has_the_published_gradients():
    """z = 1, and with k = σ′(1) each weight gets k times its input, and each input k·weight."""
    neuron, x = Neuron.from_weights([2, -3], -3, "sigmoid", bias_sign=+1), [Value(-1), Value(-2)]
    y = neuron(x)
    y.backward()
    k = 0.19661193324148188
    assert y.data == approx(0.7310585786300049, 1e-14)
    assert [p.grad for p in neuron.parameters() + x] == approx(
        [-k, -2 * k, k, 2 * k, -3 * k], 1e-14
    )


def test_an_activation_can_be_any_function():
    neuron = Neuron.from_weights([3], 1, lambda z: z * z)
    y = neuron([2])
    y.backward()
    assert (y.data, neuron.w[0].grad) == (25, 2 * 5 * 2)


def test_nielsens_heaviside_neuron_is_a_nand_gate():
    assert Neuron.from_weights([-2, -2], 3, "heaviside", bias_sign=+1).predict(BITS) == [1, 1, 1, 0]


def test_a_layer_returns_a_list_even_of_one():
    assert [type(y) for y in Layer(2, 1)([1, 2])] == [Value]


def test_each_row_of_a_matrix_is_one_neuron():
    """With one layer the map is affine: A x − b = (1·10 + 2·100 − 5, 3·10 + 4·100 − 6)."""
    model = MLP.from_matrices([([[1, 2], [3, 4]], [5, 6])], "tanh")
    assert model([10, 100]) == [205, 424]
    assert [p.data for p in model.parameters()] == [1, 2, 5, 3, 4, 6]


def test_the_last_layer_is_affine_unless_it_is_given_an_activation():
    """x₁ = relu(2) = 2, and x₂ = −3·2 − 1 = −7, which a ReLU would have cut to 0."""
    phi = [([[1]], [0]), ([[-3]], [1])]
    assert MLP.from_matrices(phi, "relu")([2]) == -7
    assert MLP.from_matrices(phi, "relu", output_activation="relu")([2]) == 0


def test_one_phi_has_a_realization_for_each_activation():
    phi = [([[1]], [0]), ([[10]], [0])]
    outputs = [MLP.from_matrices(phi, sigma)([2]) for sigma in ("heaviside", "relu", "tanh")]
    assert outputs == [10, 20, 10 * math.tanh(2)]


def test_goodfellows_two_relu_neurons_compute_xor():
    """With s = x₀ + x₁, the output relu(s) − 2·relu(s − 1) is 0, 1, 0 for s = 0, 1, 2."""
    phi = [([[1, 1], [1, 1]], [0, 1]), ([[1, -2]], [0])]
    assert MLP.from_matrices(phi, "relu").predict(BITS) == [0, 1, 1, 0]


def test_a_transposed_matrix_is_pointed_out():
    with pytest.raises(ValueError, match=r"A_2 has 1 columns, but layer 1 has 3 .* transposed"):
        MLP.from_matrices([([[1], [2], [3]], [0, 0, 0]), ([[1], [2], [3]], [0])], "relu")


def test_weights_start_within_the_root_of_six_over_nin_and_biases_at_zero():
    """For 24 inputs the limit is √(6/24) = ½."""
    ((A, b),) = MLP(24, [50], seed=0).matrices()
    weights = [w for row in A for w in row]
    assert -0.5 <= min(weights) < -0.49 and 0.49 < max(weights) <= 0.5
    assert b == [0] * 50


def test_parameters_go_by_their_place_in_phi():
    assert "y = A2[0][0]*v1 - b2[0]" in str(explain(MLP(1, [1, 1])([1])))


def test_a_saved_model_is_phi_with_its_activations_and_bias_sign(tmp_path):
    save(MLP.from_matrices([([[1, 2]], [3])], "relu"), tmp_path / "model.json")
    document = json.loads((tmp_path / "model.json").read_text())
    assert document["phi"] == [{"A": [[1, 2]], "b": [3]}]
    assert (document["activation"], document["bias_sign"]) == ("relu", -1)
    assert load(tmp_path / "model.json")([10, 100]) == 10 + 200 - 3
