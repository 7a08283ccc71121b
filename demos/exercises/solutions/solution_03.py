"""A solution to 03_topological_order.py."""

from micrograd_nn import Value


def order(root: Value) -> list[Value]:
    nodes: list[Value] = []
    seen: set[Value] = set()  # unlike a list, a set can tell apart nodes with equal numbers

    def visit(node: Value) -> None:
        if node not in seen:
            seen.add(node)
            for x in node.inputs:
                visit(x)
            nodes.append(node)

    visit(root)
    return nodes
