"""The slopes between Tensors, in the form that `chain_rule` multiplies by.

>>> 0.0 + Slope(2.0, shape=(3,), ndim=2) * np.ones((2, 3))
array([4., 4., 4.])
"""

from collections.abc import Mapping
from typing import Self

import numpy as np

from ..errors import too_large
from ..graph import N
from ..node import Node
from ..slopes import checked_slopes, step_of
from ..value import Value
from .arrays import Array, first_fault, is_finite
from .elementwise import VALUES, like_floats
from .shapes import Rule, Shape, WholeOp, unbroadcast


class Slope:
    """The slope on one edge, for the chain rule's line `grads[x] += slope * grad`."""

    __slots__ = ("ndim", "part", "shape", "slope")
    __array_priority__ = 1  # NumPy then leaves `array += slope * grad` to our __radd__

    def __init__(self, slope: float | Array | Rule, shape: Shape, ndim: int) -> None:
        self.slope = slope
        self.shape = shape  # the input's
        self.ndim = ndim  # the result's

    def __mul__(self, grad: float | Array) -> Self:
        """Find this edge's part of the input's gradient, in the input's own shape."""
        if isinstance(grad, float):  # as at the root, whose gradient is a plain 1
            grad = np.array(grad, ndmin=self.ndim)
        part = self.slope(grad) if callable(self.slope) else self.slope * grad
        self.part = part if part.shape == self.shape else unbroadcast(part, self.shape)
        return self

    def __radd__(self, so_far: float | Array) -> Array:
        """The first part is taken as it is: adding it to 0.0 would only copy it."""
        return self.part if type(so_far) is float else so_far + self.part


class NoSlope:
    """A constant needs no gradient, and that of a whole batch of data would be costly."""

    def __mul__(self, grad: object) -> float:
        return 0.0


def edges(node: Node) -> list[Slope | NoSlope]:
    """One Slope for each of a Tensor's inputs."""
    op, y, operands = node.op, node.y, node.operands
    if op is None:
        return []
    if isinstance(op, WholeOp):
        slopes = op.slopes(y, *operands)
    elif op in VALUES:
        slopes = checked_slopes(node, y, operands)
    else:
        slopes = checked_slopes(node, like_floats(y), [like_floats(x) for x in operands])
        slopes = [np.asarray(slope, dtype=float) for slope in slopes]
    return [
        NoSlope() if x.is_constant else Slope(slope, operand.shape, y.ndim)
        for x, operand, slope in zip(node.inputs, operands, slopes)
    ]


def check_gradients(grads: Mapping[N, Array]) -> None:
    """Raise for the first step of a backward pass that gave inf or nan."""
    if all(is_finite(g) for x, g in grads.items() if not (x.inputs or x.is_constant)):
        return  # they always trickle down to a leaf
    for node, grad in reversed(list(grads.items())):
        if not is_finite(grad):
            raise too_large(f"The gradient that reaches {step_of(node)}")
        for edge in edges(node):
            if isinstance(edge, NoSlope) or is_finite((edge * grad).part):
                continue
            if node.op is not None and not callable(edge.slope):
                # NumPy only gives inf or nan. On Values, that entry raises the right error.
                numbers = zip(node.inputs, first_fault(edge.slope * grad, node.operands))
                given = [n if x.is_constant else Value(n) for x, n in numbers]
                Value(0.0).record(node.op, given).backward()
            raise too_large(f"The gradient through {step_of(node)}")
