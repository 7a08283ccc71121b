"""The kind of sequence that holds the numbers never changes what is computed from them."""

# ruff: noqa: F401 (the calls below are strings)

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from small_fit import train

import micrograd_nn as nn
from micrograd_nn import MLP, Layer, Model, Network, Neuron, Value, grad, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, concatenate, stack, verify
from micrograd_nn.training import fit_checks
from micrograd_nn.viz import plot_learning_curves


class TwoLayers(Model):
    def __init__(self, join=lambda a, b: a + b):
        self.a, self.b = (Layer(2, 3, "identity", seed=seed) for seed in (0, 1))
        self.join = join

    def forward(self, x):
        return self.join(self.a(x), self.b(x))


def stepped(optimizer, form, x):
    ws = list(map(Value, x))
    nn.dot(ws, ws).backward()
    optimizer(form(ws), 0.1).step()
    return ws


MODEL, ON_TENSORS = MLP(2, [3, 2], seed=0), TensorMLP(2, [3, 2], seed=0)
NETWORK = Network.from_mlp(MODEL)
CALLS = [  # s makes a sequence. x is one row, X is three rows, and y holds three labels.
    *(f"{f}(s(x))" for f in ["softmax", "MODEL", "NETWORK", "ON_TENSORS", "Tensor"]),
    *(f"{kind}(s(x))" for kind in ["Neuron(2, seed=0)", "Layer(2, 2, seed=0)", "grad(np.prod)"]),
    *(f"{f}(s(X))" for f in ["softmax", "NETWORK.run", "ON_TENSORS", "TensorLayer(2, 2, seed=0)"]),
    *(f"{f}(s(X))" for f in ["Tensor", "stack", "concatenate", "grad(np.prod)"]),
    *(f"{model}.predict(s(X))" for model in ["MODEL", "NETWORK", "ON_TENSORS", "TwoLayers()"]),
    *(f"train({kind}(2, [1], seed=0), s(X), s(y))" for kind in ["MLP", "TensorMLP"]),
    *(f"nn.{loss}(s([0.2, 0.4, 0.9]), s(y))" for loss in ["mse", "bce", "bce_with_logits"]),
    *(f"stepped(nn.{optimizer}, s, x)" for optimizer in ["SGD", "Adam"]),
    "softmax(s([MODEL(row) for row in X]))",
    "nn.hinge(s(x), s([1, -1]))",
    "nn.cross_entropy(s(X), s(y))",
    "nn.mse(ON_TENSORS(X), s(X))",
    "nn.dot(s(x), s([Value(2), Value(3)]))",
    "Tensor(x) * s(x)",
    "Tensor(X) @ s(x)",
    "Neuron.from_weights(s(x), 1, 'tanh')(x)",
    "MLP(2, s([3, 2]), seed=0)(x)",
    "MLP.from_matrices([(s(X), s(y))], 'tanh')(x)",
    "Network(s(['a', 'b']), {'n': (Neuron(2, seed=0), s(['b', 'a']))}, s(['n']))(x)",
    "nn.gradcheck(lambda v: nn.tanh(v[0] * v[1]), s(x))",
    "list(verify(MODEL, s(X), s(y), nn.cross_entropy).differences.values())",
    "plot_learning_curves(s(np.abs(x).tolist()), Figure().subplots()).lines[0].get_ydata()",
]


def as_pandas(x):
    """The index is not 0, 1, 2, so code that looks up labels instead of positions fails."""
    return (pd.DataFrame if type(x[0]) is list else pd.Series)(x, index=range(len(x), 0, -1))


def numbers(x):
    """The numbers in x. Each list starts with its length, so the nesting is compared too."""
    x = x.data if hasattr(x, "backward") else x
    x = x.tolist() if hasattr(x, "tolist") else x
    return [len(x), *(n for part in x for n in numbers(part))] if type(x) is list else [x]


@pytest.mark.parametrize("call", CALLS)
def test_every_kind_of_sequence_gives_the_same_numbers(call):
    rng = np.random.default_rng(list(call.encode()))
    for _ in range(3):
        (x, *X), y = rng.normal(size=(4, 2)).tolist(), rng.integers(2, size=3).tolist()
        names = globals() | {"x": x, "X": X, "y": y}
        expected = numbers(eval(call, names | {"s": list}))
        for form in (tuple, iter, np.array, as_pandas):
            assert numbers(eval(call, names | {"s": form})) == approx(expected, abs=1e-12), form


@pytest.mark.parametrize("form", [list, tuple, iter, as_pandas])
def test_an_elementwise_function_takes_an_array_and_says_what_to_do_with_other_sequences(form):
    assert nn.relu(np.array([-1, 2])).tolist() == [0, 2]
    with pytest.raises(TypeError, match="each entry"):
        nn.relu(form([-1, 2]))


@pytest.mark.parametrize("form", [list, np.array, as_pandas])
def test_models_return_lists_and_other_functions_return_an_array_for_an_array(form):
    x, X = [1.0, 2.0], [[1.0, 2.0], [3.0, 5.0]]
    for f, data in [(Layer(2, 2), x), (MODEL, x), (NETWORK, x), (NETWORK.run, X)]:
        assert type(f(form(data))) is list
    for f, data in [(softmax, x), (softmax, X), (grad(np.prod), X), (MODEL.predict, X)]:
        assert type(f(form(data))) is (list if form is list else np.ndarray)


@pytest.mark.parametrize(("join", "outputs"), [(lambda a, b: a + b, 6), (np.add, 3)])
def test_a_model_computes_one_function_when_called_directly_by_fit_and_by_predict(join, outputs):
    model, X, y = TwoLayers(join), np.array([[1.0, 2.0], [3.0, -1.0]]), [0, 2]
    direct = [[z.data for z in model(x)] for x in X]
    assert model.predict(X).tolist() == model.predict(X.tolist()) == direct
    assert len(direct[0]) == outputs
    assert train(model, X, y, loss=nn.cross_entropy)[0] == nn.cross_entropy(direct, y)


@pytest.mark.parametrize("pack", [list, tuple, np.array, lambda ys: dict(enumerate(ys))])
def test_the_checks_of_fit_see_outputs_in_any_container(pack, monkeypatch):
    class Packed(Model):
        def __init__(self, is_stale):
            self.w = Value(1.0)
            self.k = nn.exp(self.w) * 2 if is_stale else 2

        def forward(self, x):
            return pack([self.k * self.w * x[0], self.w * x[1]])

    def loss(outputs, y):
        return nn.cross_entropy([[z[0], z[1]] for z in outputs], y)

    train(Packed(False), loss=nn.cross_entropy if pack in (list, tuple, np.array) else loss)
    with pytest.raises(ValueError, match="outside `forward`"):
        train(Packed(True), loss=loss)
    monkeypatch.setattr(fit_checks, "BYTES", dict.fromkeys(fit_checks.BYTES, 0) | {"node": 1e9})
    with pytest.raises(ValueError, match="GB"):
        train(Packed(False), loss=loss)


def test_two_softmaxes_add_inside_grad():
    """∂p₀/∂z₀ = p₀p₁, which is 0.196612 at z and 2 · 0.104994 at 2z."""
    slopes = grad(lambda z: (softmax(z) + softmax(2 * z))[0])(np.array([1.0, 2.0]))
    assert [slope.data for slope in slopes] == approx([0.406599, -0.406599], abs=1e-6)


def test_heads_of_different_sizes_are_predicted_as_lists():
    class TwoHeads(Model):
        def forward(self, x):
            return np.array(x), x[0] * Value(2)

    assert TwoHeads().predict(np.array([[1.0, 3.0]])) == [[[1, 3], 2]]
