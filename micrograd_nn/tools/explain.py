"""`explain(y)`: the backward pass as a table, with one row for each edge of the graph.

>>> a, b = Value(2.0, "a"), Value(-3.0, "b")
>>> print(explain(a * b + a))
y = -4, and its own gradient is 1
node        input  grad     slope     contribution  total
y = v1 + a  v1        1  x      1  =             1      1
            a         1  x      1  =             1      1
v1 = a * b  a         1  x     -3  =            -3     -2  <- adds to 1
            b         1  x      2  =             2      2
"""

import html
import sys
from dataclasses import dataclass

from ..value import Value
from .names import formula, input_values, name_nodes, number


@dataclass(frozen=True, eq=False)
class Step:
    """One use of the chain rule, on the edge from `node` back to one of its inputs."""

    node: Value
    input: Value
    position: int  # of the input in node.inputs, since a*a has two edges to one node
    grad: float  # what has reached `node`
    slope: float
    contribution: float  # grad × slope
    earlier: float | None  # what other paths have already given to the input, if any have
    total: float  # the input's gradient so far


class Explanation:
    """The `steps` of a backward pass, with each node's value, final gradient and name."""

    def __init__(self, y: Value) -> None:
        self.y = y
        self.grads = {node: g for node, g in y.gradients().items() if not node.is_constant}
        self.names = name_nodes(list(self.grads))
        self.values = {y: y.y if y.inputs else y.data}
        self.steps: list[Step] = []
        totals: dict[Value, float] = {}
        for node, grad in reversed(self.grads.items()):
            edges = zip(node.inputs, input_values(node), node.slopes())
            for i, (x, value, slope) in enumerate(edges):
                if not x.is_constant:
                    self.values[x] = x.y if x.inputs else value
                    earlier, part = totals.get(x), grad * slope
                    totals[x] = (earlier or 0.0) + part
                    self.steps.append(
                        Step(node, x, i, grad, float(slope), part, earlier, totals[x])
                    )

    def _table(self) -> tuple[str, list[list[str]]]:
        rows = [["node", "input", "grad", "", "slope", "", "contribution", "total", ""]]
        previous = None
        for step in self.steps:
            head = "" if step.node is previous else formula(step.node, self.names)
            product = [number(step.grad), "x", number(step.slope), "=", number(step.contribution)]
            mark = "" if step.earlier is None else f"<- adds to {number(step.earlier)}"
            rows.append([head, self.names[step.input], *product, number(step.total), mark])
            previous = step.node
        return (
            f"{self.names[self.y]} = {number(self.values[self.y])}, and its own gradient is 1",
            rows,
        )

    def __repr__(self) -> str:
        title, rows = self._table()
        rows = [[_printable(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join(f"{cell:{'<<>>>>>><'[i]}{widths[i]}}" for i, cell in enumerate(row)).rstrip()
            for row in rows
        ]
        return "\n".join([_printable(title), *lines])

    def _repr_html_(self) -> str:
        title, (header, *rows) = self._table()

        def line(cells: list[str], tag: str) -> str:
            return "".join(
                f'<{tag} style="white-space:pre;text-align:{"right" if 1 < i < 8 else "left"}">'
                f"{'×' if i == 3 and cell else html.escape(cell)}</{tag}>"
                for i, cell in enumerate(cells)
            )

        body = "".join(f"<tr>{line(row, 'td')}</tr>" for row in rows)
        return (
            # The classes keep a notebook from reading a label's $…$ as LaTeX.
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{html.escape(title)}</caption>'
            f"<thead><tr>{line(header, 'th')}</tr></thead><tbody>{body}</tbody></table>"
        )


def explain(y: Value) -> Explanation:
    """The backward pass from y, step by step. Print it. No `.grad` is changed."""
    if not isinstance(y, Value):
        raise TypeError(
            f"The steps are those of one scalar Value, not a {type(y).__name__}. Pick one output "
            "or a loss; for a TensorMLP, use .to_mlp() first."
        )
    return Explanation(y)


def _printable(text: str) -> str:
    """The table is ASCII, but a label need not be: escape what the terminal cannot show."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
