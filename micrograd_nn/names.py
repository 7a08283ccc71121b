"""What to call a node, and how to write its formula, in tables and pictures.

>>> from micrograd_nn import Value
>>> x = Value(2.0, "x")
>>> y = x * -3
>>> formula(y, name_nodes([x, y]))
'y = x * (-3)'
"""

from collections import Counter
from itertools import count
from typing import Any

from . import ops
from .checks.inputs import as_float, is_list, is_node
from .checks.results import write_call


def number(x: float) -> str:
    """Four significant digits, so that 3e-06 does not turn into 0.0000."""
    return f"{x + 0.0:.4g}"  # adding 0 turns −0 into 0


def name_nodes(nodes: list[Any]) -> dict[Any, str]:
    """Labels stay. Otherwise the root is y, leaves are x1, x2, …, neurons' sums z1, the rest v1."""
    labels = {str(node.label) for node in nodes}
    fresh = {letter: map((letter + "{}").format, count(1)) for letter in "xzv"}
    names: dict[Any, str] = {}
    used: Counter[str] = Counter()
    for node in nodes:
        if node.label:
            name = str(node.label)
        elif node is nodes[-1] and "y" not in labels:
            name = "y"
        else:
            letter = "x" if not node.inputs else "z" if node.op is ops.weighted_sum else "v"
            name = next(name for name in fresh[letter] if name not in labels)
        used[name] += 1
        names[node] = name if used[name] == 1 else f"{name}#{used[name]}"  # a repeated label
    return names


def constant(x: Any) -> str:
    return "array" if is_list(x) else number(as_float(x))


def formula(node: Any, names: dict[Any, str], most: int = 3) -> str:
    """'name = how it was made', with at most `most` of a neuron's products written out."""
    xs = [names[x] if is_node(x) else constant(x) for x in node.inputs]
    if node.op in (ops.weighted_sum, ops.inner_product):
        n = len(node.operands[0])
        terms = [f"{xs[j]}*{xs[n + j]}" for j in range(min(n, most))]
        text = " + ".join(terms + ["..."] * (n > most))
        if node.op is ops.weighted_sum:
            text += f" {'+' if node.operands[3] > 0 else '-'} {xs[-1]}"
        return f"{names[node]} = {text}"
    shown = xs if len(xs) <= 2 * most else [*xs[:most], "..."]
    return f"{names[node]} = {write_call(node.op.name, shown)}"
