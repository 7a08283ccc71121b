"""The training loop: forward, backward, update, again.

>>> from micrograd_nn import MLP, SGD, mse
>>> model = MLP(1, [1], seed=0)
>>> X, y = [[0], [1], [2]], [1, 3, 5]
>>> losses = fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), lr=0.2), epochs=200)
>>> round(model.predict([[10]])[0], 3)
21.0
"""

from collections.abc import Callable, Iterator
from typing import Any

from .batches import shuffled_indices, take
from .checks.training import check_training
from .initialization import Seed, random_source
from .model import Model
from .optim import Optimizer


def fit(
    model: Model, X: Any, y: Any,
    *, loss: Callable[[Any, Any], Any], optimizer: Optimizer, epochs: int,
    batch_size: int | None = None, seed: Seed = None,
    on_epoch: Callable[[int, float], object] | None = None,
) -> list[float]:  # fmt: skip
    """Train `model` on the rows of X and their targets y. Returns the mean loss of each epoch.

    An epoch is one pass over the data: all at once, or shuffled into batches of `batch_size`.
    """
    X, y = model.read(X, "X", model.nin), model.read(y, "y")
    check_training(model, X, y, loss, optimizer, epochs, batch_size)
    rng = random_source(seed)

    def step(inputs: Any, targets: Any) -> float:
        optimizer.zero_grad()
        error = loss(model.forward(inputs), targets)
        error.backward()
        optimizer.step()
        return float(error.data)  # only the number leaves, so the graph is freed

    losses = []
    for epoch in range(epochs):
        try:
            batches = _batches(X, y, batch_size, rng)
            losses.append(sum(step(Xb, yb) * (len(yb) / len(y)) for Xb, yb in batches))
        except OverflowError as error:
            advice = "Scale the data to about -1..1, or lower lr."
            raise OverflowError(
                f"Training diverged in epoch {epoch}. {advice} ({error})"
            ) from error
        if on_epoch is not None:
            on_epoch(epoch, losses[-1])
    return losses


def _batches(X: Any, y: Any, size: int | None, rng: Any) -> Iterator[tuple[Any, Any]]:
    if size is None:
        yield X, y
        return
    order = shuffled_indices(X, rng)
    for start in range(0, len(X), size):
        rows = order[start : start + size]
        yield take(X, rows), take(y, rows)
