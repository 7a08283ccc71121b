"""Compare the speed of this checkout with another one, using only the public API.

The two versions take turns in one process. Give a WORD to run only the jobs whose names contain it.

git worktree add ../earlier COMMIT
python3 benchmarks/versions.py ../earlier [WORD]
"""

import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import take_turns

Job = Callable[[], object]


def jobs(nn: Any) -> dict[str, Callable[[], Job]]:
    """Map the name of each job to a function that prepares the job and returns it."""

    def table(sizes: list[int], rows: int) -> tuple[Any, Any]:
        X = [[random.gauss(0, 1) for _ in range(sizes[0])] for _ in range(rows)]
        return X, [random.randrange(max(2, sizes[-1])) for _ in X]

    def model(sizes: list[int], sigma: str, last: str = "identity", tensors: bool = False) -> Any:
        kind = nn.tensor.TensorMLP if tensors else nn.MLP
        return kind(sizes[0], sizes[1:], sigma, output_activation=last, seed=0)

    def fit(sizes: list[int], sigma: str, loss: str, rows: int, tensors: bool = False) -> Job:
        net = model(sizes, sigma, "sigmoid" if loss == "bce" else "identity", tensors)
        (X, y), optimizer = table(sizes, rows), nn.Adam(net.parameters())
        settings = {"optimizer": optimizer, "epochs": max(3, 200 // rows), "batch_size": 32}
        return lambda: nn.fit(net, X, y, loss=getattr(nn, loss), **settings)

    def by_hand(sizes: list[int], sigma: str, rows: int) -> Job:
        net, (X, y) = model(sizes, sigma), table(sizes, rows)

        def step() -> None:
            loss: Any = sum((net(x) - t) ** 2 for x, t in zip(X, y)) / rows
            net.zero_grad()
            loss.backward()
            for p in net.parameters():
                p.data -= 0.001 * p.grad

        return step

    def predict(sizes: list[int], rows: int, tensors: bool = False) -> Job:
        net, X = model(sizes, "tanh", tensors=tensors), table(sizes, rows)[0]
        return lambda: net.predict(X)

    def chain(length: int, step: Callable[[Any], Any], y: Any) -> Any:
        for _ in range(length):
            y = step(y)
        return y

    def bump(x: Any) -> Any:
        return nn.tanh(x) * nn.exp(-(x**2)) + nn.sin(3 * x) / (1 + x * x)

    def plain(term: Callable[[Any, Any], Any]) -> Job:
        points = table([2], 200)[0]
        return lambda: sum((term(*map(nn.Value, p)) for p in points), nn.Value(0)).backward()

    def second(f: Callable[[Any], Any]) -> Job:
        return lambda: nn.grad(nn.grad(f))(0.7)

    return {
        "fit 2-4-1 tanh, mse, 4 rows": lambda: fit([2, 4, 1], "tanh", "mse", 4),
        "fit 2-16-16-1 relu, mse": lambda: fit([2, 16, 16, 1], "relu", "mse", 96),
        "fit 30-1, bce": lambda: fit([30, 1], "tanh", "bce", 256),
        "fit 30-8-1 tanh, bce": lambda: fit([30, 8, 1], "tanh", "bce", 256),
        "fit 64-96-10 relu, cross_entropy": lambda: fit([64, 96, 10], "relu", "cross_entropy", 32),
        "loop 3-4-4-1 tanh, 4 rows": lambda: by_hand([3, 4, 4, 1], "tanh", 4),
        "loop 2-16-16-1 tanh, 1 row": lambda: by_hand([2, 16, 16, 1], "tanh", 1),
        "loop 2-16-16-1 tanh, 100 rows": lambda: by_hand([2, 16, 16, 1], "tanh", 100),
        "loop 2-16-16-1 relu, 100 rows": lambda: by_hand([2, 16, 16, 1], "relu", 100),
        "plain sums and products": lambda: plain(lambda a, b: (a * b + a) * (a + b) + b * b),
        "plain polynomial": lambda: plain(lambda a, b: 3 * a**3 - 2 * a * b + b**2 - 5),
        "plain chain of 100,000": lambda: (
            lambda: chain(50_000, lambda y: y * 0.999 + 1, nn.Value(1)).backward()
        ),
        "predict 2-16-16-1, 1 row": lambda: predict([2, 16, 16, 1], 1),
        "predict 30-8-1, 1,000 rows": lambda: predict([30, 8, 1], 1000),
        "predict 64-96-10, 50 rows": lambda: predict([64, 96, 10], 50),
        "grad twice, 10 operations": lambda: second(bump),
        "grad twice, 1,000 operations": lambda: second(lambda x: chain(1000, nn.sin, x)),
        "build 2-4-1": lambda: lambda: model([2, 4, 1], "tanh"),
        "build 100-200-10": lambda: lambda: model([100, 200, 10], "tanh"),
        "NumPy fit 2-4-1, mse, 4 rows": lambda: fit([2, 4, 1], "tanh", "mse", 4, True),
        "NumPy fit 30-8-1, bce": lambda: fit([30, 8, 1], "tanh", "bce", 2048, True),
        "NumPy predict 30-8-1, 10,000 rows": lambda: predict([30, 8, 1], 10_000, True),
        "NumPy build 100-200-10": lambda: lambda: model([100, 200, 10], "tanh", tensors=True),
    }


def load(checkout: Path) -> Any:
    """Import the package from `checkout`. Clearing sys.modules lets two versions coexist."""
    for name in [name for name in sys.modules if name.startswith("micrograd_nn")]:
        del sys.modules[name]
    sys.path.insert(0, str(checkout))
    nn: Any = __import__("micrograd_nn.tensor")
    nn.tanh(nn.tensor.Tensor([0]).data)  # makes this version import and cache its own backend
    return nn


if __name__ == "__main__":
    both = [jobs(load(folder)) for folder in (Path(sys.argv[1]), Path(__file__).parents[1])]
    print("| Job | Other checkout, ms | This checkout, ms | This time / other time |")
    for name in (name for name in both[0] if "".join(sys.argv[2:]) in name):
        rivals = []
        for checkout in both:
            random.seed(0)
            rivals.append(checkout[name]())
        theirs, ours, ratio = take_turns(rivals)
        print(f"| {name} | {theirs * 1e3:.3g} | {ours * 1e3:.3g} | {ratio:.2f} |", flush=True)
