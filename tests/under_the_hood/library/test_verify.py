"""`verify`, and the match between the backends."""

import pytest

import micrograd_nn as nn
from micrograd_nn import MLP, fit, mse
from micrograd_nn.tensor import TensorMLP, shapes, verify


def test_a_broken_rule_makes_verify_fail_at_the_layer_and_entry(monkeypatch):
    right = shapes.affine.slopes
    monkeypatch.setattr(shapes.affine, "slopes", lambda y, A, x, b, sign: right(y, A.T, x, b, sign))
    with pytest.raises(AssertionError, match=r"layer 1, A.grad, entry \[\d, \d\]"):
        verify(MLP(2, [2, 2], seed=0), [[1, 2]], [[0, 1]], mse)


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
