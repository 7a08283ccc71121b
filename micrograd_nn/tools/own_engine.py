"""Copies a graph from a student's own engine into library Values, to draw it or explain it.

The engine is that of lesson 1 and one_page.py: each node has `.data`, `.grad`, `.inputs` and
`.slopes`. The copy keeps the student's slopes, so it works for operations that the student added.
It also keeps each `.grad`, which `draw` compares with the result of the library's chain rule.
"""

from typing import Any

from ..ops import Op, as_float
from ..support.tables import as_list
from ..value import Value


def as_library_value(root: Any, accepted: str) -> Value:
    """Return `root` itself if it is a library Value, and otherwise a copy of its graph.

    `accepted` says which objects the caller accepts. It is the start of the error message.
    """
    if isinstance(root, Value):
        return root
    copies: dict[int, Value] = {}
    waiting, opened = [root], set()
    while waiting:  # we use a loop, because recursion would fail on a long chain of operations
        node = waiting[-1]
        if not all(hasattr(node, field) for field in ("data", "grad", "inputs", "slopes")):
            raise TypeError(
                f"{accepted}, but got a {type(node).__module__}.{type(node).__qualname__}. A Value "
                "from your own engine also works, if it has .data, .grad, .inputs and .slopes."
            )
        if id(node) not in opened:  # copy the node's inputs first, and then return to the node
            opened.add(id(node))
            waiting += reversed(as_list(node.inputs))
        elif id(waiting.pop()) not in copies:
            copies[id(node)] = _copy(node, [copies[id(x)] for x in as_list(node.inputs)])
    return copies[id(root)]


def _copy(node: Any, inputs: list[Value]) -> Value:
    name = str(getattr(node, "op", "")) or "f"
    slopes = [as_float(slope) for slope in as_list(node.slopes)]
    if len(slopes) != len(inputs):
        raise ValueError(
            f"The operation {name} has {len(inputs)} inputs but {len(slopes)} slopes. "
            "Give one slope for each input."
        )
    op = Op(name, lambda *_: node.data, lambda *_: slopes)
    copy = op(*inputs) if inputs else Value(node.data)
    copy.label, copy.grad = str(getattr(node, "label", "")), node.grad
    return copy
