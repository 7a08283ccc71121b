"""A batch is nested lists on the scalar engine, and one array on the NumPy backend.

These helpers do the same thing to both, so that a loss is written once: a loop for lists, and a
single call for a Tensor or an array.

>>> mean(each(lambda a, b: a * b, [1.0, 2.0], [3.0, 4.0]))
5.5
"""

from collections.abc import Callable
from typing import Any

from .checks.inputs import data_of
from .checks.results import shape_result
from .graph import Node
from .ops import Op
from .primitives import lib
from .value import Vector, apply_to_vectors


def each(f: Callable[..., Any], *batches: Any) -> Any:
    """f, entry by entry."""
    if isinstance(batches[0], list):
        return [each(f, *entries) for entries in zip(*batches, strict=True)]
    return f(*batches)


def per_row(f: Callable[..., Any], *batches: Any) -> Any:
    """f, row by row. An array goes in whole, and the helpers below work along its last axis."""
    if isinstance(batches[0], list) and isinstance(batches[0][0], list):
        return [per_row(f, *rows) for rows in zip(*batches, strict=True)]
    return f(*batches)


def apply_to_row(op: Op, row: Any, setting: Any) -> Any:
    """One node for an operation that takes a whole row."""
    if isinstance(row, list):
        return apply_to_vectors(op, [Vector(row)], setting)
    if isinstance(row, Node):
        return row.record_whole(op, (row,), setting)  # type: ignore[attr-defined]
    with lib(row).errstate(all="ignore"):
        return shape_result(lib(row), op, (row, setting))


def mean(batch: Any) -> Any:
    """The mean of every entry. Rows are equally long, so it is the mean of their means."""
    if isinstance(batch, list):
        first, *rest = map(mean, batch)
        return sum(rest, first) / len(batch) if rest else first
    if not getattr(batch, "shape", ()):
        return batch
    return batch.mean() if isinstance(batch, Node) else batch.sum() / batch.size  # type: ignore[attr-defined]


def total(row: Any) -> Any:
    return sum(row) if isinstance(row, list) else row.sum(axis=-1, keepdims=True)


def largest(row: Any) -> Any:
    """The largest number in a row, as a constant."""
    if isinstance(row, list):
        return max(map(data_of, row))
    return data_of(row).max(axis=-1, keepdims=True)


def take(batch: Any, indices: Any) -> Any:
    """These rows of a batch."""
    return [batch[i] for i in indices] if isinstance(batch, list) else batch[indices]


def shuffled_indices(batch: Any, rng: Any) -> Any:
    """Give each row a random 64-bit key and sort by it, which both backends can do quickly."""
    keys = memoryview(rng.randbytes(8 * len(batch))).cast("Q")
    if isinstance(batch, list):
        return sorted(range(len(batch)), key=keys.__getitem__)
    return lib(batch).argsort(keys)
