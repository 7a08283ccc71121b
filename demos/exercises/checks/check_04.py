"""The backward pass. Each case has fresh nodes, so an answer is free to add up in `.grad`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from .cases import Mistake, Names, Slips, compare, expect
from .graphs import Graph, random_graphs
from .own_work import BACKWARD_PASS, answer


def slip(
    graph: Graph, add: bool = True, chain: bool = True, way: int = -1, start: int = -1
) -> list[float]:
    nodes = graph.build()
    nodes[start].grad = 1.0
    for node in nodes[::way]:
        for x, slope in zip(node.inputs, node.slopes()):
            x.grad = (x.grad if add else 0) + slope * (node.grad if chain else 1)
    return [node.grad for node in nodes]


SLIPS: Slips = {
    "A node that is used twice keeps only one contribution. They add up.": partial(slip, add=False),
    "Each slope must be multiplied by its node's own gradient.": partial(slip, chain=False),
    "That walks the nodes from first to last. Go from the result back.": partial(slip, way=1),
    "The gradient 1 belongs to the result, which is the last node.": partial(slip, start=0),
    "Every gradient is 0. What is d(result)/d(result)?": lambda graph: [0] * len(graph.values()),
    "The result passes nothing on. Which gradient does a slope multiply, and where is it kept?": (
        lambda graph: [0] * (len(graph.values()) - 1) + [1]
    ),
}


def check(names: Names) -> None:
    given = answer(names, "backward", BACKWARD_PASS)

    def backward(nodes: list[Any]) -> object:
        try:
            return given(nodes)
        except TypeError as error:  # in lesson 1, `slopes` is a tuple
            if "'method' object is not" in str(error):
                error.add_note("A method needs its brackets, as in `node.slopes()`.")
            raise
        except KeyError as error:
            if any(key is node for key in error.args for node in nodes):
                error.add_note("That node is not in your dict yet. Start every node at 0.")
            raise

    def theirs(graph: Graph) -> list[float]:
        nodes = graph.build()
        if not isinstance(got := backward([*nodes]), Mapping):
            raise Mistake("Return a dict, such as {node: node.grad for node in nodes}.")
        expect([node.data for node in nodes], graph.values(), "Leave each .data as it is.")
        return [got.get(node, 0.0) for node in nodes]

    compare("{}; the gradients of n0, n1, ...", random_graphs(), theirs, Graph.gradients, SLIPS)
