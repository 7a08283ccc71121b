"""What to call a node, and how to write its arithmetic so that a reader can check it by hand.

>>> from micrograd_nn import Value
>>> x = Value(2.0, "x")
>>> y = x * -3
>>> formula(y, name_nodes([x, y]))
'y = x * (-3)'
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count
from typing import Any, TypeVar

from .. import nn
from ..ops import Op, log1p, negate, softplus
from ..support.errors import FAULTS, bracket, write_call
from ..support.tables import flatten, shape_of
from ..training.binary_cross_entropy import bce_of_sigmoid
from ..training.losses import behind, shifted_exp
from ..value import Node, Value

N = TypeVar("N", bound=Node)

NEURON_SUMS = (nn.weighted_sum, nn.weighted_data)
SUMS = (*NEURON_SUMS, nn.inner_product)

# The losses take a few steps that the textbook does not, so we say why.
NOTES = {
    bce_of_sigmoid: "bce is given the sigmoid, its input and the target. It reads the input only "
    "to avoid rounding, so that edge has slope 0, unless the sigmoid's gradient is too large for a "
    "float and has to be skipped.",
    log1p: "bce is -t*log(p) - (1 - t)*log(1 - p). A target t of 0 or 1 switches one half off, and "
    "the steps that add or multiply by 0 or 1 keep that half away from log(0).",
    shifted_exp: "So that exp cannot overflow, the largest logit is subtracted from every logit, "
    "itself too. This changes no probability, and its extra gradients cancel.",
    behind: "The true class is {2}, and its logit is {1}. cross_entropy is log(the sum of the exps)"
    " + (the largest logit - {1}), and that difference is 0 if {1} is itself the largest.",
    softplus: "bce_with_logits is t*softplus(-z) + (1 - t)*softplus(z), for the target t. With p = "
    "sigmoid(z), those two are -log(p) and -log(1 - p), in a form that no rounding of p can spoil.",
}
WRITTEN = {shifted_exp: "exp({} - {})", behind: "{} - {}", log1p: "log(1 + {})"}


def notes(nodes: Iterable[N], names: Mapping[N, str]) -> list[str]:
    """What a reader must be told about the steps that made these nodes, each thing once."""
    told = [y for y in nodes if y.op is not softplus or y.inputs[0].op is negate]  # not a neuron's
    inputs = {y: [names.get(x) or constant(x) for x in y.inputs] for y in told if y.op in NOTES}
    return list(dict.fromkeys(NOTES[y.op].format(*xs) for y, xs in inputs.items()))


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
    parts = _with_data(node, node.inputs)
    numbers = _numbers(node) if isinstance(node, Value) else map(constant, parts)
    xs = [names.get(x, written) for x, written in zip(parts, numbers)]
    return f"{names[node]} = {_expression(node, xs)}"


def worked(node: Value) -> str:
    """'its formula in numbers = its value'."""
    xs = _numbers(node)
    if node.op is bce_of_sigmoid:  # it works from z, since p may have been rounded to 0 or 1
        xs[0] = f"sigmoid({xs[1]})"
    return f"{_expression(node, xs)} = {number(node.y)}"


def bias_sign(z: Node) -> int:
    """+1 if a neuron's sum adds its bias, and −1 if it subtracts it."""
    return int(z.operands[3 if z.op is nn.weighted_sum else 2])


def data_of(node: Node) -> list[float]:
    """A neuron's x, if it is plain data. Then it is among z's operands, but not its inputs."""
    return node.operands[-1] if node.op is nn.weighted_data else []


def _with_data(node: Node, xs: Sequence[Any]) -> list[Any]:
    return [*xs[:-1], *data_of(node), xs[-1]]


def _numbers(node: Node) -> list[str]:
    """The operands, with enough digits to check the step by hand. For a neuron: w, x, then b."""
    xs = _with_data(node, flatten(node.operands)[: len(node.inputs)])
    op: Op = node.op
    n, sign = len(xs) // 2, bias_sign(node) if op in NEURON_SUMS else 0

    def redo(xs: list[float]) -> float:
        if op in SUMS:
            return nn.inner_product.evaluate([xs[:n], xs[n : 2 * n]]) + sign * xs[-1]
        return op.evaluate(xs)

    digits = digits_needed(redo, xs, node.y)
    return [number(x, digits) for x in xs]


def _expression(node: Node, xs: list[str]) -> str:
    """The node's operation on these names or numbers."""
    if node.op in WRITTEN:
        return WRITTEN[node.op].format(*map(bracket, xs))
    if node.op is bce_of_sigmoid:
        yes, no, t = f"log({xs[0]})", f"log(1 - {bracket(xs[0])})", bracket(xs[2])
        return {"1": f"-{yes}", "0": f"-{no}"}.get(t, f"-{t}*{yes} - (1 - {t})*{no}")
    if node.op not in SUMS:
        return write_call(node.op.name, xs)
    xs, n = [bracket(x) for x in xs], len(xs) // 2
    text = " + ".join(f"{xs[j]}*{xs[n + j]}" for j in range(n))
    if node.op in NEURON_SUMS:
        text += f" {'+' if bias_sign(node) > 0 else '-'} {xs[-1]}"
    return text
