# %% [markdown]
# # Exercise 4: the backward pass
#
# Do this after lesson 1, and before you read `micrograd_nn/graph.py`. Try not to look back at the
# engine in lesson 1.
#
# In this exercise you write backpropagation. Your function receives the nodes of a computational
# graph in topological order. This means that each node comes after its inputs, and the last node is
# the result. The nodes are the library's Values, which are very similar to those in lesson 1:
#
# - `node.inputs` holds the nodes that this node was computed from.
# - `node.slopes()` returns the slope ∂node/∂input for each of those inputs. In lesson 1, `slopes`
#   was a tuple. Here it is a method, so you need the parentheses.
# - For a leaf, which is a number that the calculation started with, both of these are empty.
#
# Compute the gradient ∂result/∂node of every node. Return a dictionary (`dict`) that stores the
# gradient of each node. `grads = {}` creates an empty dict, and `grads[node] = 0.0` stores a number
# for a node. Do not call the library's own backward pass.
#
# While you add up the gradients, you can store them either in the dict or in `node.grad`, which
# starts at 0. Choose one of these places, and use it for both reading and writing. To get started,
# ask yourself which gradient you already know before you compute anything.

# %%
from marking import mark

from micrograd_nn import Value


def backward(nodes: list[Value]) -> dict[Value, float]:
    """Return a dict that maps each node to ∂result/∂node, without calling `.backward()`."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(backward)
