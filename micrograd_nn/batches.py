"""A batch is nested lists on the scalar engine, and one array on the NumPy backend.

These helpers do the same thing to both, so that a loss is written once: a loop for lists, and a
single call for a Tensor or an array.

>>> mean(each(lambda a, b: a * b, [1.0, 2.0], [3.0, 4.0]))
5.5
"""

from collections.abc import Callable
from typing import Any

from .checks.inputs import data_of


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


def mean(batch: Any) -> Any:
    """The mean of every entry. Rows are equally long, so it is the mean of their means."""
    if isinstance(batch, list):
        return sum(mean(entry) for entry in batch) / len(batch)
    return batch.mean() if hasattr(batch, "mean") else batch


def total(row: Any) -> Any:
    return sum(row) if isinstance(row, list) else row.sum(axis=-1, keepdims=True)


def largest(row: Any) -> Any:
    """The largest number in a row, as a constant."""
    if isinstance(row, list):
        return max(map(data_of, row))
    return data_of(row).max(axis=-1, keepdims=True)


def pick(row: Any, k: Any) -> Any:
    """Entry k of a row."""
    if isinstance(row, list):
        return row[int(k)]
    if row.ndim == 1:
        return row[[int(k)]]
    return row[k.__array_namespace__().arange(len(k))[:, None], k.astype(int)[:, None]]


def take(batch: Any, indices: Any) -> Any:
    """These rows of a batch."""
    return [batch[i] for i in indices] if isinstance(batch, list) else batch[indices]


def shuffled_indices(batch: Any, rng: Any) -> Any:
    """Give each row a random 64-bit key and sort by it, which both backends can do quickly."""
    keys = memoryview(rng.randbytes(8 * len(batch))).cast("Q")
    if isinstance(batch, list):
        return sorted(range(len(batch)), key=keys.__getitem__)
    return batch.__array_namespace__().argsort(keys)
