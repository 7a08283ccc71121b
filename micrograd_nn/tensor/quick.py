"""Shortcuts for speed. Each docstring starts with the plain expression that it is equivalent to.

NumPy has a fixed cost for each row or matrix that it loops over, and we often have many small ones.
A single large matrix product avoids that cost. Functions such as tanh and cosh are slow on many
processors, so we also call them as little as we can. You do not need to read this file.
"""

from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from .. import ops
from .arrays import Array, Axis

TEXTBOOK_SLOPES: dict[ops.Op, Callable[[Array], Array]] = {
    ops.tanh: lambda y: 1.0 - y * y,
    ops.sigmoid: lambda y: y * (1.0 - y),
}


def differentiate(op: ops.Op, y: Array, operands: tuple[Any, ...]) -> Any:
    """op.differentiate(y, operands). The textbook's slopes need only y, and no exponential."""
    if op not in TEXTBOOK_SLOPES or y.size < 4096:  # on a small array, extra calls cost more
        return op.differentiate(y, operands)
    slope = TEXTBOOK_SLOPES[op](y)
    is_saturated = slope < 0.001  # here, the rounding error of y would cost the slope its digits
    if count := np.count_nonzero(is_saturated):
        if count > y.size / 4:  # selecting that many entries takes longer than it saves
            return op.differentiate(y, operands)
        where = np.flatnonzero(is_saturated)
        slope.put(where, *op.slopes(y.take(where), operands[0].take(where)))
    return (slope,)


def matmul(a: Array, b: Array) -> Any:
    """a @ b."""
    if a.ndim == b.ndim == 2:
        return a.dot(b)
    if a.ndim < 2 or b.ndim != 2 or not a.size:
        return a @ b
    return (rows(a) @ b).reshape(*a.shape[:-1], b.shape[1])


def rows(x: Array) -> Array:
    """x.reshape(-1, x.shape[-1]): all the rows of x as one matrix."""
    return x if x.ndim == 2 else x.reshape(-1, x.shape[-1])


def total(x: Array, axis: Axis, keepdims: bool = False) -> Any:
    """x.sum(axis, keepdims=keepdims). Multiplying by a vector of ones sums the last axis."""
    if axis in (-1, x.ndim - 1, (x.ndim - 1,)) and x.ndim > 1 and x.size:
        return rows(x).dot(_filled(x.shape[-1], 1.0)).reshape(x.shape[:-1] + (1,) * keepdims)
    return x.sum(axis, keepdims=keepdims)


def sum_of_rows(x: Array, factor: float = 1.0) -> Any:
    """factor * x.sum(axis=0)."""
    if x.ndim == 2:
        return _filled(len(x), float(factor)).dot(x)
    return sum_of_rows(x.reshape(len(x), prod(x.shape[1:])), factor).reshape(x.shape[1:])


def add_at(x: Array, key: tuple[Any, ...], g: Array) -> None:
    """np.add.at(x, key, g). That function is much faster on single entries than on rows."""
    if len(key) == 1 and key[0].dtype.kind == "i" and x.size and x.flags.c_contiguous:
        width = x.size // len(x)
        entries = key[0].reshape(-1, 1).astype(int) * width + np.arange(width)
        x, key, g = x.reshape(-1), (entries.ravel(),), g.ravel()
    np.add.at(x, key, g)


_filled = lru_cache(maxsize=16)(np.full)
