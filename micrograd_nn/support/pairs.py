"""A column minus a flat vector broadcasts, so that each output would meet every target.

While `fit` runs the first loss, that is refused as it happens: N × N numbers may not fit in memory.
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
