"""Detecting a loss that broadcasts shapes (N, 1) and (N,), pairing each output with every target.

`fit` turns this check on while it computes the first loss. The error is raised before the operation
runs, because the N × N result may not fit in memory.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

watched = ContextVar("watched", default=False)


@contextmanager
def refused() -> Iterator[None]:
    before = watched.set(True)
    try:
        yield
    finally:
        watched.reset(before)


def check(name: str, operands: Sequence[Any]) -> None:
    shapes = [x.shape for x in operands]
    for n in [shape[0] for shape in shapes if len(shape) == 1]:
        if n > 1 and (n, 1) in shapes:
            raise ValueError(
                f"In the loss, {name} broadcasts a column of shape ({n}, 1) against a vector of "
                f"shape ({n},), which gives {n} x {n} pairs. If both have one entry per example, "
                "flatten the column with .reshape(-1). If you want every pair, for example of an "
                "example and a quantile, write the vector as v[None, :]."
            )
