"""Checks exercise 4, the backward pass. Each case has new nodes, so an answer may use `.grad`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from .cases import Mistake, Names, Slips, compare, expect
from .graphs import Graph, random_graphs
from .own_work import BACKWARD_PASS, answer


def slip(
    graph: Graph, add: bool = True, chain: bool = True, way: int = -1, start: int = -1
) -> list[float]:
    """Run a backward pass. Changing any of the defaults introduces one common mistake."""
    nodes = graph.build()
    nodes[start].grad = 1.0
    for node in nodes[::way]:
        for x, slope in zip(node.inputs, node.slopes()):
            x.grad = (x.grad if add else 0) + slope * (node.grad if chain else 1)
    return [node.grad for node in nodes]


SLIPS: Slips = {
    "A node that is used twice keeps only one contribution to its gradient. Add them with +=.": (
        partial(slip, add=False)
    ),
    "The chain rule is incomplete. Multiply each of a node's slopes by the node's own gradient.": (
        partial(slip, chain=False)
    ),
    "You visit the nodes from first to last. Start at the result, and go backward.": (
        partial(slip, way=1)
    ),
    "You give the gradient 1 to the first node. It belongs to the result, the last node.": (
        partial(slip, start=0)
    ),
    "Every gradient is 0. What is d(result)/d(result), and where do you store it?": (
        lambda graph: [0] * len(graph.values())
    ),
    "Only the result has a gradient, and it is not passed on to the inputs. Which gradient must "
    "you multiply each slope by, and where have you stored that gradient?": (
        lambda graph: [0] * (len(graph.values()) - 1) + [1]
    ),
}


def check(names: Names) -> None:
    given = answer(names, "backward", BACKWARD_PASS)

    def backward(nodes: list[Any]) -> object:
        try:
            return given(nodes)
        except KeyError as error:
            if any(key is node for key in error.args for node in nodes):
                error.add_note("That node is not in your dict yet. Start each gradient at 0.")
            raise

    def theirs(graph: Graph) -> list[float]:
        nodes = graph.build()
        if not isinstance(got := backward([*nodes]), Mapping):
            raise Mistake("Return a dict, such as {node: node.grad for node in nodes}.")
        if not any(node in got for node in nodes):
            raise Mistake(f"The keys of your dict must be the nodes, but they are {[*got]}.")
        expect([node.data for node in nodes], graph.values(), "Do not change the .data of a node.")
        return [got.get(node, 0.0) for node in nodes]

    text = "{}; the results are the gradients of n0, n1, ..."
    compare(text, random_graphs(), theirs, Graph.gradients, SLIPS)
