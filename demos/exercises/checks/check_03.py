"""Putting a graph in order. Many orders are right, so this checks the rule itself."""

from random import Random

from micrograd_nn import Value

from .cases import Mistake, Names, case
from .graphs import random_graphs
from .own_work import BACKWARD_PASS, answer


def check(names: Names, rng: Random) -> None:
    order = answer(names, "order", BACKWARD_PASS)
    for graph in random_graphs(rng):
        nodes = graph.build(Value)
        inputs = {node: node.inputs for node in nodes}  # as they were before the answer ran
        for node in nodes:
            node.born = rng.randrange(1000)  # or sorting by age would do
        with case(f"{graph}; order(n{len(nodes) - 1})"):
            got = list(order(nodes[-1]))
            if hint := fault(got, inputs):
                name = {node: f"n{i}" for i, node in enumerate(nodes)}
                raise Mistake(f"{hint}\n  Got: [{', '.join(name.get(x, '?') for x in got)}]")


def fault(got: list[Value], inputs: dict[Value, tuple[Value, ...]]) -> str | None:
    place = {node: i for i, node in enumerate(got)}
    if any(node.inputs is not inputs[node] for node in inputs):
        return "Leave the graph as it is: a node's inputs have changed."
    if place.keys() - inputs.keys():
        return "List the nodes of this graph, and nothing else. Is a list left from the last call?"
    if len(place) < len(got):
        return "A node that is used twice is listed twice. Keep a set of the nodes you have seen."
    if len(place) < len(inputs):
        return "A node is missing. `in` on a list compares numbers, so look nodes up in a set."
    if any(place[x] > place[node] for node in got for x in inputs[node]):
        return "A node comes before one of its inputs. List it only after you have visited them."
    return None
