"""`explain(y)`: the backward pass as a table, with one row for each edge of the graph.

>>> a, b = Value(2.0, "a"), Value(-3.0, "b")
>>> print(explain(a * b + a))
y = -4, and its own gradient is 1
node        input  grad     slope     contribution  total
y = v1 + a  v1        1  x      1  =             1      1
            a         1  x      1  =             1      1
v1 = a * b  a         1  x     -3  =            -3     -2  <- 1 + (-3)
            b         1  x      2  =             2      2
"""

import sys
from dataclasses import dataclass
from math import prod
from textwrap import fill

from ..support.errors import bracket
from ..value import Value
from .notation import digits_needed, formula, forward_values, name_nodes, notes, number
from .own_engine import as_library_value

WIDEST = 30  # a formula with more characters than this is printed on a line of its own


@dataclass(frozen=True, eq=False)
class Step:
    """One application of the chain rule, on the edge from `node` back to one of its inputs."""

    node: Value
    input: Value
    position: int  # the input's index in node.inputs, needed because a*a has two edges to a
    grad: float  # the gradient of `node`
    slope: float
    contribution: float  # grad × slope
    earlier: float | None  # the input's gradient before this step, or None if this is the first
    total: float  # the input's gradient after this step

    def written(self) -> list[str]:
        """Format grad, slope, contribution, earlier and total, with enough digits to check them."""
        factors, terms = [self.grad, self.slope], [self.contribution, self.earlier or 0.0]
        to_add = digits_needed(sum, terms, self.total) if self.earlier else 4
        to_multiply = digits_needed(prod, factors, self.contribution, to_add)
        return [
            *[number(x, to_multiply) for x in factors],
            *[number(x, to_add) for x in terms],
            number(self.total),
        ]


class Explanation:
    """The `steps` of a backward pass, with each node's value, final gradient and name."""

    def __init__(self, y: Value) -> None:
        self.y = y
        self.grads = {node: g for node, g in y.gradients().items() if not node.is_constant}
        self.names = name_nodes(list(self.grads))
        self.values = forward_values(list(self.grads))
        self.steps: list[Step] = []
        totals: dict[Value, float] = {}
        for node, grad in reversed(self.grads.items()):
            for i, (x, slope) in enumerate(zip(node.inputs, node.slopes())):
                if not x.is_constant:
                    earlier, part = totals.get(x), grad * slope
                    totals[x] = (earlier or 0.0) + part
                    self.steps.append(Step(node, x, i, grad, slope, part, earlier, totals[x]))

    def __repr__(self) -> str:
        rows = [["node", "input", "grad", "", "slope", "", "contribution", "total", ""]]
        for above, step in zip([None, *self.steps], self.steps):
            head = "" if above and above.node is step.node else formula(step.node, self.names)
            grad, slope, part, earlier, total = step.written()
            mark = "" if step.earlier is None else f"<- {earlier} + {bracket(part)}"
            rows.append([head, self.names[step.input], grad, "x", slope, "=", part, total, mark])

        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        widths[0] = max(len(row[0]) for row in rows if len(row[0]) <= WIDEST)
        lines = [f"{self.names[self.y]} = {number(self.values[self.y])}, and its own gradient is 1"]
        for row in rows:
            if len(row[0]) > WIDEST:
                lines.append(row[0])
                row[0] = ""
            cells = [f"{cell:{side}{n}}" for cell, side, n in zip(row, "<<>>>>>><", widths)]
            lines.append("  ".join(cells).rstrip())
        lines += [fill(f"Note: {note}", 80) for note in notes(self.names, self.names)]
        # A label may contain characters that the terminal cannot display, so we escape those.
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return "\n".join(lines).encode(encoding, "backslashreplace").decode(encoding)


def explain(y: object) -> Explanation:
    """List the steps of the backward pass from y. Print the result to see them as a table.

    y is a Value from the library or from lesson 1's engine. No `.grad` is changed.
    """
    accepted = "Expected one scalar Value, such as a loss (convert a TensorMLP with .to_mlp())"
    return Explanation(as_library_value(y, accepted))
