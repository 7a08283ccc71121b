"""Copies a graph from a student's own engine into library Values, to draw it or explain it.

The engine is that of lesson 1 and one_page.py: each node has `.data`, `.grad`, `.inputs` and
`.slopes`. The copy keeps the student's slopes, so it works for operations that the student added.
It also keeps each `.grad`, which `draw` compares with the result of the library's chain rule.
"""

import re
from collections.abc import Callable
from math import isclose, nan
from typing import Any

from .. import ops
from ..ops import Op, as_float
from ..support.errors import describe
from ..support.tables import as_list
from ..value import Value

KNOWN = {op.name: op.value for op in vars(ops).values() if isinstance(op, Op)}
POWER = r"\*\* ?(-?\d+\.?\d*(e[-+]\d+)?)"  # the name of a power holds its exponent, as in "** 2"


class Unnamed(Value):
    """A leaf without a label. It may be an input or a constant, so it is shown by its number."""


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
    y, label = as_float(node.data), str(getattr(node, "label", ""))
    if inputs:
        op = Op(name, _formula(name, as_list(node.inputs), y), lambda *_: slopes)
        copy = Value(y, label, op, tuple(inputs), tuple(x.data for x in inputs))
    else:
        copy = Value(y, label) if label else Unnamed(y)
    copy.grad = node.grad
    return copy


def _formula(name: str, inputs: list[Any], y: float) -> Callable[..., Any]:
    """Return the formula that goes with an operation's name, after checking that it gives y.

    This engine does not store its operands, so a leaf may have been updated since y was computed.
    """
    operands, exponent = [x.data for x in inputs], re.fullmatch(POWER, name)
    formula = (lambda x: ops.power(x, float(exponent[1]))) if exponent else KNOWN.get(name.lower())
    if formula is None:
        return lambda *_: y
    try:
        result = formula(*operands)
    except TypeError:  # a known name with another number of inputs, such as "-" for −x
        return lambda *_: y
    except (ArithmeticError, ValueError):
        result = nan
    if isclose(result, y, rel_tol=1e-6, abs_tol=1e-15):
        return formula
    # A student's own function may differ a little from ours on purpose, as log(p + 1e-7) does.
    is_exact = exponent or name in ("+", "-", "*", "tanh")
    is_near = not is_exact and isclose(result, y, rel_tol=1e-3, abs_tol=1e-6)
    if is_near or all(x.inputs for x in inputs):
        return lambda *_: y
    raise ValueError(
        f"The graph says that {describe(name, operands)} is {y}, which is false. If you have "
        "updated the weights since the forward pass, the graph is out of date, so run the forward "
        "pass again. Otherwise, correct this operation's formula, or give it another name."
    )
