"""The backward step, when something goes wrong: whose fault is it, and does it matter?"""

from collections.abc import Sequence
from math import inf, nan
from typing import Any

from ..operators import Operators
from ..ops import Op
from ..primitives import lib
from .formulas import WrongSlopes
from .inputs import is_array, is_finite, is_node
from .results import NOT_PORTABLE, describe, first_fault, needs_floats


class Attempt(Operators):
    """A number whose arithmetic keeps an error for later instead of raising it.

    A row computes all its slopes at once. On Attempts, one that fails cannot stop the others.
    """

    def __init__(self, data: Any, error: Exception | None = None) -> None:
        self.data, self.error = data, error

    def record(self, op: Op, inputs: tuple[Any, ...]) -> "Attempt":
        for x in inputs:
            if isinstance(x, Attempt) and x.error:
                return x
        try:
            return Attempt(op(*[x.data if isinstance(x, Attempt) else x for x in inputs]))
        except (ArithmeticError, ValueError) as error:
            return Attempt(nan, error)


def careful_slopes(op: Op, y: Any, operands: Sequence[Any], wanted: list[Any]) -> Any:
    """op's slopes. One that cannot be computed is an error only if it is `wanted`."""
    try:
        return op.slopes(y, *operands)
    except (ArithmeticError, ValueError, TypeError) as error:
        if needs_floats(error) and not isinstance(y, float) and not isinstance(error, WrongSlopes):
            raise TypeError(f"The slopes of {op.name} fail here. {NOT_PORTABLE}") from error
        if isinstance(error, TypeError):
            raise TypeError(f"{_form(op)} They failed: {error}") from error
        return _one_by_one(op, y, operands, wanted, error)


def _one_by_one(op: Op, y: Any, operands: Any, wanted: list[Any], error: Exception) -> list[Any]:
    try:
        slopes = list(op.slopes(Attempt(y), *map(Attempt, operands)))
    except TypeError:  # written with `math`, so the slopes cannot be told apart
        raise _no_slope(op, operands, error) from error
    for slope, is_wanted in zip(slopes, wanted, strict=False):
        if is_wanted and isinstance(slope, Attempt) and slope.error:
            raise _no_slope(op, operands, slope.error) from slope.error
    return [slope.data if isinstance(slope, Attempt) else slope for slope in slopes]


def fault_in(nodes: list[Any]) -> Exception:
    """The error for the first step of a backward pass whose gradient was not a finite float."""
    advice = "is too large for a float. Scale the numbers down."
    for node in reversed(nodes):
        step = describe(node.op, node.operands) if node.inputs else f"{node!r:.60}"
        if not is_finite(node.grad):
            return OverflowError(f"The gradient that reaches {step} {advice}")
        for x, slope in zip(node.inputs, node.slopes() if node.inputs else (), strict=True):
            if is_node(x) and not is_finite(slope * node.grad):
                _check_slope(node, getattr(slope, "slope", slope))
                return OverflowError(f"The gradient through {step} {advice}")
    return OverflowError(f"A gradient {advice}")


def _check_slope(node: Any, slope: Any) -> None:
    """Raise if the slope itself is at fault, and not just its product with the gradient."""
    operands = node.operands
    if callable(slope) or is_finite(slope):
        return
    if is_node(slope):
        raise TypeError(f"{_form(node.op)} They must not use any other node; make it an operand.")
    if is_array(node):  # NumPy gave inf or nan. On floats, that entry raises the right error.
        slope, y, *operands = first_fault(lib(node.y), slope, (slope, node.y, *operands))
        careful_slopes(node.op, y, operands, [is_node(x) for x in node.inputs])
    raise _no_slope(node.op, operands, OverflowError() if slope in (inf, -inf) else ValueError())


def _form(op: Op) -> str:
    return f"The slopes of {op.name} must take (y, *operands) and return a tuple, one per operand."


def _no_slope(op: Op, operands: Sequence[Any], error: Exception) -> Exception:
    step = describe(op, operands)
    if isinstance(error, OverflowError):
        return OverflowError(f"The slope of {step} is too large for a float.")
    return ValueError(f"{step} has a value but no slope. Keep the operands off this point.")
