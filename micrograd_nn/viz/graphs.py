"""`draw(y)`: the graph behind y, with values and gradients in the nodes and slopes on the edges."""

from typing import Any

from .. import ops
from ..graph import history
from ..model import Model
from ..node import Node
from ..tools.explain import Explanation, explain
from ..tools.names import constant, formula, name_nodes, number
from ..value import Value
from .models import draw_model
from .picture import BLUE, GREY, ORANGE, Picture, check_size, text


def draw(subject: Any) -> Picture:
    """A picture of the graph behind a Value or Tensor, or of a model's neurons."""
    if isinstance(subject, Model):
        return draw_model(subject)
    if not isinstance(subject, Node):
        raise TypeError(f"draw takes one Value, Tensor or model, not a {type(subject).__name__}.")
    nodes = drawable_history(subject)
    return draw_graph(nodes, explain(subject) if isinstance(subject, Value) else None)


def drawable_history(y: Node) -> list[Any]:
    nodes = [node for node in history(y) if not node.is_constant]
    edges = sum(len(node.inputs) for node in nodes)
    check_size(len(nodes), edges, "Draw one example or a smaller part, or use draw(model).")
    return nodes


def draw_graph(nodes: list[Any], backward: Explanation | None) -> Picture:
    """Node k has the id nk, and the edge from its input i has the id ek_i."""
    names = backward.names if backward else name_nodes(nodes)
    ids = {node: k for k, node in enumerate(nodes)}
    slopes = {(s.node, s.position): s.slope for s in backward.steps} if backward else {}
    key = f"{text('value', BLUE)} goes forward; {text('grad', ORANGE)} goes back"
    key += ", times the slope on each edge"
    picture = Picture(key if backward else "tensors and their shapes", nodesep=0.18, ranksep=0.22)

    for k, node in enumerate(nodes):
        rows = [f"<b>{text(_title(node, names))}</b>"]
        if backward:
            rows += [text(f"value {number(backward.values[node])}", BLUE)]
            rows += [text(f"grad {number(backward.grads[node])}", ORANGE)]
        else:
            rows += [text(f"shape {node.shape}", BLUE)]
        cells = "".join(f'<tr><td align="left">{row}</td></tr>' for row in rows)
        picture.graph.add_node(
            f"n{k}", id=f"n{k}", shape="box", margin="0.07,0.03",
            label=f'<<table border="0" cellspacing="0" cellpadding="1">{cells}</table>>',
            style="filled,rounded" if node.inputs else "filled",
            fillcolor="white" if node.inputs else "#E3F1FA",
        )  # fmt: skip
        for i, x in enumerate(node.inputs):
            if not x.is_constant:
                label = f"<{text(f' × {number(slopes[node, i])} ')}>" if backward else ""
                picture.graph.add_edge(
                    f"n{ids[x]}", f"n{k}", id=f"e{k}_{i}", label=label, color=GREY
                )
            else:  # a constant: no box, and no slope
                shape = getattr(node.operands[i], "shape", ()) if not backward else ()
                shown = text(f"constant {shape}" if shape else constant(x), GREY)
                picture.graph.add_node(f"c{k}_{i}", label=f"<<i>{shown}</i>>", shape="plain")
                picture.graph.add_edge(f"c{k}_{i}", f"n{k}", color=GREY, style="dotted")
    return picture


def _title(node: Any, names: dict[Any, str]) -> str:
    if node.op in (ops.weighted_sum, ops.weighted_data):  # its edges say which w and x
        return f"{names[node]} = w·x {'+' if node.slopes()[-1] > 0 else '−'} b"
    if node.op is ops.inner_product:
        return f"{names[node]} = w·x"
    if node.op is not None and node.op.name == "affine":
        A, x, b = ("x" if x.is_constant else names[x] for x in node.inputs)
        return f"{names[node]} = {A} {x} {'+' if node.operands[3] > 0 else '−'} {b}"
    return formula(node, names) if node.inputs else names[node]
