"""Everything that the scalar code asks of this backend, when it meets an array. See door.py."""

from collections.abc import Iterator

import numpy as np

from ..value import Value
from .arrays import Array, as_array
from .elementwise import apply
from .losses import SOFTMAX, cross_entropy, softmax
from .packing import move
from .tensor import Tensor

__all__ = [
    "SOFTMAX", "Tensor", "apply", "array_of_nodes", "as_array", "batches",
    "cross_entropy", "move", "softmax",
]  # fmt: skip


def batches(X: Array, y: Array, keys: memoryview, size: int) -> Iterator[tuple[Array, Array]]:
    order = np.argsort(keys)
    for start in range(0, len(X), size):
        chosen = order[start : start + size]
        yield X[chosen], y[chosen]


def array_of_nodes(nodes: list[Value]) -> object:
    return np.fromiter(nodes, dtype=object)
