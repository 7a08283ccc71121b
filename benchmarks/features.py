"""Time each feature of the library at a typical input size, and at ten times that size.

This script also compares `grad` with HIPS autograd, and measures the overhead of `fit`.
"""

import operator
import statistics
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from measure import seconds_per_call

import micrograd_nn as nn
from micrograd_nn import MLP, Adam, Layer, Network, Neuron, Value, cross_entropy, fit, grad, viz
from micrograd_nn.tensor import (
    Tensor,
    TensorLayer,
    TensorMLP,
    TensorModel,
    concatenate,
    stack,
    verify,
)

rng = np.random.default_rng(0)
FUNCTIONS = [
    op for op in vars(nn).values() if isinstance(op, nn.Op) and op.name not in ("max", "min")
]


def table(n: int) -> tuple[Any, Any]:
    return rng.normal(size=(n, 13)), rng.integers(3, size=n)


def train(model: nn.Model, X: Any, y: Any, batch: int = 32, epochs: int = 1) -> None:
    optimizer = Adam(model.parameters())
    fit(model, X, y, loss=cross_entropy, optimizer=optimizer, epochs=epochs, batch_size=batch)


def chain(n: int, y: Any = None) -> Any:
    y = Value(0.5) if y is None else y
    for _ in range(n):
        y = nn.sin(y)
    return y


def ring(n: int) -> Network:
    neurons = {f"h{i}": (Neuron(2), ["x", f"h{(i + 1) % n}"]) for i in range(n)}
    return Network(["x"], neurons, ["h0"])


def save_and_load(model: MLP, path: Path) -> None:
    nn.save(model, path)
    nn.load(path)


def values(n: int) -> list[Value]:
    return [Value(0.5) for _ in range(n)]


def backward(results: list[Any]) -> None:
    for y in results:
        y.backward()


def holding(parts: object) -> nn.Model:
    model = nn.Model()
    vars(model)["parts"] = parts
    return model


def binary_losses(outputs: object, targets: object) -> None:
    for loss in (nn.hinge, nn.bce, nn.bce_with_logits):
        loss(outputs, targets).backward()


def attention(n: int) -> None:
    h = TensorLayer(16, 16)(rng.normal(size=(n, 8, 16)))
    (nn.softmax(h @ h.swapaxes(1, 2)) @ h).sum().backward()


def points(n: int) -> tuple[Any, Any]:
    return rng.normal(size=(n, 2)), rng.integers(2, size=n)


def after_backward(layers: int) -> MLP:
    model = MLP(2, [4] * layers + [1])
    model([1, 2]).backward()
    return model


def plot(function: Callable[..., object], *arguments: object) -> None:
    figure = Figure()
    function(*arguments, figure.subplots())
    figure.draw_without_rendering()


class Spelt(TensorModel):
    """The same network as TensorMLP(13, [16, 3]), written as a custom model."""

    def __init__(self) -> None:
        self.hidden, self.out = TensorLayer(13, 16), TensorLayer(16, 3, "identity")

    def forward(self, x: object) -> Tensor:
        return self.out(self.hidden(x))


def features(folder: Path) -> dict[str, tuple[int, Callable[[int], object]]]:
    """Map each feature's name to a typical size and a function that runs it at a given size.

    Each function also builds its own input, so that time is included. The part of a name after the
    last comma says what the size counts.
    """
    scalar, tensor = MLP(13, [7, 3]), TensorMLP(13, [7, 3])
    return {
        "MLP(...), weights": (20_000, lambda n: MLP(100, [n // 100])),
        "TensorMLP(...), weights": (200_000, lambda n: TensorMLP(100, [n // 100])),
        "MLP fit, rows": (500, lambda n: train(scalar, *table(n))),
        "MLP predict, rows": (500, lambda n: scalar.predict(table(n)[0])),
        "TensorMLP fit, rows": (5000, lambda n: train(tensor, *table(n))),
        "TensorMLP predict, DataFrame rows": (
            100_000,
            lambda n: tensor.predict(pd.DataFrame(table(n)[0])),
        ),
        "... with a boolean column": (
            100_000,
            lambda n: tensor.predict(pd.DataFrame(table(n)[0]).astype({0: bool})),
        ),
        "verify, rows": (50, lambda n: verify(scalar, *table(n), cross_entropy)),
        "softmax of Values, logits": (1000, lambda n: nn.softmax([Value(0)] * n)[0].backward()),
        "mse of Values, entries": (5000, lambda n: nn.mse([Value(0)] * n, [1] * n).backward()),
        "Tensor rows one by one": (300, lambda n: nn.mse(list(Tensor(table(n)[0])), table(n)[0])),
        "Backward through a Tensor's rows": (
            1000,
            lambda n: stack(Tensor(table(n)[0])).sum().backward(),
        ),
        "Network, neurons": (1000, lambda n: ring(n).run([1])),
        "Network run and backward, steps": (1000, lambda n: ring(3).run([1] * n)[-1].backward()),
        "grad(grad(f)), operations": (500, lambda n: grad(grad(lambda x: chain(n, x)))(0.5)),
        "gradcheck, entries": (100, lambda n: nn.gradcheck(nn.tanh, rng.normal(size=n))),
        "explain as text, operations": (1000, lambda n: str(nn.explain(chain(n)))),
        "save and load, weights": (
            20_000,
            lambda n: save_and_load(TensorMLP(100, [n // 100]), folder / "m"),
        ),
        "Model.parameters, layers of 110 parameters": (
            100,
            lambda n: holding([Layer(10, 10) for _ in range(n)]).parameters(),
        ),
        "TensorMLP.to_mlp, weights": (20_000, lambda n: TensorMLP(100, [n // 100]).to_mlp()),
        "Network.from_mlp, weights": (20_000, lambda n: Network.from_mlp(MLP(100, [n // 100]))),
        "dot of Values, entries": (10_000, lambda n: nn.dot(values(n), values(n)).backward()),
        "Each function on Values, entries": (
            500,
            lambda n: backward([f(v) for v in values(n) for f in FUNCTIONS]),
        ),
        "Each function on a Tensor, entries": (
            100_000,
            lambda n: backward([f(Tensor(np.ones(n))).sum() for f in FUNCTIONS]),
        ),
        "Each binary loss on Values, entries": (1000, lambda n: binary_losses(values(n), [1] * n)),
        "Each binary loss on a Tensor, entries": (
            100_000,
            lambda n: binary_losses(Tensor(np.ones(n) / 2), np.ones(n)),
        ),
        "SGD and Adam on Values, parameters": (
            10_000,
            lambda n: [kind(values(n), 0.1).step() for kind in (nn.SGD, Adam)],
        ),
        "stack and concatenate, tensors": (
            1000,
            lambda n: backward(
                [join([Tensor([1, 2]) for _ in range(n)]).sum() for join in (stack, concatenate)]
            ),
        ),
        "Attention, sequences": (200, attention),
        "draw as SVG, nodes": (7, lambda n: viz.draw(chain(n)).save(folder / "g.svg")),
        "draw(model) as SVG, inputs": (
            100,
            lambda n: viz.draw(MLP(n, [10, 1])).save(folder / "g.svg"),
        ),
        "step_through, nodes": (7, lambda n: viz.step_through(chain(n))),
        "plot_activations, curves": (1, lambda n: plot(viz.plot_activations, ["tanh"] * n)),
        "plot_learning_curves, epochs": (
            1000,
            lambda n: plot(viz.plot_learning_curves, rng.random(n)),
        ),
        "plot_gradient_sizes, layers": (
            10,
            lambda n: plot(viz.plot_gradient_sizes, after_backward(n)),
        ),
        "plot_decision_boundary, points": (
            1000,
            lambda n: plot(viz.plot_decision_boundary, MLP(2, [8, 1]), *points(n)),
        ),
        "animate_training as GIF, frames": (
            2,
            lambda n: viz.animate_training(
                [MLP(2, [8, 8, 1]) for _ in range(n)], *points(100)
            ).save(folder / "f.gif"),
        ),
    }


def ratio(ours: Callable[[], object], theirs: Callable[[], object], calls: int) -> float:
    """Return our time divided by theirs, as the median of seven turns."""
    turns = [
        seconds_per_call(ours, calls, 1) / seconds_per_call(theirs, calls, 1) for _ in range(7)
    ]
    return statistics.median(turns)


def second_derivative() -> None:
    import autograd
    import autograd.numpy

    def bump(m: Any) -> Callable[[Any], Any]:
        return lambda x: m.tanh(x) * m.exp(-(x**2)) + m.sin(3 * x) / (1 + x * x)

    make: Any
    for name, make in [("tanh", operator.attrgetter("tanh")), ("a 10-operation formula", bump)]:
        ours, theirs = grad(grad(make(nn))), autograd.grad(autograd.grad(make(autograd.numpy)))
        times = 1 / ratio(lambda f=ours: f(0.7), lambda f=theirs: f(0.7), 300)  # type: ignore[misc]
        print(f"grad(grad(f)) of {name}: {times:.1f} times as fast as autograd")


def cost_of_fit() -> None:
    (X, y), model = table(2048), TensorMLP(13, [16, 3])

    def by_hand() -> None:
        optimizer = Adam(model.parameters())
        for _ in range(5):
            for rows in rng.permutation(len(X)).reshape(-1, 32):
                optimizer.zero_grad()
                cross_entropy(model(X[rows]), y[rows]).backward()
                optimizer.step()

    overhead = ratio(lambda: train(model, X, y, 32, 5), by_hand, 2)
    print(f"fit takes {overhead:.2f} times as long as a hand-written training loop")
    own = ratio(lambda: train(Spelt(), X, y, 32, 5), lambda: train(model, X, y, 32, 5), 2)
    print(f"An MLP written as a custom TensorModel takes {own:.2f} times as long as TensorMLP")
    X = table(1_000_000)[0]
    tracemalloc.start()
    model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"predict on a million rows allocates {peak / X.nbytes:.2f} times the size of its input")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print("| Feature, unit of size | Size | Time in ms | Time in ms at ten times the size |")
        for name, (n, job) in features(Path(folder)).items():
            times = [seconds_per_call(lambda: job(size), 2, 1) for size in (n, 10 * n)]  # noqa: B023
            print(f"| {name} | {n:,} | {times[0] * 1e3:.0f} | {times[1] * 1e3:.0f} |", flush=True)
    second_derivative()
    cost_of_fit()
