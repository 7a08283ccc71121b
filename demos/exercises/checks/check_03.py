"""Checks exercise 3. A graph can have many topological orders, so this tests the definition."""

from contextlib import suppress

from micrograd_nn import Value

from .cases import Function, Mistake, Names, case
from .graphs import random_graphs
from .own_work import BACKWARD_PASS, answer


def check(names: Names) -> None:
    order = answer(names, "order", BACKWARD_PASS)
    for (graph,) in random_graphs():
        with case(f"{graph}; order(n{len(graph.values()) - 1})"):
            if problem := fault(order, graph.build()):
                raise Mistake(problem + cause(order, problem, graph.build()))


def fault(order: Function, nodes: list[Value]) -> str:
    """Describe the first thing that is wrong with the student's list, or return ""."""
    edges = [(x, node) for node in nodes for x in node.inputs]  # before the answer can change them
    if not isinstance(got := order(nodes[-1]), (list, tuple)):
        return f"Return a list of nodes. Your function returns {got!r}."
    name = {x: f"n{i}" for i, x in enumerate(nodes)}
    if others := [x for x in got if not isinstance(x, Value) or x not in name]:
        return f"Your list contains {others[0]!r}, which is not a node of this graph."
    place = {x: i for i, x in enumerate(got)}
    faults = [
        *(f"{name[x]} is missing" for x in nodes if x not in place),
        *(f"{name[x]} is listed twice" for i, x in enumerate(got) if place[x] != i),
    ] or [f"{name[y]} comes before its input {name[x]}" for x, y in edges if place[x] > place[y]]
    return f"The node {faults[0]}.\n  Got: [{', '.join(name[x] for x in got)}]" if faults else ""


def cause(order: Function, problem: str, nodes: list[Value]) -> str:
    """Look for the cause of the problem, by trying the answer on easier graphs."""
    for i, node in enumerate(nodes):
        node.data = float(i)
    with suppress(Exception):
        if "is missing" in problem and not fault(order, nodes):
            return (
                "\n  Your function works if all the nodes hold different numbers. Keep the visited "
                "nodes in a set, which can tell apart nodes that hold the same number."
            )
        if "comes before" in problem and always_works(lambda root: order(root)[::-1], reuse=True):
            return "\n  Your list is in reverse order. The root must come last."
        if "comes before" in problem and always_works(order, reuse=False):
            return (
                "\n  Your function works if no node is used twice. A node must come before every "
                "node that uses it, so it is not enough to list the nodes as you first reach them "
                "and then reverse the list. Add a node only after you have added all of its inputs."
            )
    return ""


def always_works(order: Function, reuse: bool) -> bool:
    return not any(fault(order, graph.build()) for (graph,) in random_graphs(reuse=reuse))
