"""Exercise 3: put a graph in order. Do it after lesson 2.

The backward pass needs a list of all nodes in which each comes after its own inputs. Build one
from `node.inputs` alone. Recursion is fine, and these graphs hold no constants.
"""

from marking import mark

from micrograd_nn import Value


def order(root: Value) -> list[Value]:
    """Every node that led to `root`, once each, with `root` last."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(__file__, globals())
