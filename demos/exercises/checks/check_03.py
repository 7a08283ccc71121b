"""Putting a graph in order. Many orders are right, so this checks the rule itself."""

from micrograd_nn import Value

from .cases import Function, Mistake, Names, case
from .graphs import random_graphs
from .own_work import BACKWARD_PASS, answer


def check(names: Names) -> None:
    order = answer(names, "order", BACKWARD_PASS)
    for (graph,) in random_graphs():
        with case(f"{graph}; order(n{len(graph.values()) - 1})"):
            if hint := fault(order, graph.build()):
                for i, node in enumerate(distinct := graph.build()):
                    node.data = float(i)
                if "missing" in hint and not fault(order, distinct):
                    hint += "\n  It works if all numbers differ. Tell nodes apart with a set."
                raise Mistake(hint)


def fault(order: Function, nodes: list[Value]) -> str:
    edges = [(x, node) for node in nodes for x in node.inputs]  # as they are before the answer runs
    if not isinstance(got := order(nodes[-1]), (list, tuple)):
        return f"Return a list, and not {got!r}."
    name, place = {x: f"n{i}" for i, x in enumerate(nodes)}, {x: i for i, x in enumerate(got)}
    faults = [
        *(f"{x!r} is not a node of this graph" for x in got if x not in name),
        *(f"{name[x]} is missing" for x in nodes if x not in place),
        *(f"{name.get(x)} is listed twice" for i, x in enumerate(got) if place[x] != i),
    ] or [f"{name[y]} comes before its input {name[x]}" for x, y in edges if place[x] > place[y]]
    return f"{faults[0]}.\n  Got: [{', '.join(name.get(x, '?') for x in got)}]" if faults else ""
