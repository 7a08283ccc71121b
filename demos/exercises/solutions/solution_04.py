"""A solution to 04_backward.py."""

from micrograd_nn import Value


def backward(nodes: list[Value]) -> dict[Value, float]:
    grads = dict.fromkeys(nodes, 0.0)
    grads[nodes[-1]] = 1.0
    for node in reversed(nodes):
        if node.inputs:
            for x, slope in zip(node.inputs, node.slopes(), strict=True):
                grads[x] += slope * grads[node]
    return grads
