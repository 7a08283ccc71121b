"""`verify`, and the match between the backends."""

import re

import numpy as np
import pytest

import micrograd_nn as nn
from micrograd_nn import MLP, fit, mse
from micrograd_nn.graph import history
from micrograd_nn.tensor import Tensor, TensorMLP, shapes, verify

X, Y = [[1, 0], [0, 1]], [[0, 1], [1, 0]]


@pytest.fixture
def verify_with_errors(monkeypatch):
    """Adds an error to entry [1, 0] of some quantities on the NumPy backend, or to the last."""

    def run(model, errors, right=Tensor.backward):
        def backward(loss):
            right(loss)
            for node in history(loss):
                if node.label in errors:
                    numbers = node.grad if node.is_parameter else node.data
                    numbers.flat[2 if node.ndim == 2 else -1] += errors[node.label]

        monkeypatch.setattr(Tensor, "backward", backward)
        return verify(model, X, Y, labelled_mse)

    return run


def labelled_mse(outputs, y):
    loss = mse(outputs, y)
    assert type(y) is (np.ndarray if isinstance(loss, Tensor) else list)
    if isinstance(loss, Tensor):
        outputs.label, loss.label = "outputs", "loss"
    return loss


@pytest.mark.parametrize("error", [2e-11, -2e-11])
@pytest.mark.parametrize("name", ["outputs", "loss", *(f"{p}{l}" for l in "123" for p in "Ab")])
def test_a_small_error_in_any_quantity_is_reported_under_its_name(name, error, verify_with_errors):
    """If there are several errors, the one that the computation reaches first is the cause."""
    entry = {"o": "[1, 0]", "l": "[0]", "A": "[1, 0]", "b": "[1]"}[name[0]]
    quantity = f"layer {name[1]}, {name[0]}.grad" if name[0] in "Ab" else name
    with pytest.raises(AssertionError, match=re.escape(f"{quantity}, entry {entry}")):
        verify_with_errors(MLP(2, [2, 2, 2], seed=0), {"b1": 1, name: error})


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
def test_the_limit_is_a_trillionth_of_the_size_of_the_numbers(size, verify_with_errors):
    model = MLP.from_matrices([([[size, 0], [0, 0]], [0, 0])], "relu")
    report = verify_with_errors(model, {"outputs": 0.9e-12 * size})
    assert report.largest == report.differences["outputs"] == pytest.approx(0.9e-12, 1e-9, 0)
    assert re.search(r"outputs +9\.0e-13", repr(report))
    with pytest.raises(AssertionError, match=rf" 0\.0 .*scalar.*{size * 1.1e-12}.*NumPy"):
        verify_with_errors(model, {"outputs": size * 1.1e-12})


@pytest.mark.parametrize(
    ("activation", "shift", "is_rounding"),
    [("relu", 1e-17, True), ("heaviside", 1e-17, True), ("relu", 1e-6, False)],
)
def test_verify_says_when_rounding_at_a_kink_is_the_cause(
    activation, shift, is_rounding, monkeypatch
):
    """The first layer gives [1, 1] for row 2, so only then is the second layer's last z zero."""
    right = shapes.affine.value
    monkeypatch.setattr(shapes.affine, "value", lambda *operands: right(*operands) + shift)
    phi = [([[1], [0]], [1, -1]), ([[0, 1], [1, -1]], [0, 0]), ([[1, 1]], [0])]
    with pytest.raises(AssertionError) as caught:
        verify(MLP.from_matrices(phi, activation), [0, -1, 2], [5, 5, 5], mse)
    assert bool(re.search(r"rounding.*row 2.*neuron 1.*layer 2", str(caught.value))) == is_rounding


def test_verify_is_quiet_on_a_model_that_has_converged_and_leaves_it_as_it_was():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    for seed in range(2):
        model = TensorMLP(2, [4, 1], seed=seed)
        fit(model, X, y, loss=mse, optimizer=nn.Adam(model.parameters(), 0.05), epochs=300)
        model.zero_grad()
        assert verify(model, X, y, mse).largest <= 1e-12
        assert not any(p.grad.any() for p in model.parameters())
    assert verify(MLP(2, [1], init=lambda rng, nin: 0), X, [0] * 4, mse).largest == 0
