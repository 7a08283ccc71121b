"""Running a custom operation. It gets copies that it may modify, and its results are checked."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..ops import Op
from ..support.errors import FAULTS, bad_slopes, describe
from ..value import Node
from .arrays import Array
from .shapes import Rule, WholeOp


@np.errstate(all="ignore")
def value(op: Op, operands: Sequence[Array]) -> Array:
    if isinstance(op, WholeOp):
        return np.array(op.value(*[x.copy() for x in operands]), dtype=float)
    y = np.array(op.value(*map(_like_floats, operands)), dtype=float)
    if y.shape != np.broadcast(*operands).shape:
        raise TypeError(
            "an Op must return one result per entry. For other operations, use WholeOp."
        )
    return y


def slopes(node: Node) -> Sequence[object]:
    op, numbers = node.op, (node.y, *node.operands)
    if not isinstance(op, WholeOp):
        y, *xs = map(_like_floats, numbers)
        return op.differentiate(y, xs, _as_array)  # type: ignore[no-any-return]
    rules = op.slopes(*[x.copy() for x in numbers])
    is_complete = isinstance(rules, (tuple, list)) and len(rules) == len(node.inputs)
    if not is_complete or not all(map(callable, rules)):
        raise bad_slopes(
            op.name, "For a WholeOp, each slope is a function of the result's gradient g."
        )
    return [_checked(rule, node, i) for i, rule in enumerate(rules)]


def _checked(rule: Rule, node: Node, i: int) -> Rule:
    def checked_rule(g: Array) -> Array:
        slope = f"Slope {i} of {describe(node.op.name, node.operands)}"
        try:
            part, shape = _as_array(rule(np.array(g))), node.operands[i].shape
        except FAULTS as error:
            error.add_note(f"{slope} failed for a gradient g of shape {g.shape}.")
            raise
        if part.shape != shape:
            raise ValueError(
                f"{slope} returned shape {part.shape}, but a gradient must have the shape of its "
                f"operand, {shape}. Check whether a transpose or a sum is missing."
            )
        return part

    return checked_rule


def _as_array(slope: object) -> Array:
    return np.array(slope).astype(float, casting="same_kind", copy=False)  # None raises an error


def _like_floats(x: Array) -> object:
    """Return a copy of x on which a formula behaves as it does on a single float."""
    return x.copy().view(Floats) if x.ndim else float(x)


class Floats(np.ndarray[Any, Any]):
    """An array whose arithmetic follows the rules of Python's numbers.

    In Python, True + True is 2, but in NumPy it is True. Also, `x *= 2` creates a new float, but
    modifies a NumPy array in place, which affects every variable that refers to the array.
    """

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *xs: object, **options: Any) -> object:
        if "out" in options:
            options["out"] = tuple(map(ordinary, options["out"]))
        if ufunc in (np.add, np.subtract, np.negative):
            options["dtype"] = float
        y = getattr(ufunc, method)(*map(ordinary, xs), **options)
        return y.view(Floats) if isinstance(y, np.ndarray) else y

    _refuse: Any = staticmethod(lambda other: NotImplemented)  # Python then runs x = x * 2
    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ipow__ = _refuse


def ordinary(x: object) -> object:
    return x.view(np.ndarray) if isinstance(x, Floats) else x
