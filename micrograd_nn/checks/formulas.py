"""Makes a user's formula mean the same on arrays as on floats.

In Python, True + True is 2. In NumPy it is True, so (x > 0) + (x > 1) would silently differ
between the backends. The library's own rows avoid such sums; users' rows are protected here.
"""

import functools
from collections.abc import Callable
from typing import Any


class WrongSlopes(TypeError):
    """A row's slopes were not one per operand."""


class UserValue:
    def __init__(self, formula: Callable[..., Any]) -> None:
        self.formula = formula

    def __call__(self, *xs: Any) -> Any:
        return _plain(self.formula(*map(_counting, xs)))


class UserSlopes(UserValue):
    def __call__(self, *xs: Any) -> Any:
        slopes, operands = self.formula(*map(_counting, xs)), len(xs) - 1
        if not isinstance(slopes, (tuple, list)) or len(slopes) != operands:
            raise WrongSlopes(f"expected {operands}; a single slope is written (slope,).")
        return tuple(map(_plain, slopes))


def guarded(value: Callable[..., Any], slopes: Callable[..., Any]) -> tuple[Any, Any]:
    """A row's two formulas: as they are if written in this library, and otherwise wrapped."""
    ours = str(getattr(slopes, "__module__", "")).startswith("micrograd_nn.")
    return (value, slopes) if ours else (UserValue(value), UserSlopes(slopes))


def _counting(x: Any) -> Any:
    if isinstance(x, float) or not hasattr(x, "__array_namespace__"):
        return x
    return x.view(_counting_array(x.__array_namespace__()))


def _plain(x: Any) -> Any:
    """A float64, or an ordinary array of them. A node stays a node."""
    if hasattr(x, "__array_namespace__") and x.dtype.kind in "biuf":
        return x.__array_namespace__().asarray(x, dtype=float) if x.ndim else float(x)
    return x


@functools.cache
def _counting_array(np: Any) -> type:
    class Counting(np.ndarray):  # type: ignore[misc]
        """An array whose booleans add and subtract as 1 and 0."""

        counts = True

        def __add__(self, other: Any) -> Any:
            return np.add(self, other, dtype=float)

        def __sub__(self, other: Any) -> Any:
            return np.subtract(self, other, dtype=float)

        def __rsub__(self, other: Any) -> Any:
            return np.subtract(other, self, dtype=float)

        __radd__ = __add__

        def __neg__(self) -> Any:
            return np.negative(self, dtype=float)

    return Counting
