"""Computing the value of an operation on arrays, and finding the step that gave inf or nan.

In ops.py, the *value* of an operation is written with `math`, so this file gives each operation a
NumPy version. The *slopes* use only arithmetic and other operations, so they work on arrays too.

>>> value_of(ops.relu, [np.array([-1.0, 2.0])])
array([0., 2.])
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .. import ops
from ..ops import Op
from ..support import errors, pairs
from ..support.backend import is_tensor
from ..training import losses
from ..training.binary_cross_entropy import bce_of_logit, bce_of_probability, bce_of_sigmoid
from ..value import Node, Value
from . import own_operations
from .arrays import QUIET, Array, as_array, first_fault, is_finite
from .chain_rule import slopes, times
from .own_operations import Floats, ordinary
from .shapes import Move, WholeOp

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
    **{op: op.value for op in (bce_of_logit, bce_of_probability, bce_of_sigmoid)},
}

# These operations omit the slope for a constant operand. An entry of an array may be a Value rather
# than a constant, so we apply the Python operator, which selects the right operation for it.
SYMBOLS: dict[Op, Callable[..., Any]] = {
    ops.constant_divisor: operator.truediv,
    ops.constant_power: operator.pow,
    ops.constant_base: operator.pow,
}

# Slope formulas call these often. Their results lie between −1 and 1, so they need no check.
BOUNDED = {ops.sin, ops.cos, ops.sech, ops.sigmoid}


def value_of(op: Op, operands: Sequence[Any]) -> Array:
    """Return op(*operands), or raise an error if any entry of the result is not finite."""
    if pairs.watched.get() and not isinstance(op, WholeOp):
        pairs.check(op.name, operands)
    try:
        if formula := VALUES.get(op):
            if type(formula) is np.ufunc and len(operands) != formula.nin:
                raise TypeError(f"it takes {formula.nin}")  # NumPy would overwrite the extra one
            y = QUIET.copy().run(formula, *operands)
        elif op.is_built_in and isinstance(op, WholeOp):
            y = QUIET.copy().run(op.value, *operands)
        else:
            y = own_operations.value(op, operands)
    except errors.FAULTS as error:
        raise _failure(op, operands, error) from error
    if type(op) is Move or is_finite(y):
        return np.asarray(y)
    raise _not_finite(op, operands, y)


def apply(op: Op, xs: Sequence[Any]) -> Any:
    """Compute op(*xs) for plain arrays, without recording a graph."""
    x = xs[0]
    if op in BOUNDED and len(xs) == 1 and type(x) is np.ndarray and x.ndim and x.dtype.char == "d":
        return QUIET.copy().run(VALUES[op], as_array(x, copy=False))
    if any(x.dtype.hasobject and Value in map(type, x.flat) for x in map(np.asarray, xs)):
        return each_value(op, xs)
    y = value_of(op, [as_array(ordinary(x), copy=False) for x in xs])
    if not y.ndim:
        return float(y)
    return y.view(Floats) if Floats in map(type, xs) else y


@np.errstate(all="ignore")
def each_value(op: Op, xs: Sequence[object]) -> Any:
    """Compute op(*xs) entry by entry for a mix of Values and arrays, giving an array of Values."""
    for x in xs:
        if is_tensor(x):
            ops.as_float(x)  # raises an error for a Tensor
    # NumPy would convert dates to numbers, so we check plain arrays as we do for a Tensor.
    xs = [as_array(x) if isinstance(x, np.ndarray) and x.dtype != object else x for x in xs]
    return np.frompyfunc(SYMBOLS.get(op, op), len(xs), 1)(*xs)


def check_gradients(grads: Mapping[Any, Array]) -> None:
    """Raise an error that names the first step of the backward pass that gave inf or nan."""
    if all(is_finite(g) for x, g in grads.items() if not x.inputs):
        return  # an inf or nan anywhere in the graph always reaches a leaf
    for node, grad in sorted(grads.items(), key=lambda item: -item[0].born):
        if not is_finite(grad):
            raise errors.too_large(f"The gradient that reaches {errors.step_of(node)}")
        if node.inputs and not isinstance(node.op, Move):
            _check_step(node, grad)


def _check_step(node: Node, grad: Array) -> None:
    for x, operand, slope in zip(node.inputs, node.operands, slopes(node)):
        if x.is_constant or is_finite(part := times(slope, grad, operand.shape)):
            continue
        if not isinstance(node.op, WholeOp):
            # NumPy only returns inf or nan. Repeat the entry on Values to get a specific error.
            numbers = zip(node.inputs, first_fault(slope * grad, node.operands))
            node.op(*[n if x.is_constant else Value(n) for x, n in numbers]).backward()
        elif np.isnan(part).any() and not node.op.is_built_in:
            raise errors.no_slope(node.op.name, node.y, node.operands, ValueError())
        raise errors.too_large(f"The gradient through {errors.step_of(node)}")


def _failure(op: Op, operands: Sequence[Any], error: Exception) -> Exception:
    step = errors.describe(op.name, operands)
    if isinstance(op, WholeOp) and isinstance(error, ValueError):
        why = (
            "The left operand must have as many columns as the right one has rows."
            if op.name == "@"
            else error
        )
        return ValueError(f"{step}: {why}")
    if not isinstance(op, WholeOp):
        try:
            np.broadcast(*operands)
        except ValueError:
            rule = "Starting from the last axis, each pair of sizes must be equal or include a 1."
            return ValueError(f"{step}: the shapes do not broadcast. {rule}")
        if errors.needs_floats(error) and not op.is_built_in:
            return TypeError(f"{op.name} cannot take an array. {errors.NOT_PORTABLE}")
    return errors.no_value(op.name, operands, error)


def _not_finite(op: Op, operands: Sequence[Any], y: Array) -> Exception:
    if not isinstance(op, WholeOp):
        numbers = first_fault(y, operands)
        op.evaluate(numbers)  # on floats, the same step raises a specific error
        return errors.no_value(op.name, numbers, OverflowError())
    arrays = [x for x in operands if isinstance(x, np.ndarray)]
    if not all(x.size for x in arrays):
        return ValueError(f"{errors.describe(op.name, operands)} needs at least one entry.")
    if not all(map(is_finite, arrays)):
        return ValueError(f"{op.name} was given nan or inf. Check what you assigned to .data.")
    is_undefined = not op.is_built_in and np.isnan(y).any()
    return errors.no_value(op.name, operands, ValueError() if is_undefined else OverflowError())
