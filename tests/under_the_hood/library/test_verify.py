"""`verify`, and the match between the backends."""

import re

import pytest

import micrograd_nn as nn
from micrograd_nn import MLP, fit, mse
from micrograd_nn.graph import history
from micrograd_nn.tensor import Tensor, TensorMLP, shapes, verify


@pytest.mark.parametrize("error", [2e-11, -2e-11])
@pytest.mark.parametrize("name", ["outputs", "loss", *(f"{p}{l}" for l in "123" for p in "Ab")])
def test_a_small_error_in_any_quantity_is_reported_under_its_name(name, error, monkeypatch):
    def backward(loss, right=Tensor.backward):
        right(loss)
        for node in history(loss):
            if node.label == name:
                (node.grad if node.is_parameter else node.data).flat[-1] += error

    def labelled_mse(outputs, y):
        loss = mse(outputs, y)
        if isinstance(loss, Tensor):
            outputs.label, loss.label = "outputs", "loss"
        return loss

    monkeypatch.setattr(Tensor, "backward", backward)
    entry = {"o": "[1, 1]", "l": "[0]", "A": "[1, 1]", "b": "[1]"}[name[0]]
    quantity = f"layer {name[1]}, {name[0]}.grad" if name[0] in "Ab" else name
    with pytest.raises(AssertionError, match=re.escape(f"{quantity}, entry {entry}")):
        verify(MLP(2, [2, 2, 2], seed=0), [[1, 0], [0, 1]], [[0, 1], [1, 0]], labelled_mse)


def test_verify_says_when_rounding_at_a_kink_is_the_cause(monkeypatch):
    right = shapes.affine.value
    monkeypatch.setattr(shapes.affine, "value", lambda *operands: right(*operands) + 1e-17)
    model = MLP.from_matrices([([[1, -1]], [0]), ([[1]], [0])], "relu")
    with pytest.raises(AssertionError, match=r"rounding.*neuron 0 of layer 1"):
        verify(model, [[0.5, 0.5]], [1], mse)


def test_verify_is_quiet_on_a_model_that_has_converged():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    for seed in range(5):
        model = TensorMLP(2, [4, 1], seed=seed)
        fit(model, X, y, loss=mse, optimizer=nn.Adam(model.parameters(), 0.05), epochs=300)
        assert verify(model, X, y, mse).largest <= 1e-12
