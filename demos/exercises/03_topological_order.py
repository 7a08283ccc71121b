# %% [markdown]
# # Exercise 3: put a graph in order
#
# Do this after lesson 1, without looking back at its engine, and before you read
# `micrograd_nn/graph.py`.
#
# The library's `Value` is a node like lesson 1's: `node.inputs` holds the nodes that it was
# computed from. The final result is called the *root*. The backward pass needs a list of all the
# nodes in which each comes after its own inputs, a *topological order*. Build one by following
# `node.inputs`. Recursion is fine.
#
# For `c = a * b` and `root = c + a`, both `[a, b, c, root]` and `[b, a, c, root]` are right.
#
# Take care: `==` compares the numbers in two of the library's Values, and so does `in` on a list. A
# set tells nodes apart even when their numbers are equal.

# %%
from marking import mark

from micrograd_nn import Value


def order(root: Value) -> list[Value]:
    """Every node that led to `root`, once each, with `root` last."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(order)
