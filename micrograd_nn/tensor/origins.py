"""Finding the operation that produced the input of a loss function, such as a sigmoid.

Operations that only move entries are skipped, because sigmoid(z).T equals sigmoid(z.T).
"""

import numpy as np

from ..graph import history
from ..ops import Op
from .shapes import Move
from .tensor import Constant, Tensor


def sources(y: Tensor) -> list[Tensor]:
    """Return the nodes that computed the entries of y, skipping operations that only move them."""
    if _computes(y):
        return [y]
    nodes = history(y, stop=_computes)
    found = list(filter(_computes, nodes))
    if len({node.op for node in found}) == 1:
        return found
    # Several outputs were joined, and y may be a slice of them. Number them to see which remain.
    marks = _moved(nodes, {x: Constant(np.full(x.shape, i)) for i, x in enumerate(found)})
    return [found[int(i)] for i in np.unique(marks.y)]


def input_of(y: Tensor, op: Op) -> Tensor | None:
    """If y is op(z), and the .data of both is unchanged since then, return z."""
    if not all(x.op is op and _is_as_recorded(x) for x in sources(y)):
        return None
    nodes = history(y, stop=_computes)
    return _moved(nodes, {x: x.inputs[0] if x.op is op else x for x in nodes if _computes(x)})


def _computes(node: Tensor) -> bool:
    return not isinstance(node.op, Move)


def _is_as_recorded(node: Tensor) -> bool:
    pairs = [(node, node.y), *zip(node.inputs, node.operands)]
    return all(x._numbers() is then or np.array_equal(x._numbers(), then) for x, then in pairs)


def _moved(nodes: list[Tensor], stand_ins: dict[Tensor, Tensor]) -> Tensor:
    """Repeat the moves that led to the last node, starting from substitutes for its sources."""
    for node in nodes:
        if not _computes(node):
            settings = node.operands[len(node.inputs) :]
            stand_ins[node] = Tensor.record(node.op, [stand_ins[x] for x in node.inputs], *settings)
    return stand_ins[nodes[-1]]
