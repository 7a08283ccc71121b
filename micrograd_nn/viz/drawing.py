"""`draw(y)`: the computational graph of y, with its values, gradients and slopes."""

from collections.abc import Mapping
from math import isclose
from textwrap import wrap

from .. import nn
from ..model import Model
from ..ops import as_float
from ..support.backend import backend, is_tensor
from ..support.tables import shape_of
from ..tools.notation import NEURON_SUMS, N, bias_sign, formula, forward_values, notes, number
from ..tools.own_engine import as_library_value
from ..value import Value
from .boxes import Boxes
from .colours import BLUE, GREY, HIGHLIGHT, LEAF, ORANGE
from .models import draw_model
from .picture import Picture, text

GAP = '<td width="7" port="{}"></td>'  # an empty cell, used as a margin and to attach lines
MISMATCH = ", but .grad is "


def draw(subject: object, *, answers: bool = True) -> Picture:
    """Draw the computational graph of a Value or Tensor, or the neurons and weights of a model.

    A Value may also come from lesson 1's engine. The diagram shows the correct gradients, and
    highlights any `.grad` that holds a different number. With `answers=False` it shows only the
    number in each `.grad` and no slopes, so it can be used as a worksheet.
    """
    if isinstance(subject, Model):
        return draw_model(subject)
    if is_tensor(subject):
        tensors = Boxes(subject)
        return draw_graph(tensors, {x: [f"shape {shape_of(x)}"] for x in tensors.nodes}, False)

    y = as_library_value(subject, "draw takes one Value, Tensor or model")
    graph = Boxes(y)
    stored = {x: as_float(x.grad or 0.0) for x in graph.nodes}
    values, true = forward_values(graph.nodes), y.gradients() if answers else stored
    check_zeros = stored[y] != 0 or y is not subject  # a student's backward may leave only zeros
    grads = {x: _both(true[x], stored[x], check_zeros) for x in stored}
    cells = {x: cells_for(graph, x, number(values[x]), grads[x]) for x in stored}
    return draw_graph(graph, cells, slopes=answers)


def _both(true: float, stored: float, check_zeros: bool) -> str:
    """Show both gradients if they differ. A `.grad` of 0 is normal before the backward pass."""
    if (stored == 0 and not check_zeros) or isclose(true, stored):
        return number(true)
    digits = next(d for d in range(4, 18) if number(true, d) != number(stored, d))
    return f"{number(true, digits)}{MISMATCH}{number(stored, digits)}"


def cells_for(graph: Boxes[Value], node: Value, value: str, grad: str) -> list[str]:
    """Return the texts for a node's value and gradient. A neuron's box shows only the numbers."""
    if len(graph.box[node]) > 1:
        return [value, grad]
    return [f"value {value}", grad and f"grad {grad}"]


def draw_graph(
    graph: Boxes[N], cells: Mapping[N, list[str]], slopes: bool, footnotes: bool = True
) -> Picture:
    """Build the diagram, with the texts from `cells` in the box of each node."""
    if not isinstance(graph.nodes[-1], Value):
        key = ["Each box shows a tensor and its shape."]
    elif graph.has_neurons:
        key = ["Values are blue, and gradients are orange."]
        key += ["The arrow from an input ends at the weight that multiplies it."]
    else:
        key = ["Values flow along the arrows, and gradients flow backward."]
        key += ["Each edge multiplies the gradient by the slope written on it."] * slopes
    for note in notes(graph.nodes, graph.names) if footnotes else []:
        key += wrap(note, 90)
    steps = "; ".join(_title(x, graph.names) for x in graph.nodes if x.inputs)
    picture = Picture(
        f"Computational graph of {steps or 'a leaf'}", key, nodesep=0.12, ranksep=0.22
    )
    if graph.has_neurons:  # use straight lines, and leave room for them to cross between layers
        is_dense = len(graph.lines) > 2 * len(graph.boxes)
        picture.graph.graph_attr.update(splines="polyline", ranksep=1.0 if is_dense else 0.5)
    for box in graph.boxes:
        name, is_leaf = graph.id[box[0]], not box[-1].inputs
        picture.graph.add_node(
            name, id=name, label=_table(box, graph.names, cells), shape="box", margin="0,0.04",
            style="filled" if is_leaf else "filled,rounded", fillcolor=LEAF if is_leaf else "white",
        )  # fmt: skip
    for name, words in graph.plain.values():  # a plain number has no box, slope or gradient
        label = f"<<i>{text(words + ' ', GREY)}</i>>"
        picture.graph.add_node(name, id=name, label=label, shape="plain")

    for (node, i), line in graph.lines.items():
        look = {"headport": f"in{line.row}:w"} if len(graph.box[node]) > 1 else {}
        if i < 0 or node.inputs[i].is_constant:
            look |= {"style": "dashed", "tailport": "e"}
        elif len(graph.box[node.inputs[i]]) > 1:
            look["tailport"] = f"out{graph.row[node.inputs[i]]}:e"
        elif slopes and isinstance(node, Value) and not graph.has_neurons:
            look["label"] = f"<{text(f' × {number(node.slopes()[i])} ')}>"
        picture.graph.add_edge(line.tail, graph.id[node], id=line.id, color=GREY, **look)
    return picture


def _table(box: list[N], names: Mapping[N, str], cells: Mapping[N, list[str]]) -> str:
    """Lay out a box: three lines for a single node, or one row for each node of a neuron."""
    rows = []
    for r, node in enumerate(box):
        title = text(_title(node, names))
        title = title if len(box) > 1 and not node.inputs else f"<b>{title}</b>"
        numbers = [text(words, shade) for words, shade in zip(cells[node], [BLUE, ORANGE])]
        widths = (105, 72, 78) if len(box) > 1 else (1, 1, 1)  # minimums, so that neurons line up
        fills = ["", "", f'bgcolor="{HIGHLIGHT}"' if MISMATCH in cells[node][-1] else ""]
        entries = [
            f'<td align="left" width="{n}" {fill}>{x}</td>'
            for x, n, fill in zip([title, *numbers], widths, fills)
        ]
        for row in [entries] if len(box) > 1 else [[entry] for entry in entries]:
            rows.append(GAP.format(f"in{r}") + GAP.format("").join(row) + GAP.format(f"out{r}"))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{body}</table>>'


def _title(node: N, names: Mapping[N, str]) -> str:
    if node.op in NEURON_SUMS:  # the lines of the diagram show which nodes are w and x
        return f"{names[node]} = w·x {'+' if bias_sign(node) > 0 else '−'} b"
    if node.op is nn.inner_product:
        return f"{names[node]} = w·x"
    if not isinstance(node, Value) and node.op is backend.shapes.affine:
        A, x, b = ("x" if x.is_constant else names[x] for x in node.inputs)
        return f"{names[node]} = {A} {x} {'+' if node.operands[3] > 0 else '−'} {b}"
    return formula(node, names) if node.inputs else names[node]
