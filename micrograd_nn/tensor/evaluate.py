"""Running a row's first formula on arrays, and naming the step that gave no finite number.

A row of ops.py has its *value* written with `math`, so here each gets NumPy's version of it. Its
*slopes* are only arithmetic and other rows, so they work on arrays as they stand.

>>> value_of(ops.relu, [np.array([-1.0, 2.0])])
array([0., 2.])
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .. import ops
from ..ops import Op
from ..support import errors
from ..training import losses
from ..training.binary_cross_entropy import bce_of_sigmoid
from ..value import Value
from . import own_rows
from .arrays import Array, as_array, first_fault, is_finite
from .own_rows import Floats, ordinary
from .shapes import Move, WholeOp
from .slopes import NoSlope, slopes_of

VALUES: dict[Op, Callable[..., Any]] = {
    ops.add: np.add,
    ops.subtract: np.subtract,
    ops.multiply: np.multiply,
    ops.divide: np.divide,
    ops.constant_divisor: np.divide,
    losses.share: np.divide,
    ops.negate: np.negative,
    ops.power: np.power,
    ops.constant_power: np.power,
    ops.constant_base: np.power,
    ops.exp: np.exp,
    losses.shifted_exp: lambda z, top: np.exp(z - top),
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


def value_of(op: Op, operands: Sequence[Any]) -> Array:
    """op(*operands), all finite. The caller has switched NumPy's warnings off."""
    try:
        if formula := VALUES.get(op):
            if isinstance(formula, np.ufunc) and len(operands) != formula.nin:
                raise TypeError(f"it takes {formula.nin}")  # NumPy would write into one more
            y = formula(*operands)
        elif isinstance(op, WholeOp) and op.is_built_in:
            y = op.value(*operands)
        else:
            y = own_rows.value(op, operands)
    except errors.FAULTS as error:
        raise _failure(op, operands, error) from error
    if not isinstance(op, Move) and not is_finite(y):
        raise _not_finite(op, operands, y)
    return np.asarray(y)


@np.errstate(all="ignore")
def apply(op: Op, xs: Sequence[object]) -> Array | float:
    """op(*xs) for plain arrays, with no graph."""
    if len(xs) == 1 and type(xs[0]) is np.ndarray and xs[0].ndim:  # as in a slope's formula
        return value_of(op, [as_array(xs[0], copy=False)])
    y = value_of(op, [as_array(ordinary(x), copy=False) for x in xs])
    if not y.ndim:
        return float(y)
    return y.view(Floats) if Floats in map(type, xs) else y


def check_gradients(grads: Mapping[Any, Array]) -> None:
    """Raise for the first step of a backward pass that gave inf or nan."""
    if all(is_finite(g) for x, g in grads.items() if not (x.inputs or x.is_constant)):
        return  # they always trickle down to a leaf
    for node, grad in reversed(list(grads.items())):
        if not node.is_constant and not is_finite(grad):
            raise errors.too_large(f"The gradient that reaches {errors.step_of(node)}")
        for edge in slopes_of(node):
            if isinstance(edge, NoSlope) or is_finite(0.0 + edge * grad):
                continue
            if not isinstance(node.op, WholeOp):
                # NumPy only gives inf or nan. On Values, that entry raises the right error.
                numbers = zip(node.inputs, first_fault(edge.slope * grad, node.operands))
                node.op(*[n if x.is_constant else Value(n) for x, n in numbers]).backward()
            elif np.isnan(0.0 + edge * grad).any() and not node.op.is_built_in:
                raise errors.no_slope(node.op.name, node.y, node.operands, ValueError())
            raise errors.too_large(f"The gradient through {errors.step_of(node)}")


def _failure(op: Op, operands: Sequence[Any], error: Exception) -> Exception:
    step = errors.describe(op.name, operands)
    if isinstance(op, WholeOp) and isinstance(error, ValueError):
        why = "The left needs as many columns as the right has rows." if op.name == "@" else error
        return ValueError(f"{step}: {why}")
    if not isinstance(op, WholeOp):
        try:
            np.broadcast(*operands)
        except ValueError:
            rule = "Counting from the last axis, the sizes must be equal or 1."
            return ValueError(f"{step}: the shapes do not broadcast. {rule}")
        if errors.needs_floats(error) and not op.is_built_in:
            return TypeError(f"{op.name} cannot take an array. {errors.NOT_PORTABLE}")
    return errors.no_value(op.name, operands, error)


def _not_finite(op: Op, operands: Sequence[Any], y: Array) -> Exception:
    if not isinstance(op, WholeOp):
        numbers = first_fault(y, operands)
        op.evaluate(numbers)  # on floats the same fault raises, with the right kind of error
        return errors.no_value(op.name, numbers, OverflowError())
    arrays = [x for x in operands if isinstance(x, np.ndarray)]
    if not all(x.size for x in arrays):
        return ValueError(f"{errors.describe(op.name, operands)} needs at least one entry.")
    if not all(map(is_finite, arrays)):
        return ValueError(f"{op.name} was given nan or inf. Has a .data been set to one?")
    is_undefined = not op.is_built_in and np.isnan(y).any()
    return errors.no_value(op.name, operands, ValueError() if is_undefined else OverflowError())
