"""What to call a node, and how to write its formula, in tables and pictures.

>>> from micrograd_nn import Value
>>> x = Value(2.0, "x")
>>> y = x * -3
>>> formula(y, name_nodes([x, y]))
'y = x * (-3)'
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from .. import ops
from ..errors import bracket, write_call
from ..graph import N
from ..node import Node
from ..tables import flatten, shape_of

NEURON_SUMS = (ops.weighted_sum, ops.weighted_data)


def number(x: float) -> str:
    """Four significant digits, so that 3e-06 does not turn into 0.0000."""
    return f"{x + 0.0:.4g}"  # adding 0 turns −0 into 0


def name_nodes(nodes: Sequence[N]) -> dict[N, str]:
    """Labels stay. Otherwise the root is y, leaves are x1, x2, …, neurons' sums z1, the rest v1."""
    labels = {str(node.label) for node in nodes}
    fresh = {letter: map((letter + "{}").format, count(1)) for letter in "xzv"}
    names: dict[N, str] = {}
    used: Counter[str] = Counter()
    for node in nodes:
        if node.label:
            name = str(node.label)
        elif node is nodes[-1] and "y" not in labels:
            name = "y"
        else:
            letter = "x" if not node.inputs else "z" if node.op in NEURON_SUMS else "v"
            name = next(name for name in fresh[letter] if name not in labels)
        used[name] += 1
        names[node] = name if used[name] == 1 else f"{name}#{used[name]}"  # a repeated label
    return names


def input_values(node: Node) -> list[float]:
    """The number that each input held in the forward pass, whatever its `.data` is by now."""
    return flatten(node.operands)[: len(node.inputs)]


def constant(x: Node) -> str:
    return "array" if shape_of(x) else number(x.data)


def formula(node: N, names: Mapping[N, str]) -> str:
    """'name = how it was made'."""
    xs = [constant(x) if x.is_constant else names[x] for x in node.inputs]
    return f"{names[node]} = {expression(node, xs)}"


def expression(node: Node, xs: list[str]) -> str:
    """The node's operation on these names or numbers. A long one is cut after three terms."""
    assert node.op is not None
    if node.op not in (*NEURON_SUMS, ops.inner_product):
        return write_call(node.op.name, xs if len(xs) <= 6 else [*xs[:3], "..."])
    n = len(node.operands[0])
    if node.op is ops.weighted_data:  # its x is plain data, and not among its inputs
        xs = [*xs[:n], *map(number, node.operands[-1]), xs[-1]]
    xs = [bracket(x) for x in xs]
    text = " + ".join([f"{xs[j]}*{xs[n + j]}" for j in range(min(n, 3))] + ["..."] * (n > 3))
    if node.op in NEURON_SUMS:
        text += f" {'+' if node.slopes()[-1] > 0 else '-'} {xs[-1]}"
    return text
