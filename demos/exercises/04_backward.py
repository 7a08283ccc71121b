# %% [markdown]
# # Exercise 4: the backward pass
#
# Do this after lesson 1, without looking back at its engine, and before you read
# `micrograd_nn/graph.py`.
#
# You are given the nodes of a calculation, each after its inputs, with the result last. They are
# the library's Values, which are much like lesson 1's:
#
# - `node.inputs` holds the nodes that it was computed from.
# - `node.slopes()` gives ∂node/∂input for each of them. Here it is a method, so it needs the
#   brackets.
# - Both are empty for a leaf, a number that the calculation started with.
#
# Find every node's gradient, ∂result/∂node, and return them in a dict with the nodes as its keys.
# Add them up either in that dict or in `node.grad`, which starts at 0, and read them from the same
# place. One gradient is known before you begin: which? The library's backward pass is not allowed.

# %%
from marking import mark

from micrograd_nn import Value


def backward(nodes: list[Value]) -> dict[Value, float]:
    """Return ∂result/∂node for each node, without calling `.backward()`."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(backward)
