"""The chain rule for arrays. Compare it with the line `grads[x] += slope * grad` in graph.py.

Here, grad is an array with the shape of the result, but the contribution to the gradient of x,
called `part`, must have the shape of x. The function `times` therefore replaces `slope * grad`.
What it computes is known as a *vector-Jacobian product*.

For an *elementwise* operation, such as * or tanh, the slope is an array. If x was broadcast, the
product is larger than x, so it is summed over the broadcast axes:

>>> times(np.array([1.0, 2.0, 3.0]), grad=np.ones((2, 3)), shape=(3,))
array([2., 4., 6.])

For an operation on whole arrays, such as @ or .T, the slope is a function from grad to `part`:

>>> times(lambda g: g.T, grad=np.ones((2, 3)), shape=(3, 2)).shape
(3, 2)

The contribution of x[i] to the gradient of x is nearly all zeros, so it is stored as a `Patch`,
which leaves out the zeros. On a first reading, skip the `else` branch that handles a Patch.
"""

from typing import Any

import numpy as np

from ..graph import N
from ..value import Node
from . import own_operations, quick
from .arrays import Array, Shape
from .shapes import Patch, unbroadcast


def chain_rule(nodes: list[N]) -> dict[N, Array]:
    """Return the gradient of each node except the constants. `nodes` is in topological order.

    Several nodes may share one gradient array, so we create a new array when we add gradients.
    """
    grads = {nodes[-1]: np.ones(nodes[-1].shape)}  # ∂root/∂root is 1
    patched: set[N] = set()
    for node in reversed(nodes):
        if node.inputs:  # a leaf has no inputs to pass a gradient to
            grad = grads[node]
            for x, operand, slope in zip(node.inputs, node.operands, slopes(node)):
                if x.is_constant:  # the gradient of the data is not needed, and is slow to compute
                    continue
                part = times(slope, grad, operand.shape)
                if type(part) is not Patch:
                    grads[x] = grads[x] + part if x in grads else part
                else:  # a Patch is fast only if it is added in place
                    if x not in patched:  # so x first needs a gradient array that is not shared
                        grads[x] = np.array(grads[x]) if x in grads else np.zeros(operand.shape)
                        patched.add(x)
                    grads[x] = part.add_to(np.asarray(grads[x]))
    return grads


def times(slope: Any, grad: Array, shape: Shape) -> Any:
    """The array version of `slope * grad`, for an input with the given shape."""
    if callable(slope):
        return slope(grad)
    part = grad if type(slope) is float and slope == 1 else slope * grad  # skip multiplying by 1
    return part if part.shape == shape else unbroadcast(part, shape)


def slopes(node: Node) -> Any:
    """Return one slope for each input of a Tensor, using the `slopes` formula of its operation."""
    if node.op.is_built_in:
        return quick.differentiate(node.op, node.y, node.operands)  # read as op.differentiate
    return own_operations.slopes(node)  # the same call for a custom operation, on copies
