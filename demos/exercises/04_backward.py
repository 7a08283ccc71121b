"""Exercise 4: write the backward pass. Do it after lesson 2, before you read graph.py.

You are given the nodes in order, with the result last. A node has `.inputs`, and unless that is
empty, `.slopes()` gives one slope for each. These graphs hold no constants.
"""

from marking import mark

from micrograd_nn import Value


def backward(nodes: list[Value]) -> dict[Value, float]:
    """Return ∂result/∂node for each node, without calling `.backward()`."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(__file__, globals())
