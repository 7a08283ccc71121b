"""Compare the NumPy backend with PyTorch, JAX and scikit-learn.

We time one training step with Adam and cross-entropy. Every library uses float64 and the same
number of threads.

To run all the comparisons: python3 benchmarks/tensors.py [THREADS]
To run only the custom models in own_models.py: python3 benchmarks/tensors.py own
"""

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from measure import compete, on_threads, seconds_per_call, take_turns

NETS = ["2-16-16-2 100", "22-16-2 32", "64-64-32-10 64", "784-256-128-10 128"]
OWN = [  # each entry gives a model, its batch size, its sequence length and its width
    "embedding_mlp 64 3 100", "transformer 16 8 16", "transformer 32 16 48", "recurrent 32 20 32",
    "embedding_mlp 24 5 40", "embedding_mlp 256 8 200", "transformer 8 12 32",
    "transformer 64 32 64", "recurrent 8 50 16", "recurrent 64 12 96", "recurrent 2 120 6",
    "recurrent 1 300 3",
]  # fmt: skip
Step = Callable[[Any, Any], object]


def ours(sizes: list[int], activation: str) -> Step:
    from micrograd_nn import Adam, cross_entropy
    from micrograd_nn.tensor import TensorMLP

    model = TensorMLP(sizes[0], sizes[1:], activation, seed=0)
    optimizer = Adam(model.parameters())

    def step(X: Any, y: Any) -> None:
        optimizer.zero_grad()
        cross_entropy(model(X), y).backward()
        optimizer.step()

    return step


def pytorch(sizes: list[int], activation: str, **options: bool) -> Step:
    import torch

    sigma = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh, "sigmoid": torch.nn.Sigmoid}[activation]
    layers = [part for shape in pairwise(sizes) for part in (torch.nn.Linear(*shape), sigma())]
    model = torch.nn.Sequential(*layers[:-1]).double()
    optimizer = torch.optim.Adam(model.parameters(), **options)

    def step(X: Any, y: Any) -> None:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(X), y).backward()
        optimizer.step()

    return step


def jitted_jax(sizes: list[int], activation: str) -> Step:
    import jax
    from jax.example_libraries.optimizers import adam

    jax.config.update("jax_enable_x64", True)
    rng = np.random.default_rng(0)
    start, update, weights = adam(1e-3)
    state = start([(rng.normal(0, n**-0.5, (n, m)), np.zeros(m)) for n, m in pairwise(sizes)])
    t = 0

    def loss(phi: Any, x: Any, y: Any) -> Any:
        for A, b in phi[:-1]:
            x = getattr(jax.nn, activation)(x @ A + b)
        return -jax.nn.log_softmax(x @ phi[-1][0] + phi[-1][1])[np.arange(len(y)), y].mean()

    compiled = jax.jit(lambda t, s, X, y: update(t, jax.grad(loss)(weights(s), X, y), s))

    def step(X: Any, y: Any) -> None:
        nonlocal state, t
        state, t = jax.block_until_ready(compiled(t, state, X, y)), t + 1

    return step


def scikit_learn(
    sizes: list[int], activation: str, X: Any, y: Any, batch: int, epochs: int
) -> None:
    """Train with `fit`, because `partial_fit` spends most of each step validating its input."""
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore")  # it warns that training stopped before convergence
    MLPClassifier(
        sizes[1:-1], activation.replace("sigmoid", "logistic"),
        alpha=0, batch_size=batch, max_iter=epochs, n_iter_no_change=epochs,
    ).fit(X, y)  # fmt: skip


def build(engine: str, sizes: list[int], activation: str, X: Any, y: Any) -> tuple[Step, Any, Any]:
    """Return the engine's training step, and X and y in the form that the engine expects."""
    if engine == "ours":
        return ours(sizes, activation), X, y
    if engine == "JAX":
        return jitted_jax(sizes, activation), X, y
    import torch

    options = {"fused": True} if engine == "fused" else {}
    return pytorch(sizes, activation, **options), torch.from_numpy(X), torch.from_numpy(y)


def random_task(net: str) -> tuple[list[int], Any, Any]:
    """Return the layer sizes that an entry of NETS gives, and a batch of random data for them."""
    *sizes, batch = map(int, net.replace("-", " ").split())
    rng = np.random.default_rng(0)
    return sizes, rng.normal(size=(batch, sizes[0])), rng.integers(sizes[-1], size=batch)


def time_step(engine: str, net: str, activation: str) -> float:
    sizes, X, y = random_task(net)
    batch, calls = len(X), 100 if sizes[0] > 100 else 2000
    if engine == "scikit-learn":
        X, y = np.tile(X, (20, 1)), np.tile(y, 20)
        fit = lambda: scikit_learn(sizes, activation, X, y, batch, calls // 20)  # noqa: E731
        return seconds_per_call(fit, 1, warm_up=1) / calls
    step, X, y = build(engine, sizes, activation, X, y)
    return seconds_per_call(lambda: step(X, y), calls, warm_up=20)


def train_digits(engine: str, path: str) -> None:
    """Train a 64-64-32-10 network for 40 epochs. The caller times the whole process."""
    data, sizes = np.load(path), [64, 64, 32, 10]
    if engine == "scikit-learn":
        return scikit_learn(sizes, "relu", data["X"], data["y"], 64, 40)
    step, X, y = build(engine, sizes, "relu", data["X"], data["y"])
    for _ in range(40):
        for rows in np.random.default_rng().permutation(len(X)).reshape(-1, 64):
            step(X[rows], y[rows])


def report_own_models() -> None:
    """Check that both libraries compute the same losses, then time them in turns."""
    from own_models import training_step

    def row(name: str, steps: Sequence[Callable[[], object]]) -> None:
        ours, theirs, ratio = take_turns(steps)
        print(f"{name} | {ours * 1e6:.0f} | {theirs * 1e6:.0f} | {ratio:.2f}", flush=True)

    print("µs per step on one thread | ours | PyTorch | PyTorch's time / ours")
    for line in OWN:
        name, *sizes = line.split()
        steps = [training_step(engine, name, *map(int, sizes)) for engine in ("ours", "PyTorch")]
        for _ in range(3):
            assert abs(steps[0]() - steps[1]()) < 1e-9
        row(line, steps)
    # PyTorch does better on a wide MLP here than in a process of its own, so we time that too.
    layers, X, y = random_task(NETS[-1])
    built = [build(engine, layers, "tanh", X, y) for engine in ("ours", "PyTorch")]
    row(f"{NETS[-1]} tanh", [partial(step, X, y) for step, X, y in built])


def report(threads: int) -> None:
    from tempfile import TemporaryDirectory

    from sklearn.datasets import load_digits

    # JAX has no setting for threads, so every engine is also confined to that many cores.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    engines = ["ours", "PyTorch", "fused", "JAX", "scikit-learn"]
    print(f"µs per step on {threads} thread(s), with (their time / ours):", *engines, sep=" | ")
    for net in NETS:
        for activation in ("relu", "tanh", "sigmoid"):
            rivals = engines if activation == "relu" else engines[:2]
            times = compete(__file__, rivals, net, activation, threads=threads)
            cells = [
                f"{t['s'] * 1e6:.0f} ({t['s'] / times['ours']['s']:.2f})" for t in times.values()
            ]
            print(net, activation, *cells, sep=" | ", flush=True)
    with TemporaryDirectory() as folder:
        X, y = load_digits(return_X_y=True)
        np.savez(f"{folder}/digits.npz", X=X[:1408] / 16, y=y[:1408])
        times = compete(__file__, engines, f"{folder}/digits.npz", threads=threads)
    print(
        "Whole program that trains on digits",
        *(f"{t['wall']:.2f} s" for t in times.values()),
        sep=" | ",
    )


if __name__ == "__main__":
    if len(sys.argv) == 4:
        print(json.dumps({"s": time_step(*sys.argv[1:])}))
    elif len(sys.argv) == 3:
        train_digits(*sys.argv[1:])
        print("{}")
    elif sys.argv[1:] == ["own"] and os.environ.get("OMP_NUM_THREADS") == "1":
        report_own_models()
    else:
        threads = int(sys.argv[1]) if sys.argv[1:] not in ([], ["own"]) else 1
        subprocess.run([sys.executable, __file__, "own"], env=on_threads(1), check=True)
        if sys.argv[1:] != ["own"]:
            report(threads)
