"""Backpropagation in matrix form: four equations give the same gradients as the autograd engine.

docs/mathematics.md derives the equations from the chain rule, with the same symbols.
"""

import numpy as np
from pytest import approx

from micrograd_nn import MLP, cross_entropy
from micrograd_nn.tensor import TensorMLP


def backpropagate(phi, example, label):
    """Return the gradients (∂loss/∂A_l, ∂loss/∂b_l) of each layer, for tanh and cross-entropy."""
    L = len(phi)
    A, b, z, x = {}, {}, {}, {0: example}  # dictionaries, so that the layers can start at 1
    for l in range(1, L + 1):
        A[l], b[l] = phi[l - 1]
        z[l] = A[l] @ x[l - 1] - b[l]
        x[l] = np.tanh(z[l]) if l < L else z[l]

    p = np.exp(x[L]) / np.exp(x[L]).sum()  # softmax
    one_hot = np.eye(len(p))[label]
    delta = {L: p - one_hot}  # equation 1
    for l in range(L - 1, 0, -1):
        delta[l] = (1 - np.tanh(z[l]) ** 2) * (A[l + 1].T @ delta[l + 1])  # equation 2

    grad_b = {l: -delta[l] for l in delta}  # equation 3
    grad_A = {l: np.outer(delta[l], x[l - 1]) for l in delta}  # equation 4
    return [(grad_A[l], grad_b[l]) for l in range(1, L + 1)]


# A network with 2 inputs and layers of 5, 4 and 3 neurons, and one example of class 1.
rng = np.random.default_rng(0)
PHI = [(rng.normal(size=(n, m)), rng.normal(size=n)) for m, n in [(2, 5), (5, 4), (4, 3)]]
EXAMPLE, LABEL = rng.normal(size=2), 1


def test_the_four_equations_give_the_same_gradients_as_values():
    """Each neuron holds one row of A_l and one entry of b_l."""
    model = MLP.from_matrices(PHI, "tanh")
    cross_entropy([model(EXAMPLE)], [LABEL]).backward()
    for layer, (grad_A, grad_b) in zip(model.layers, backpropagate(PHI, EXAMPLE, LABEL)):
        assert grad_A == approx(np.array([[w.grad for w in neuron.w] for neuron in layer.neurons]))
        assert grad_b == approx([neuron.b.grad for neuron in layer.neurons])


def test_the_four_equations_give_the_same_gradients_as_tensors():
    model = TensorMLP.from_matrices(PHI, "tanh")
    cross_entropy(model([EXAMPLE]), [LABEL]).backward()
    for layer, (grad_A, grad_b) in zip(model.layers, backpropagate(PHI, EXAMPLE, LABEL)):
        assert grad_A == approx(layer.A.grad)
        assert grad_b == approx(layer.b.grad)
