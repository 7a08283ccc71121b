"""Each feature at a usual size and at ten times that; `grad` beside HIPS autograd; `fit`'s cost."""

import operator
import statistics
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from measure import seconds_per_call

import micrograd_nn as nn
from micrograd_nn import MLP, Adam, Network, Neuron, Value, cross_entropy, fit, grad, viz
from micrograd_nn.tensor import Tensor, TensorMLP, verify

rng = np.random.default_rng(0)


def table(n: int) -> tuple[Any, Any]:
    return rng.normal(size=(n, 13)), rng.integers(3, size=n)


def train(model: MLP, X: Any, y: Any, batch: int = 32, epochs: int = 1) -> None:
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


def features(folder: Path) -> dict[str, tuple[int, Callable[[int], object]]]:
    """For each: the usual size, and the job at a given size, building its input included."""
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
        "Network, neurons": (1000, lambda n: ring(n).run([1])),
        "Network run and backward, steps": (1000, lambda n: ring(3).run([1] * n)[-1].backward()),
        "grad(grad(f)), operations": (500, lambda n: grad(grad(lambda x: chain(n, x)))(0.5)),
        "gradcheck, entries": (100, lambda n: nn.gradcheck(nn.tanh, rng.normal(size=n))),
        "explain as text, operations": (1000, lambda n: str(nn.explain(chain(n)))),
        "save and load, weights": (
            20_000,
            lambda n: save_and_load(TensorMLP(100, [n // 100]), folder / "m"),
        ),
        "draw as SVG, nodes": (20, lambda n: viz.draw(chain(n)).save(folder / "g.svg")),
        "step_through, nodes": (20, lambda n: viz.step_through(chain(n))),
    }


def ratio(ours: Callable[[], object], theirs: Callable[[], object], calls: int) -> float:
    """Our time over theirs: the median of seven turns."""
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

    print(
        f"fit over a hand-written loop: {ratio(lambda: train(model, X, y, 32, 5), by_hand, 2):.2f}"
    )
    X = table(1_000_000)[0]
    tracemalloc.start()
    model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"predict on a million rows allocates {peak / X.nbytes:.2f} times its input")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print("| Feature, size in | Size | ms | ms at ten times |")
        for name, (n, job) in features(Path(folder)).items():
            times = [seconds_per_call(lambda: job(size), 2, 1) for size in (n, 10 * n)]  # noqa: B023
            print(f"| {name} | {n:,} | {times[0] * 1e3:.0f} | {times[1] * 1e3:.0f} |", flush=True)
    second_derivative()
    cost_of_fit()
