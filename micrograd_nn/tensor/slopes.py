"""How a Tensor's slopes meet the chain rule, whose one line is `grads[x] += slope * grad`.

Between Values, slope and grad are numbers. Between Tensors, grad is an array g of the result's
shape, and x needs a part of its own shape. A row gives the slope in one of two ways.

A row that goes entry by entry, like * or tanh, gives an array to multiply g by. If x was broadcast,
the product is too large, and is summed back down:

>>> g = np.ones((2, 3))
>>> 0.0 + Slope(np.array([1.0, 2.0, 3.0]), shape=(3,)) * g
array([2., 4., 6.])

A row for whole arrays, like @ or .T, gives a function from g to the part:

>>> (0.0 + Slope(lambda g: g.T.copy(), shape=(3, 2)) * g).shape
(3, 2)

`Slope` gives both the same * and +, so that `chain_rule` serves Tensors unchanged.
"""

from typing import Any, Self

import numpy as np

from ..value import Node
from . import own_rows
from .arrays import Array, Shape
from .shapes import Patch, unbroadcast


def slopes_of(node: Node) -> list["Slope | NoSlope"]:
    """One slope for each of a Tensor's inputs, from its row's second formula."""
    if not node.inputs:
        return []
    if node.op.is_built_in:
        slopes = node.op.differentiate(node.y, node.operands)
    else:  # the same call, on copies that a row of your own is free to edit
        slopes = own_rows.slopes(node)
    edges = []
    for x, operand, slope in zip(node.inputs, node.operands, slopes):
        edges.append(NoSlope() if x.is_constant else Slope(slope, operand.shape, node.y.ndim))
    return edges


class Slope:
    """The slope on the edge to an input of this `shape`, from a result that has `ndim` axes."""

    __array_priority__ = 1  # NumPy then leaves `array += slope * grad` to our __radd__

    def __init__(self, slope: Any, shape: Shape, ndim: int = 0) -> None:
        self.slope, self.shape, self.ndim = slope, shape, ndim

    def __mul__(self, g: float | Array) -> Self:
        """`slope * grad`: find this edge's part, as a new array, and keep it for the += below."""
        if isinstance(g, float):  # as at the root, whose gradient is a plain 1
            g = np.array(g, ndmin=self.ndim)
        if callable(self.slope):
            self.part = self.slope(g)
        elif type(self.slope) is float and self.slope == 1:  # as for +, which only hands g on
            self.part = g.copy() if g.shape == self.shape else unbroadcast(g, self.shape)
        else:
            self.part = unbroadcast(self.slope * g, self.shape)
        return self

    def __radd__(self, so_far: Any) -> Any:
        """`grads[x] +=`: add the part to the input's sum, which starts as a plain 0."""
        is_first = type(so_far) is float
        if isinstance(self.part, Patch):  # from x[i]: only a few entries have anything to add
            return self.part.add_to(np.zeros(self.shape) if is_first else np.asarray(so_far))
        if is_first:
            return self.part
        so_far += self.part
        return so_far


class NoSlope:
    """A constant needs no gradient, and that of a whole batch of data would be costly."""

    def __mul__(self, g: object) -> float:
        return 0.0
