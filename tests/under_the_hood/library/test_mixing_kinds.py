"""Mixing Values, Tensors and NumPy arrays either keeps the graph connected or raises an error."""

import math
import operator

import numpy as np
import pandas as pd
import pytest

from micrograd_nn import Value, dot, grad, maximum, tanh
from micrograd_nn.tensor import Tensor, TensorMLP, stack


def test_numpy_cannot_silently_cut_the_graph():
    x = Tensor([1, 2])
    for cut in (np.mean, np.exp, np.asarray, float, Tensor, lambda x: np.dot(x, x)):
        with pytest.raises(TypeError):
            cut(x)
    (np.array([3, 4]) * x + pd.Series([10, 20]) * x).sum().backward()
    assert x.grad.tolist() == [13, 24]


@pytest.mark.parametrize(
    "text", ["v + t", "t * v", "v == t", "t < v", "maximum(v, t)", "dot([v], [t])"]
)
def test_values_and_tensors_do_not_mix(text):
    with pytest.raises(TypeError):
        eval(text, {"v": Value(1), "t": Tensor(1), "maximum": maximum, "dot": dot})


def test_advice_suits_the_case():
    x = Tensor([1, 2])
    for mask in (-np.inf, np.array([0, -np.inf])):
        with pytest.raises(ValueError, match="-1e9"):
            x + mask
    with pytest.raises(TypeError, match="Values"):
        grad(lambda t: t.sum())(x)
    x.sum().backward()
    with pytest.raises(TypeError, match=r"`y = p - \.\.\.`.*`p\.data -= ") as caught:
        x -= 0.5
    assert "parameter" not in str(caught.value)


def test_an_array_with_values_is_an_array_of_values():
    x, w, b = np.array([[1, 2], [3, 4]]), Value(2), Value(1)
    (x * w + b).sum().backward()
    (w * x - b).sum().backward()
    assert (w.grad, b.grad) == (10 + 10, 4 - 4)
    assert [y.data for y in tanh(x[0] * w)] == [math.tanh(2), math.tanh(4)]
    assert maximum(x[1] * b, 3.5).tolist() == [3.5, 4] and maximum(w, x[:, 0]).tolist() == [2, 3]


@pytest.mark.parametrize(
    ("symbol", "slopes"),
    [
        (operator.add, [1, 1]),
        (operator.sub, [1, -1]),
        (operator.mul, [3, 2]),
        (operator.truediv, [1 / 3, -2 / 9]),
        (operator.pow, [12, 8 * math.log(2)]),
    ],
)
def test_the_values_inside_an_array_get_their_gradients_on_either_side(symbol, slopes):
    for left, right in [(np.array, lambda v: v[0]), (lambda v: v[0], np.array)]:
        a, b = Value(2), Value(3)
        symbol(left([a]), right([b])).sum().backward()
        assert [a.grad, b.grad] == pytest.approx(slopes)


def test_softmax_written_with_numpy_works_inside_grad():
    """∂p₀/∂v₀ = p₀p₁ = e³ / (e + e²)²."""
    slopes = grad(lambda v: (np.exp(v) / np.exp(v).sum())[0])(np.array([1.0, 2.0]))
    assert [g.data for g in slopes] == pytest.approx([0.196612, -0.196612], abs=1e-6)


def test_the_error_for_a_tensor_of_tensors_suggests_stack():
    a = Tensor(3)
    with pytest.raises(TypeError, match="stack"):
        Tensor([a * a, a])
    stack([a * a, a]).sum().backward()
    assert a.grad == 7


def test_the_error_for_a_tensor_model_inside_grad_suggests_a_scalar_model():
    model = TensorMLP.from_matrices([([[3]], [0])], "tanh")
    for x in (1.0, [1.0], np.ones(1)):
        with pytest.raises(TypeError, match=r"scalar.*MLP"):
            grad(model)(x)
    assert grad(model.to_mlp())(1.0) == 3


@pytest.mark.parametrize("unit", ["datetime64[ns]", "datetime64[D]", "timedelta64[ns]"])
def test_dates_and_durations_are_not_numbers(node, unit):
    for symbol in (operator.mul, operator.add, maximum):
        with pytest.raises(TypeError, match="real number"):
            symbol(node(2), np.array([18262], unit))
