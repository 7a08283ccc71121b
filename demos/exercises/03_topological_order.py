# %% [markdown]
# # Exercise 3: topological order
#
# Do this after lesson 1, and before you read `micrograd_nn/graph.py`. Try not to look back at the
# engine in lesson 1.
#
# This exercise uses the library's `Value`. As in lesson 1, each Value is a node of a computational
# graph, and `node.inputs` holds the nodes that it was computed from. The node that holds the final
# result is called the *root*.
#
# The backward pass needs the nodes in topological order, which means that every node comes after
# all of its inputs. Write the function `order`, which starts at the root, follows `node.inputs`,
# and returns a list of all the nodes in such an order. You may use recursion (a function that calls
# itself).
#
# There can be more than one correct order. For `c = a * b` and `root = c + a`, both
# `[a, b, c, root]` and `[b, a, c, root]` are correct.
#
# Be careful when you check whether you have already visited a node. For the library's Values, `==`
# compares the numbers that they hold, and so does `node in some_list`. Two different nodes can hold
# the same number, so keep the visited nodes in a `set`, which can tell them apart.

# %%
from marking import mark

from micrograd_nn import Value


def order(root: Value) -> list[Value]:
    """Return a list that has every node of the graph once, each after all of its inputs."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(order)
