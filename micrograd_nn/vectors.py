"""Sums of products of Values, each recorded as a single node.

Written out, w₁x₁ + … + wₙxₙ would be n products and n − 1 sums, each a node of its own. As one
row of the table it is one node with 2n inputs, which is what makes training fast.

>>> z = dot([Value(1.0), Value(2.0)], [3, 4])
>>> z, z.slopes()
(Value(11.0), (3.0, 4.0, 1.0, 2.0))
"""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, overload

from . import ops
from .door import is_array
from .errors import as_float
from .graph import N
from .node import Node
from .tables import as_list
from .value import Value, as_values


class Inputs(list[Value | float]):
    """A neuron's x with its numbers read, once for all the neurons of a layer."""

    __slots__ = ("nodes", "numbers")
    numbers: list[float]
    nodes: list[Value]  # empty if x is plain data, such as a row of a table


def as_inputs(x: object) -> Inputs:
    if isinstance(x, Inputs):
        return x
    inputs = Inputs(as_list(x))
    inputs.numbers = [v.data if isinstance(v, Value) else as_float(v) for v in inputs]
    inputs.nodes = as_values(inputs) if any(map(isinstance, inputs, repeat(Value))) else []
    return inputs


def weighted_sum(w: list[Value], x: object, b: Value, sign: int) -> Value:
    """⟨x, w⟩ + sign · b."""
    x = x if isinstance(x, Inputs) else as_inputs(x)
    if len(x) != len(w):
        raise wrong_length(len(w), len(x))
    try:
        weights = [weight.data for weight in w]
    except AttributeError:
        raise TypeError("A weight must be a Value. To set one, write w[0].data = 0.5.") from None
    operands: tuple[object, ...]
    if x.nodes:
        op, inputs = ops.weighted_sum, (*w, *x.nodes, b)
        operands = (weights, x.numbers, b.data, sign)
    else:  # nobody needs the data's gradient, which saves half of the work
        op, inputs = ops.weighted_data, (*w, b)
        operands = (weights, b.data, sign, x.numbers)
    return Value(op.evaluate(operands), "", op, inputs, operands)


def wrong_length(nin: int, given: int) -> ValueError:
    return ValueError(
        f"This model or neuron takes {nin} inputs, but was given {given}. Pass one number per "
        "input; for many examples, use predict."
    )


@overload
def dot(ws: Sequence[Value], xs: object) -> Value: ...
@overload
def dot(ws: Sequence[float], xs: Sequence[Value]) -> Value: ...
@overload
def dot(ws: Sequence[float], xs: Sequence[float]) -> float: ...
@overload
def dot(ws: N, xs: object) -> N: ...
@overload
def dot(ws: object, xs: object) -> Any: ...
def dot(ws: Any, xs: Any) -> Any:
    """⟨ws, xs⟩ = Σ wᵢxᵢ. Values give a Value, Tensors a Tensor, and plain numbers a float."""
    if any(isinstance(v, Node) and is_array(v) for v in (ws, xs)):
        return ws @ xs
    w, x = as_values(as_list(ws)), as_values(as_list(xs))
    if len(w) != len(x):
        raise ValueError(f"dot needs equal lengths, not {len(w)} and {len(x)}.")
    inputs, operands = (*w, *x), ([v.data for v in w], [v.data for v in x])
    y = ops.inner_product.evaluate(operands)
    if all(v.is_constant for v in inputs):
        return y
    return Value(y, "", ops.inner_product, inputs, operands)
