"""The backward step, checked: a slope that does not exist is an error that names the step.

Only a slope that is needed counts. For y = aᵇ with a = −2, the slope for b holds ln(−2), which
does not exist; but if b is a constant, nobody asks for it.
"""

from collections.abc import Container, Mapping, Sequence
from math import isfinite, isnan, nan
from typing import Any

from .errors import FAULTS, NOT_PORTABLE, describe, needs_floats, too_large
from .graph import N
from .node import Node
from .operation import Op
from .operators import Operators
from .ops import TABLE
from .tables import shape_of


def checked_slopes(
    node: Node, y: object, operands: Sequence[object], needed: Container[Node] | None = None
) -> Sequence[Any]:
    """The node's op.slopes(y, *operands). By default, all inputs but the constants are needed."""
    op = node.op
    if op is None:
        return ()
    try:
        slopes: Sequence[object] = op.slopes(y, *operands)
    except FAULTS as error:
        if needs_floats(error) and not isinstance(y, float):
            raise TypeError(f"The slopes of {op.name} fail here. {NOT_PORTABLE}") from error
        if isinstance(error, TypeError):
            raise _wrong_form(op, f"They failed: {error}") from error
        attempts = _attempts(node, op, [y, *operands], error)
        for x, slope in zip(node.inputs, attempts):
            if slope.error and not x.is_constant and (needed is None or x in needed):
                raise _no_slope(node, slope.error) from slope.error
        slopes = [slope.data for slope in attempts]
    if op in TABLE:
        return slopes
    # Any other row may have slipped: (slope) for (slope,), or a number that is not a float.
    if not isinstance(slopes, (tuple, list)) or len(slopes) != len(operands):
        raise _wrong_form(op, "A single slope is written (slope,).")
    if not isinstance(y, Node) and any(isinstance(slope, Node) for slope in slopes):
        raise _wrong_form(op, "They must not use any other node; make it an operand.")
    return [s if isinstance(s, Node) or shape_of(s) else _real(s) for s in slopes]


def check_gradients(grads: Mapping[N, float]) -> None:
    """Raise for the first step of a backward pass that gave inf or nan."""
    if isfinite(sum(grads.values())):
        return
    for node, grad in reversed(list(grads.items())):
        if not node.is_constant and not isfinite(grad):
            raise too_large(f"The gradient that reaches {step_of(node)}")
        for x, slope in zip(node.inputs, node.slopes()):
            if not x.is_constant and isnan(slope):
                raise _no_slope(node, ValueError())
            if not x.is_constant and not isfinite(slope * grad):
                raise too_large(f"The gradient through {step_of(node)}")


def step_of(node: Node) -> str:
    return describe(node.op.name, node.operands) if node.op else f"{node!r:.60}"


class Attempt(Operators):
    """A number whose arithmetic keeps an error for later, in place of raising it."""

    def __init__(self, data: object, error: Exception | None = None) -> None:
        self.data, self.error = data, error

    def record(self, op: Op, given: Sequence[object]) -> "Attempt":
        for x in given:
            if isinstance(x, Attempt) and x.error:
                return x
        try:
            return Attempt(op(*[x.data if isinstance(x, Attempt) else x for x in given]))
        except (ArithmeticError, ValueError) as error:
            return Attempt(nan, error)


def _attempts(node: Node, op: Op, numbers: list[object], error: Exception) -> list[Attempt]:
    """A row computes all its slopes at once. On Attempts, one that fails cannot stop the others."""
    try:
        slopes = op.slopes(*map(Attempt, numbers))
    except TypeError:  # written with `math`, so the slopes cannot be told apart
        raise _no_slope(node, error) from error
    return [slope if isinstance(slope, Attempt) else Attempt(slope) for slope in slopes]


def _real(slope: Any) -> float:
    """nan stands for "no slope", which is an error only if that slope is needed."""
    return nan if slope is None or isinstance(slope, complex) else float(slope)


def _wrong_form(op: Op, detail: str) -> TypeError:
    form = "must take (y, *operands) and return a tuple, with one slope per operand"
    return TypeError(f"The slopes of {op.name} {form}. {detail}")


def _no_slope(node: Node, error: Exception) -> Exception:
    if isinstance(error, OverflowError):
        return too_large(f"The slope of {step_of(node)}")
    return ValueError(
        f"{step_of(node)} has a value but no slope. Keep the operands off this point."
    )
