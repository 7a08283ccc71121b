"""What to call a node, and how to write its arithmetic so that a reader can check it by hand.

>>> from micrograd_nn import Value
>>> x = Value(2.0, "x")
>>> y = x * -3
>>> formula(y, name_nodes([x, y]))
'y = x * (-3)'
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count
from typing import TypeVar

from .. import nn
from ..support.errors import FAULTS, bracket, write_call
from ..support.tables import flatten, shape_of
from ..training.losses import shifted_exp
from ..value import Node, Value

N = TypeVar("N", bound=Node)

NEURON_SUMS = (nn.weighted_sum, nn.weighted_data)
SUMS = (*NEURON_SUMS, nn.inner_product)


def number(x: float, digits: int = 4) -> str:
    """Significant digits, so that 3e-06 does not turn into 0.0000. But 12345 keeps all five."""
    whole = len(f"{abs(x):.0f}") if abs(x) < 1e9 else 0
    return f"{x + 0.0:.{max(digits, whole)}g}"  # adding 0 turns −0 into 0


def digits_needed(
    f: Callable[[list[float]], float], xs: Sequence[float], result: float, digits: int = 4
) -> int:
    """How many digits of xs a reader needs to find f(xs) = result, give or take its last digit.

    >>> digits_needed(sum, [0.25, 1 / 3], 0.58333), digits_needed(sum, [1.00001, -1], 0.00001)
    (4, 6)
    """
    shown = Decimal(number(result, digits))
    places = max(digits, len(shown.as_tuple().digits))
    last_place = 10.0 ** (shown.adjusted() - places + 1) if shown else 0.0
    for more in range(digits, 17):
        with suppress(*FAULTS):  # rounded, an operand may be one that f refuses
            if abs(f([float(number(x, more)) for x in xs]) - float(shown)) <= last_place:
                return more
    return 17  # all that a float has


def name_nodes(nodes: Sequence[N]) -> dict[N, str]:
    """Labels stay. Otherwise the root is y, leaves are x1, x2, …, neurons' sums z1, the rest v1."""
    labels = {node.label for node in nodes}
    fresh = {letter: map((letter + "{}").format, count(1)) for letter in "xzv"}
    names: dict[N, str] = {}
    used: Counter[str] = Counter()
    for node in nodes:
        if node.label:
            name = node.label
        elif node is nodes[-1] and "y" not in labels:
            name = "y"
        else:
            letter = "x" if not node.inputs else "z" if node.op in NEURON_SUMS else "v"
            name = next(name for name in fresh[letter] if name not in labels)
        used[name] += 1
        names[node] = name if used[name] == 1 else f"{name}#{used[name]}"  # a repeated label
    return names


def forward_values(nodes: Sequence[Value]) -> dict[Value, float]:
    """The number that each node held in the forward pass, whatever its `.data` is by now."""
    values = {node: node.y if node.inputs else node.data for node in nodes}
    for node in reversed(nodes):
        values |= {x: held for x, held in zip(node.inputs, flatten(node.operands)) if not x.inputs}
    return values


def constant(x: Node) -> str:
    return "array" if shape_of(x) else number(x.data, 6)


def formula(node: N, names: Mapping[N, str]) -> str:
    """'name = how it was made'. Constants and plain data appear as numbers."""
    xs = [constant(x) if x.is_constant else names[x] for x in node.inputs]
    if isinstance(node, Value):
        numbers = _numbers(node)
        if node.op is nn.weighted_data:  # its x is plain data, and not among its inputs
            xs = [*xs[:-1], *numbers[len(xs) - 1 : -1], xs[-1]]
        else:
            xs = [n if x.is_constant else name for x, name, n in zip(node.inputs, xs, numbers)]
    return f"{names[node]} = {_expression(node, xs)}"


def worked(node: Value) -> str:
    """'its formula in numbers = its value'."""
    return f"{_expression(node, _numbers(node))} = {number(node.y)}"


def bias_sign(z: Node) -> int:
    """+1 if a neuron's sum adds its bias, and −1 if it subtracts it."""
    return int(z.operands[3 if z.op is nn.weighted_sum else 2])


def _numbers(node: Value) -> list[str]:
    """The operands, with enough digits to check the step by hand. For a neuron: w, x, then b."""
    assert node.op is not None
    xs = flatten(node.operands)[: len(node.inputs)]
    if node.op is nn.weighted_data:
        xs = [*xs[:-1], *flatten(node.operands[-1]), xs[-1]]
    op, n, sign = node.op, len(xs) // 2, bias_sign(node) if node.op in NEURON_SUMS else 0

    def redo(xs: list[float]) -> float:
        if op in SUMS:
            return nn.inner_product.evaluate([xs[:n], xs[n : 2 * n]]) + sign * xs[-1]
        return op.evaluate(xs)

    digits = digits_needed(redo, xs, node.y)
    return [number(x, digits) for x in xs]


def _expression(node: Node, xs: list[str]) -> str:
    """The node's operation on these names or numbers."""
    assert node.op is not None
    if node.op is shifted_exp:
        return f"exp({write_call('-', xs)})"
    if node.op not in SUMS:
        return write_call(node.op.name, xs)
    xs, n = [bracket(x) for x in xs], len(xs) // 2
    text = " + ".join(f"{xs[j]}*{xs[n + j]}" for j in range(n))
    if node.op in NEURON_SUMS:
        text += f" {'+' if bias_sign(node) > 0 else '-'} {xs[-1]}"
    return text
