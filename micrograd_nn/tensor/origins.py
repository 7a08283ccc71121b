"""A loss asks what made its input. Moves do not count: sigmoid(z).T is sigmoid(z.T)."""

import numpy as np

from ..graph import history
from ..ops import Op
from .shapes import Move
from .tensor import Constant, Tensor


def sources(y: Tensor) -> list[Tensor]:
    """The nodes that computed y's numbers, which y may only have moved."""
    if _computes(y):
        return [y]
    nodes = history(y, stop=_computes)
    found = list(filter(_computes, nodes))
    if len({node.op for node in found}) == 1:
        return found
    # Heads were joined, and a part may have been picked. Number them, and see which are left.
    marks = _moved(nodes, {x: Constant(np.full(x.shape, i)) for i, x in enumerate(found)})
    return [found[int(i)] for i in np.unique(marks.y)]


def input_of(y: Tensor, op: Op) -> Tensor | None:
    """If y is op(z), and neither has had its .data edited since, return z."""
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
    """The last of the nodes, if the same moves were done to stand-ins for its sources."""
    for node in nodes:
        if not _computes(node):
            settings = node.operands[len(node.inputs) :]
            stand_ins[node] = Tensor.record(node.op, [stand_ins[x] for x in node.inputs], *settings)
    return stand_ins[nodes[-1]]
