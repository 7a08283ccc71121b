"""Exercise 4: write the backward pass. Do it after lesson 2, before you read graph.py.

You are given the *nodes* (Values) of a calculation, each after its inputs, with the result last.
`node.inputs` holds the nodes that it was computed from, and `node.slopes()` gives ∂node/∂input for
each. Both are empty for a *leaf*, a number that the calculation started with.

Find every node's *gradient*, ∂result/∂node. Add them up in a dict, or in `node.grad` as lesson 1
does: it starts at 0. The library's `.backward()`, `.gradients()` and `grad` are not allowed.

Other words are explained in docs/glossary.md.
"""

from marking import mark

from micrograd_nn import Value


def backward(nodes: list[Value]) -> dict[Value, float]:
    """Return ∂result/∂node for each node, without calling `.backward()`."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(backward)
