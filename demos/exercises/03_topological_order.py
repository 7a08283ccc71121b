"""Exercise 3: put a graph in order. Do it after lesson 2.

Each Value is a *node*, and `node.inputs` holds the nodes that it was computed from. The final
result is the *root*. The backward pass needs a list of all the nodes in which each comes after its
own inputs. Build one from `node.inputs` alone, without the library's `history`. Recursion is fine.

Take care: `==` compares the numbers in two Values, and so does `in` on a list. A set tells nodes
apart even when their numbers are equal.

Other words are explained in docs/glossary.md.
"""

from marking import mark

from micrograd_nn import Value


def order(root: Value) -> list[Value]:
    """Every node that led to `root`, once each, with `root` last."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(order)
