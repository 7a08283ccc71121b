"""The forward step, checked: a result is a finite float, or the error names what made it."""

from collections.abc import Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any

from ..primitives import lib
from .inputs import as_array, as_float, is_finite

if TYPE_CHECKING:
    from ..ops import Op

NOT_PORTABLE = (
    "A formula written with `math` or `if` only works on single floats. Write it with arithmetic "
    "and micrograd_nn's own functions (exp, maximum, x > 0, ...), and it works everywhere."
)


def evaluate(op: "Op", xs: Sequence[Any]) -> Any:
    """op(*xs) for plain numbers or arrays, with no graph."""
    for x in xs:
        if hasattr(x, "__array_namespace__") and not isinstance(x, float) and x.shape:
            np = lib(x)
            with np.errstate(all="ignore"):
                y = array_result(np, op, [as_array(np, x, copy=None) for x in xs])
            return y.view(type(x)) if hasattr(x, "counts") else y  # see formulas.py
    return float_result(op, [as_float(x) for x in xs])


def float_result(op: "Op", operands: Sequence[Any]) -> float:
    try:
        y = op.value(*operands)
    except (ArithmeticError, ValueError, TypeError) as error:
        raise failure(op, operands, error) from error
    if type(y) is float and isfinite(y):
        return y
    if isinstance(y, complex) or y != y and not isinstance(operands[0], list):  # noqa: RUF021
        raise failure(op, operands, ValueError())
    if isinstance(y, float) and not isfinite(y):
        raise failure(op, operands, OverflowError())
    return as_float(y)  # a user's formula may give an int, a bool or one of NumPy's numbers


def array_result(np: Any, op: "Op", operands: Sequence[Any]) -> Any:
    """Like `float_result`, entry by entry. The caller has switched NumPy's warnings off."""
    try:
        y = np.asarray(op.value(*operands), dtype=float)
    except (ArithmeticError, ValueError, TypeError) as error:
        common_shape(np, op, operands)
        if needs_floats(error):
            raise TypeError(f"{op.name} cannot take an array. {NOT_PORTABLE}") from error
        raise failure(op, operands, error) from error
    if y.shape != getattr(operands[0], "shape", None) and y.shape != common_shape(np, op, operands):
        raise TypeError(f"{op.name} must give one result for each entry. {NOT_PORTABLE}")
    if not is_finite(y):
        numbers = first_fault(np, y, operands)
        float_result(op, numbers)  # on floats the same fault raises, with the right kind of error
        raise failure(op, numbers, OverflowError())
    return y


def shape_result(np: Any, op: "Op", operands: Sequence[Any]) -> Any:
    """The same for a row that takes whole arrays."""
    try:
        y = np.asarray(op.value(*operands))
    except ValueError as error:
        inner = "The left needs as many columns as the right has rows."
        raise ValueError(
            f"{describe(op, operands)}: {inner if op.name == '@' else error}"
        ) from error
    if not is_finite(y):
        if not operands[0].size:
            raise ValueError(f"{describe(op, operands)} needs at least one entry.")
        raise failure(op, operands, OverflowError())
    return y


def common_shape(np: Any, op: "Op", operands: Sequence[Any]) -> Any:
    try:
        return np.broadcast(*operands).shape
    except ValueError:
        raise ValueError(
            f"{describe(op, operands)}: the shapes do not broadcast. Counting from the last axis, "
            "the sizes must be equal or 1."
        ) from None


def first_fault(np: Any, faulty: Any, arrays: Sequence[Any]) -> list[float]:
    """The entries of `arrays` at the first place where `faulty` is not finite."""
    faulty, *arrays = np.broadcast_arrays(faulty, *arrays)
    place = np.argmin(np.isfinite(faulty))
    return [float(array.flat[place]) for array in arrays]


def needs_floats(error: Exception) -> bool:
    """Whether this is how `math` (TypeError) or `if` (NumPy's ValueError) reacts to an array."""
    if "positional argument" in str(error):
        return False
    return isinstance(error, TypeError) or "truth value" in str(error)


def failure(op: "Op", operands: Sequence[Any], error: Exception) -> Exception:
    step = describe(op, operands)
    if isinstance(error, TypeError):
        return TypeError(f"{step} cannot be computed: {error}")
    if not all(is_finite(x) for x in flat(operands) if isinstance(x, float) or hasattr(x, "dtype")):
        return ValueError(f"{step} was given nan or inf. Has a .data been set to one?")
    if isinstance(error, ZeroDivisionError):
        return ZeroDivisionError(f"{step} divides by zero. Keep the divisor away from 0.")
    if isinstance(error, ArithmeticError):
        return OverflowError(f"{step} is too large for a float. Scale the numbers down.")
    return ValueError(f"{step} is not a real number. Keep the operands where {op.name} is defined.")


def flat(operands: Sequence[Any]) -> list[Any]:
    """The operands, with any list among them, such as a neuron's weights, spread out."""
    return [x for part in operands for x in (part if isinstance(part, list) else [part])]


def describe(op: "Op", operands: Sequence[Any]) -> str:
    return write_call(op.name, [_show(x) for x in operands])


def write_call(name: str, operands: list[str]) -> str:
    """One step as it would be typed: 'log(-1.0)', '(-4.0) ** 0.5'."""
    if name in ("+", "-", "*", "/", "**", "@") and len(operands) == 2:
        return f" {name} ".join(map(bracket, operands))
    return f"{name}({', '.join(operands)})"


def bracket(operand: str) -> str:
    return f"({operand})" if operand.startswith("-") else operand


def _show(x: Any) -> str:
    if isinstance(x, list):
        return f"[{', '.join(map(_show, x[:4]))}{', ...' if len(x) > 4 else ''}]"
    if getattr(x, "shape", ()):
        return f"<array of shape {x.shape}>"
    return str(x if hasattr(x, "shape") else getattr(x, "data", x))
