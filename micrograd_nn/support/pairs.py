"""A column minus a flat vector broadcasts, so that each output would meet every target.

While `fit` runs the first loss, that is refused as it happens: N × N numbers may not fit in memory.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

watched = ContextVar("watched", default=0)  # the batch's N, or 0 at all other times


@contextmanager
def refused(N: int) -> Iterator[None]:
    before = watched.set(N if N > 1 else 0)
    try:
        yield
    finally:
        watched.reset(before)


def check(name: str, operands: Sequence[Any]) -> None:
    N = watched.get()
    if {(N, 1), (N,)} <= {x.shape for x in operands}:
        raise ValueError(
            f"In the loss, {name} meets a column, shape ({N}, 1), and a flat vector, shape ({N},), "
            f"which would make {N} x {N} pairs. Make both flat, with .reshape(-1). If you do mean "
            "all pairs, write the flat one as v[None, :]."
        )
