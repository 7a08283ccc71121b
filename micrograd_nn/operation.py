"""`Op`: one row of the table of operations, and what happens when it is called.

>>> cube = Op("cube", lambda x: x**3, lambda y, x: (3 * x**2,))
>>> cube(2.0), cube.slopes(8.0, 2.0)
(8.0, (12.0,))
"""

import sys
from collections.abc import Callable, Sequence
from math import isfinite
from pkgutil import resolve_name
from typing import Any, Self, TypeVar, overload

from .door import backend, is_array
from .errors import FAULTS, as_float, failure

Formula = Callable[..., Any]


class Recorder:
    """An operand that wants to know what is done to it, such as a `Value`."""

    def record(self, op: "Op", given: Sequence[object]) -> Self:
        """op(*given), where this is one of those given."""
        raise NotImplementedError

    def unary(self, op: "Op") -> Self:
        return self.record(op, (self,))

    def binary(self, op: "Op", a: object, b: object) -> Self:
        return self.record(op, (a, b))


R = TypeVar("R", bound=Recorder)
T = TypeVar("T")


class Op:
    """An operation: y = value(*xs), and slopes(y, *xs) = (∂y/∂x₁, …, ∂y/∂xₙ)."""

    def __init__(self, name: str, value: Formula, slopes: Formula) -> None:
        self.name, self.value, self.slopes = name, value, slopes

    # For type checkers: a node gives a node, numbers give a float, and an array gives an array.
    @overload
    def __call__(self, x: R, /, *others: object) -> R: ...
    @overload
    def __call__(self, x: float, other: R, /, *others: object) -> R: ...
    @overload
    def __call__(self, x: float, /, *others: float) -> float: ...
    @overload
    def __call__(self, x: T, /, *others: T | float) -> T: ...
    @overload
    def __call__(self, *xs: object) -> Any: ...

    def __call__(self, *xs: object) -> Any:
        """Apply it. If an operand is a node, the result is a node that remembers this step."""
        if len(xs) == 1 and type(xs[0]) is float and isfinite(xs[0]):  # as in a slope's formula
            return self.evaluate(xs)
        for x in xs:
            if isinstance(x, Recorder):
                if len(xs) == 1:
                    return x.unary(self)
                return x.binary(self, xs[0], xs[1]) if len(xs) == 2 else x.record(self, xs)
        for x in xs:
            if is_array(x):
                return backend().apply(self, xs)
        return self.evaluate([*map(as_float, xs)])

    def evaluate(self, operands: Sequence[object]) -> float:
        """value(*operands) as a finite float, or an error that names this step."""
        try:
            y = self.value(*operands)
        except FAULTS as error:
            raise failure(self.name, operands, error) from error
        if type(y) is float and isfinite(y):
            return y
        # Only nan differs from itself. In a sum over lists it comes from inf − inf, an overflow.
        if isinstance(y, complex) or (y != y and not isinstance(operands[0], list)):
            raise failure(self.name, operands, ValueError())
        if isinstance(y, float) and not isfinite(y):
            raise failure(self.name, operands, OverflowError())
        return as_float(y)  # a formula may give an int, a bool or one of NumPy's numbers

    def __repr__(self) -> str:
        return f"Op({self.name!r})"

    def __reduce__(self) -> tuple[Formula, tuple[object, ...]]:
        """Copy and pickle the library's own rows by name, since a lambda cannot be pickled."""
        home = str(getattr(self.slopes, "__module__", ""))
        if home.startswith("micrograd_nn."):
            for name, row in vars(sys.modules[home]).items():
                if row is self:
                    return resolve_name, (f"{home}:{name}",)
        return Op, (self.name, self.value, self.slopes)
