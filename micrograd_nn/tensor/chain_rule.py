"""The chain rule for arrays. Read it beside graph.py's, whose heart is `grads[x] += slope * grad`.

Now grad is an array of the result's shape, and x needs a part of its own shape. So the product
becomes `times`. An operation that goes entry by entry, like * or tanh, has an array for its slope.
If x was broadcast, the product is too large, and is summed back down:

>>> times(np.array([1.0, 2.0, 3.0]), grad=np.ones((2, 3)), shape=(3,))
array([2., 4., 6.])

An operation on whole arrays, like @ or .T, has a function for its slope, from grad to the part:

>>> times(lambda g: g.T, grad=np.ones((2, 3)), shape=(3, 2)).shape
(3, 2)

The part that x[i] sends to x is nearly all zeros, so it comes as a `Patch`, which leaves them out.
A first reading can skip the `else` that deals with it.
"""

from typing import Any

import numpy as np

from ..graph import N
from ..value import Node
from . import own_operations
from .arrays import Array, Shape
from .shapes import Patch, unbroadcast


def chain_rule(nodes: list[N]) -> dict[N, Array]:
    """The gradient of each node in a history, constants aside.

    One array may be the gradient of several nodes, so a sum goes into a new array.
    """
    grads = {nodes[-1]: np.ones(nodes[-1].shape)}  # ∂root/∂root is 1
    patched: set[N] = set()
    for node in reversed(nodes):
        if node.inputs:  # a leaf has nobody to pass to
            grad = grads[node]
            for x, operand, slope in zip(node.inputs, node.operands, slopes(node)):
                if x.is_constant:  # nobody needs the gradient of the data, and it would be costly
                    continue
                part = times(slope, grad, operand.shape)
                if type(part) is not Patch:
                    grads[x] = grads[x] + part if x in grads else part
                else:  # a Patch is quick only if it is added in place
                    if x not in patched:  # for which x needs an array that nobody shares
                        grads[x] = np.array(grads[x]) if x in grads else np.zeros(operand.shape)
                        patched.add(x)
                    grads[x] = part.add_to(np.asarray(grads[x]))
    return grads


def times(slope: Any, grad: Array, shape: Shape) -> Any:
    """`slope * grad`, for an input of this shape."""
    if callable(slope):
        return slope(grad)
    part = grad if type(slope) is float and slope == 1 else slope * grad  # + only hands grad on
    return part if part.shape == shape else unbroadcast(part, shape)


def slopes(node: Node) -> Any:
    """One slope for each of a Tensor's inputs, from its operation's second formula."""
    if node.op.is_built_in:
        return node.op.differentiate(node.y, node.operands)
    return own_operations.slopes(node)  # the same call, on copies that you are free to edit
