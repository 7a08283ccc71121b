"""What may come in, and how a fault is put into words.

The library keeps one promise: every `.data` and `.grad` is a finite float, or an error names the
cause. So a number is checked once, as it enters, and a result once, as it is made.

>>> as_float(True)
1.0
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from math import isfinite
from numbers import Real
from textwrap import shorten

FAULTS = (ArithmeticError, ValueError, TypeError)  # how a formula can fail

GRAPH_CUT = (
    "Turning a node into plain numbers would cut it from the graph and lose its gradient. Use "
    "micrograd_nn's functions (exp(x), x.sum()) in place of math's or NumPy's, or take x.data."
)
NOT_PORTABLE = (
    "A formula written with `math` or `if` only works on single floats. Write it with arithmetic "
    "and micrograd_nn's own functions (exp, maximum, x > 0, ...), and it works everywhere."
)


def as_float(x: object) -> float:
    """Any real number or boolean, as a finite float."""
    if type(x) is float and isfinite(x):
        return x
    if isinstance(x, (int, float, Real, Decimal)):
        if not isfinite(x):
            raise ValueError(f"Expected a finite number, not {x}.")
        return float(x)
    if getattr(x, "shape", None) == () and hasattr(x, "tolist") and x.dtype.kind in "biuf":  # type: ignore[attr-defined]
        return as_float(x.tolist())  # NumPy's True, or an array without axes
    advice = " Take its .data; Value and Tensor do not mix." if hasattr(x, "backward") else ""
    raise TypeError(f"Expected a real number, not the {type(x).__name__} {x!r:.40}.{advice}")


def failure(name: str, operands: Sequence[object], error: Exception) -> Exception:
    """The error to show when the operation `name` fails on these operands."""
    step = describe(name, operands)
    if isinstance(error, TypeError):
        return TypeError(f"{step} cannot be computed: {error}")
    numbers = [x for part in operands for x in (part if isinstance(part, list) else [part])]
    if any(isinstance(x, float) and not isfinite(x) for x in numbers):
        return ValueError(f"{step} was given nan or inf. Has a .data been set to one?")
    if isinstance(error, ZeroDivisionError):
        return ZeroDivisionError(f"{step} divides by zero. Keep the divisor away from 0.")
    if isinstance(error, ArithmeticError):
        return too_large(step)
    return ValueError(f"{step} is not a real number. Keep the operands where {name} is defined.")


def too_large(what: str) -> OverflowError:
    return OverflowError(f"{what} is too large for a float. Scale the numbers down.")


def needs_floats(error: Exception) -> bool:
    """Whether this is how `math` (a TypeError) or `if` (NumPy's ValueError) meets a non-float."""
    if "positional argument" in str(error):
        return False
    return isinstance(error, TypeError) or "truth value" in str(error)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional part: name the extra that it needs."""
    try:
        yield
    except ImportError as error:
        advice = f'in the project\'s folder, run pip install ".[{extra}]"'
        raise ImportError(
            f"{error}. This needs the extra micrograd_nn[{extra}]: {advice}"
        ) from error


def describe(name: str, operands: Sequence[object]) -> str:
    def show(x: object) -> str:
        shape = getattr(x, "shape", ())
        return f"<array of shape {shape}>" if shape else shorten(str(x), 70, placeholder=" ...")

    return write_call(name, [show(x) for x in operands])


def write_call(name: str, operands: list[str]) -> str:
    """One step as it would be typed: 'log(-1.0)', '(-4.0) ** 0.5'."""
    if name in ("+", "-", "*", "/", "**", "@") and len(operands) == 2:
        return f" {name} ".join(map(bracket, operands))
    return f"{name}({', '.join(operands)})"


def bracket(operand: str) -> str:
    """Put a negative number, or a label such as a+b, in brackets. The − in 1e-06 does not count."""
    is_compound = re.search(r"^[-−]|[\w)\]]\s*(?<!\de)[-−+*·×/^@]", operand)
    return f"({operand})" if is_compound else operand
