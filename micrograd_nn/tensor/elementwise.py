"""The rows of ops.py on arrays, entry by entry.

A row's *value* is written with `math`, so here each gets NumPy's version of it. Its *slopes* are
only arithmetic and other rows, so they work on arrays as they stand.

>>> value_of(ops.relu, [np.array([-1.0, 2.0])])
array([0., 2.])
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import ops
from ..errors import FAULTS, NOT_PORTABLE, describe, failure, needs_floats
from ..operation import Formula, Op
from ..training.binary import bce_of_sigmoid
from .arrays import Array, as_array, first_fault, is_finite

VALUES: dict[Op, Formula] = {
    ops.add: np.add,
    ops.subtract: np.subtract,
    ops.multiply: np.multiply,
    ops.divide: np.divide,
    ops.share: np.divide,
    ops.negate: np.negative,
    ops.power: np.power,
    ops.constant_power: np.power,
    ops.exp: np.exp,
    ops.shifted_exp: lambda z, top: np.exp(z - top),
    ops.log: np.log,
    ops.log1p: np.log1p,
    ops.sqrt: np.sqrt,
    ops.sin: np.sin,
    ops.cos: np.cos,
    ops.sech: lambda x: np.reciprocal(np.cosh(x)),  # NumPy overflows to inf, and 1 / inf is 0
    ops.absolute: np.abs,
    ops.maximum: np.maximum,
    ops.minimum: np.minimum,
    ops.sigmoid: lambda x: np.reciprocal(1.0 + np.exp(-x)),
    ops.tanh: np.tanh,
    ops.relu: lambda x: np.maximum(x, 0.0),
    ops.softplus: lambda x: np.maximum(x, 0.0) + np.log1p(np.exp(-abs(x))),
    ops.heaviside: lambda x: 1.0 * (x > 0),
    ops.identity: lambda x: x,
    bce_of_sigmoid: bce_of_sigmoid.value,
}


def value_of(op: Op, operands: Sequence[Array]) -> Array:
    """op(*operands), all finite. The caller has switched NumPy's warnings off."""
    try:
        formula = VALUES.get(op)
        if isinstance(formula, np.ufunc) and len(operands) != formula.nin:
            raise TypeError(f"it takes {formula.nin}")  # NumPy would write into one more
        y = formula(*operands) if formula else _any_other_value(op, operands)
    except FAULTS as error:
        try:
            np.broadcast(*operands)
        except ValueError:
            rule = "Counting from the last axis, the sizes must be equal or 1."
            step = describe(op.name, operands)
            raise ValueError(f"{step}: the shapes do not broadcast. {rule}") from None
        if needs_floats(error) and op not in VALUES:
            raise TypeError(f"{op.name} cannot take an array. {NOT_PORTABLE}") from error
        raise failure(op.name, operands, error) from error
    if not is_finite(y):
        numbers = first_fault(y, operands)
        op.evaluate(numbers)  # on floats the same fault raises, with the right kind of error
        raise failure(op.name, numbers, OverflowError())
    return np.asarray(y)


@np.errstate(all="ignore")
def apply(op: Op, xs: Sequence[object]) -> Array | float:
    """op(*xs) for plain arrays, with no graph."""
    if len(xs) == 1 and type(xs[0]) is np.ndarray and xs[0].ndim:  # as in a slope's formula
        return value_of(op, [as_array(xs[0], copy=False)])
    y = value_of(op, [as_array(_ordinary(x), copy=False) for x in xs])
    if not y.ndim:
        return float(y)
    return y.view(Floats) if Floats in map(type, xs) else y


def _any_other_value(op: Op, operands: Sequence[Array]) -> Array:
    y = np.array(op.value(*map(like_floats, operands)), dtype=float)
    if y.shape != np.broadcast(*operands).shape:
        raise TypeError("it must give one result for each entry")
    return y


def like_floats(x: Array) -> object:
    """A private copy of x, on which any other row's formula means what it means on one float."""
    return x.copy().view(Floats) if x.ndim else float(x)


class Floats(np.ndarray[Any, Any]):
    """An array with the habits of Python's numbers.

    In Python True + True is 2, where NumPy says True. And `x *= 2` makes a new float, where NumPy
    changes the array under all its names.
    """

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *xs: object, **options: Any) -> object:
        if "out" in options:
            options["out"] = tuple(map(_ordinary, options["out"]))
        if ufunc in (np.add, np.subtract, np.negative):
            options["dtype"] = float
        y = getattr(ufunc, method)(*map(_ordinary, xs), **options)
        return y.view(Floats) if isinstance(y, np.ndarray) else y

    _refuse: Formula = staticmethod(lambda other: NotImplemented)  # Python then runs x = x * 2
    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ipow__ = _refuse


def _ordinary(x: object) -> object:
    return x.view(np.ndarray) if isinstance(x, Floats) else x
