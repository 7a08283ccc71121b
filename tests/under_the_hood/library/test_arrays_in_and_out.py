"""Functions return an array for an array, so that `+` adds, and return a list for a list."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from micrograd_nn import MLP, Layer, Model, Network, Value, grad, softmax, tanh

MODEL = MLP(2, [3, 2], seed=0)
ON_ONE_EXAMPLE = [softmax, Layer(2, 2, seed=0), MODEL, Network.from_mlp(MODEL), grad(np.prod)]
ON_ROWS = [softmax, MODEL.predict, Network.from_mlp(MODEL).run, grad(np.prod)]


def values(x):
    return np.frompyfunc(Value, 1, 1)(np.array(x))


def check(f, x, form):
    from_list, from_array = f(x), f(form(x))
    assert type(from_list) is list and type(from_array) is np.ndarray
    assert np.array(numbers(from_array.tolist())) == approx(np.array(numbers(from_list)))


def numbers(x):
    return [numbers(part) for part in x] if isinstance(x, list) else getattr(x, "data", x)


@pytest.mark.parametrize("form", [np.array, values, pd.Series])
@pytest.mark.parametrize("f", ON_ONE_EXAMPLE)
def test_the_result_for_one_example_has_the_type_of_the_input(f, form):
    check(f, [1.0, 2.0], form)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
@pytest.mark.parametrize("f", ON_ROWS)
def test_the_result_for_several_rows_has_the_type_of_the_input(f, form):
    check(f, [[1.0, 2.0], [3.0, 5.0]], form)


def test_two_softmaxes_add_inside_grad():
    """∂p₀/∂z₀ = p₀p₁, which is 0.196612 at z and 2 · 0.104994 at 2z."""
    slopes = grad(lambda z: (softmax(z) + softmax(2 * z))[0])(np.array([1.0, 2.0]))
    assert numbers(slopes.tolist()) == approx([0.406599, -0.406599], abs=1e-6)


def test_a_gradient_step_is_array_arithmetic():
    w, slope = np.array([1.0, 2.0]), grad(lambda w: (w * w).sum())
    assert (2 * slope(w)).tolist() == [4, 8] and (w - 0.25 * slope(w)).tolist() == [0.5, 1]


def test_a_residual_connection_adds():
    layer = Layer(2, 2, "identity", init=lambda rng, nin: 1.0)
    x = values([0.0, 0.0])
    (layer(x) + layer(tanh(x)) + x)[0].backward()
    assert [v.grad for v in x] == [1 + 1 + 1, 1 + 1]


def test_heads_of_different_sizes_are_predicted_as_lists():
    class TwoHeads(Model):
        def forward(self, x):
            return x, x[0] * Value(2)

    assert TwoHeads().predict(np.array([[1.0, 3.0]])) == [[[1, 3], 2]]
