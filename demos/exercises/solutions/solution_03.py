"""A solution to 03_topological_order.py."""

from micrograd_nn import Value


def order(root: Value) -> list[Value]:
    nodes: list[Value] = []
    seen: set[Value] = set()  # a set goes by identity; `in` on a list would compare the numbers

    def visit(node: Value) -> None:
        if node not in seen:
            seen.add(node)
            for x in node.inputs:
                visit(x)
            nodes.append(node)

    visit(root)
    return nodes
