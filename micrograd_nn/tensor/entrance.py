"""Everything that the scalar code asks of this backend, when it meets an array. See door.py."""

from numpy import argsort, fromiter

from ..value import Value
from .arrays import as_array
from .elementwise import apply
from .losses import SOFTMAX, cross_entropy, softmax
from .packing import move
from .tensor import Tensor

__all__ = [
    "SOFTMAX", "Tensor", "apply", "argsort", "array_of_nodes", "as_array",
    "cross_entropy", "move", "softmax",
]  # fmt: skip


def array_of_nodes(nodes: list[Value]) -> object:
    return fromiter(nodes, dtype=object)
