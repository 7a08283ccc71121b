"""Names for nodes, and formulas written so that a reader can check the arithmetic by hand.

>>> from micrograd_nn import Value
>>> x = Value(2.0, "x")
>>> y = x * -3
>>> formula(y, name_nodes([x, y]))
'y = x * (-3)'
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count
from typing import Any, TypeVar

from .. import nn
from ..ops import Op
from ..support.errors import FAULTS, bracket, write_call
from ..support.tables import flatten, shape_of
from ..training.binary_cross_entropy import bce_of_logit, bce_of_probability, bce_of_sigmoid
from ..training.losses import behind, shifted_exp
from ..value import Node, Value
from .own_engine import Unnamed

N = TypeVar("N", bound=Node)

NEURON_SUMS = (nn.weighted_sum, nn.weighted_data)
SUMS = (*NEURON_SUMS, nn.inner_product)

# To stay accurate, the losses differ from the textbook formulas in a few steps. These notes explain
# those steps. {0}, {1} and {2} stand for the inputs of the operation, and \n starts a new note.
NOTES = {
    bce_of_sigmoid: "The loss is bce, with the target t = {2}.\n"
    "The sigmoid's output p may be rounded to 0 or 1, so bce is computed from the sigmoid's input. "
    "The gradient still flows through p, so the direct edge to that input has slope 0. This edge "
    "is used only if the gradient of p is too large for a float.",
    bce_of_probability: "The loss is bce, with the target t = {1}.\n"
    "For a probability p, bce is -t*log(p) - (1 - t)*log(1 - p). If the target is 0 or 1, only one "
    "of the two terms remains.",
    bce_of_logit: "The loss is bce_with_logits, with the target t = {1}.\n"
    "With p = sigmoid(z), this loss is -t*log(p) - (1 - t)*log(1 - p). To avoid rounding errors, "
    "it computes -log(p) as softplus(-z), and -log(1 - p) as softplus(z).",
    shifted_exp: "To keep exp from overflowing, the largest logit is subtracted from every logit, "
    "including itself. The probabilities stay the same, and the extra gradients add up to 0.",
    behind: "The true class is {2}, and its logit is {1}. cross_entropy is log(the sum of the exps)"
    " + (the largest logit - {1}). The part in the last brackets is 0 if {1} is the largest logit.",
}
REPEATED = "Different nodes have the same label, so the repeats are numbered: {0} and {1} differ."
WRITTEN = {shifted_exp: "exp({} - {})", behind: "{} - {}"}


def notes(nodes: Collection[N], names: Mapping[N, str]) -> list[str]:
    """Return the notes about these nodes and the operations that made them, without duplicates."""
    inputs = {y: [names.get(x) or constant(x) for x in y.inputs] for y in nodes if y.op in NOTES}
    found = [note.format(*xs) for y, xs in inputs.items() for note in NOTES[y.op].split("\n")]
    repeats = [x for y in nodes for x in y.inputs if x.label and names.get(x, x.label) != x.label]
    found += [REPEATED.format(x.label, names[x]) for x in repeats[:1]]
    return list(dict.fromkeys(found))


def number(x: float, digits: int = 4) -> str:
    """Round to significant digits, so 3e-06 is not shown as 0.0000. But 12345 is shown in full."""
    whole = len(f"{abs(x):.0f}") if abs(x) < 1e9 else 0
    return f"{x + 0.0:.{max(digits, whole)}g}"  # adding 0 turns −0 into 0


def digits_needed(
    f: Callable[[list[float]], float], xs: Sequence[float], result: float, digits: int = 4
) -> int:
    """Count the digits of xs that are needed to get f(xs) = result, within 1 in the last digit.

    >>> digits_needed(sum, [0.25, 1 / 3], 0.58333), digits_needed(sum, [1.00001, -1], 0.00001)
    (4, 6)
    """
    shown = Decimal(number(result, digits))
    places = max(digits, len(shown.as_tuple().digits))
    last_place = 10.0 ** (shown.adjusted() - places + 1) if shown else 0.0
    for more in range(digits, 17):
        with suppress(*FAULTS):  # f may raise an error for a rounded operand, as in log(0)
            if abs(f([float(number(x, more)) for x in xs]) - float(shown)) <= last_place:
                return more
    return 17  # a float has no more digits than this


def name_nodes(nodes: Sequence[N]) -> dict[N, str]:
    """Give each node a name, which is its label if it has one.

    Otherwise the result is y, leaves are x1, x2, …, the weighted sums of neurons are z1, z2, …,
    and all other nodes are v1, v2, …
    """
    labels = {node.label for node in nodes}
    fresh = {letter: map((letter + "{}").format, count(1)) for letter in "xzv"}
    names: dict[N, str] = {}
    used: Counter[str] = Counter()
    for node in nodes:
        if node.label:
            name = node.label
        elif node is nodes[-1] and "y" not in labels:
            name = "y"
        elif isinstance(node, Unnamed):
            names[node] = constant(node)
            continue
        else:
            letter = "x" if not node.inputs else "z" if node.op in NEURON_SUMS else "v"
            name = next(name for name in fresh[letter] if name not in labels)
        used[name] += 1
        names[node] = name if used[name] == 1 else f"{name}#{used[name]}"  # a repeated label
    return names


def forward_values(nodes: Sequence[Value]) -> dict[Value, float]:
    """Return each node's value in the forward pass, even if its `.data` has changed since."""
    values = {node: node.y if node.inputs else node.data for node in nodes}
    for node in reversed(nodes):
        values |= {x: held for x, held in zip(node.inputs, flatten(node.operands)) if not x.inputs}
    return values


def constant(x: Node) -> str:
    return "array" if shape_of(x) else number(x.data, 6)


def formula(node: N, names: Mapping[N, str]) -> str:
    """Write the node's formula, such as 'y = a * 3'. Constants and input data appear as numbers."""
    parts = _with_data(node, node.inputs)
    numbers = _numbers(node) if isinstance(node, Value) else map(constant, parts)
    xs = [text if isinstance(x, Unnamed) else names.get(x, text) for x, text in zip(parts, numbers)]
    return f"{names[node]} = {_expression(node, xs)}"


def worked(node: Value, names: Mapping[Value, str]) -> str:
    """Write the node's formula and then its calculation, such as 'y = a * 3 = 2 * 3 = 6'."""
    xs = _numbers(node)
    if node.op is bce_of_sigmoid:  # show sigmoid(z), because p may have been rounded to 0 or 1
        xs[0] = f"sigmoid({xs[1]})"
    with_names, with_numbers = formula(node, names), f" = {_expression(node, xs)}"
    return f"{with_names.removesuffix(with_numbers)}{with_numbers} = {number(node.y)}"


def bias_sign(z: Node) -> int:
    """Return +1 if the neuron adds its bias to the weighted sum, and −1 if it subtracts it."""
    return int(z.operands[3 if z.op is nn.weighted_sum else 2])


def data_of(node: Node) -> list[float]:
    """Return a neuron's inputs x if they are plain numbers, which have no nodes in the graph."""
    return node.operands[-1] if node.op is nn.weighted_data else []


def _with_data(node: Node, xs: Sequence[Any]) -> list[Any]:
    return [*xs[:-1], *data_of(node), xs[-1]]


def _numbers(node: Node) -> list[str]:
    """Format the operands with enough digits to check the step. A neuron's order is w, x, b."""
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
    """Write the node's operation applied to xs, which are either names or numbers."""
    if node.op in WRITTEN:
        return WRITTEN[node.op].format(*map(bracket, xs))
    if node.op in (bce_of_sigmoid, bce_of_probability, bce_of_logit):
        x, t = bracket(xs[0]), bracket(xs[-1])
        if node.op is bce_of_logit:
            yes, no = f"softplus(-{x})", f"softplus({xs[0]})"
            return {"1": yes, "0": no}.get(t, f"{t}*{yes} + (1 - {t})*{no}")
        yes, no = f"log({xs[0]})", f"log(1 - {x})"
        return {"1": f"-{yes}", "0": f"-{no}"}.get(t, f"-{t}*{yes} - (1 - {t})*{no}")
    if node.op not in SUMS:
        return write_call(node.op.name, xs)
    xs, n = [bracket(x) for x in xs], len(xs) // 2
    text = " + ".join(f"{xs[j]}*{xs[n + j]}" for j in range(n))
    if node.op in NEURON_SUMS:
        text += f" {'+' if bias_sign(node) > 0 else '-'} {xs[-1]}"
    return text
