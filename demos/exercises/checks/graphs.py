"""Random calculations, which can be printed, built from any engine's Values, or nudged."""

import cmath
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from .cases import numbers
from .reference import nudged_gradient

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "tanh": lambda x, _: cmath.tanh(x) if isinstance(x, complex) else x.tanh(),
}
ALL = tuple(OPERATIONS)


@dataclass
class Graph:
    """Nodes n0, n1, …: first the leaves, then one for each step. The last is the result."""

    leaves: list[float]
    steps: list[tuple[str, int, int]]  # ("*", 0, 1) is n0 * n1, and ("tanh", 2, 2) is n2.tanh()

    def build(self, leaf: Callable[[float], Any]) -> list[Any]:
        nodes = [leaf(x) for x in self.leaves]
        for name, i, j in self.steps:
            nodes.append(OPERATIONS[name](nodes[i], nodes[j]))
        return nodes

    def values(self) -> list[float]:
        return [z.real for z in self.build(complex)]

    def gradients(self) -> list[float]:
        """∂result/∂node for each node, found by nudging that node as it is made."""

        def result(nudges: list[complex]) -> complex:
            nodes = [x + nudge for x, nudge in zip(self.leaves, nudges)]
            for name, i, j in self.steps:
                nodes.append(OPERATIONS[name](nodes[i], nodes[j]) + nudges[len(nodes)])
            return nodes[-1]

        return nudged_gradient(result, [0.0] * (len(self.leaves) + len(self.steps)))

    def __str__(self) -> str:
        made = [f"Value({x})" for x in self.leaves]
        made += [f"n{i}.tanh()" if op == "tanh" else f"n{i} {op} n{j}" for op, i, j in self.steps]
        return "; ".join(f"n{i} = {text}" for i, text in enumerate(made))


def random_graphs(rng: Random, ops: Sequence[str] = ALL, reuse: bool = True) -> Iterator[Graph]:
    """Sixty graphs, small ones first. With `reuse`, a node may be an input several times."""
    for count in range(60):
        graph = _tangle(rng, ops, 1 + count // 5, reuse)
        while max(map(abs, graph.values())) > 100:  # rounding would grow too large to ignore
            graph = _tangle(rng, ops, 1 + count // 5, reuse)
        yield graph


def _tangle(rng: Random, ops: Sequence[str], size: int, reuse: bool) -> Graph:
    leaves = numbers(rng, rng.randint(1, 4) if reuse else size + 1)
    if rng.random() < 0.3:
        leaves[-1] = rng.choice([leaves[0], 0.0])  # equal numbers do not make equal nodes
    steps: list[tuple[str, int, int]] = []
    unused = list(range(len(leaves)))
    while len(steps) < size or len(unused) > 1:  # in the end, every node leads to the result
        name, new = rng.choice(ops), len(leaves) + len(steps)
        i = j = unused.pop(rng.randrange(len(unused)))
        if name != "tanh":
            j = rng.randrange(new) if reuse and len(steps) < size else rng.choice(unused)
        unused = [k for k in unused if k != j] + [new]
        steps.append((name, i, j) if rng.random() < 0.5 else (name, j, i))
    return Graph(leaves, steps)


def backward_cases(rng: Random, ops: Sequence[str] = ALL) -> Iterator[tuple[Graph, str]]:
    """Graphs for a backward pass, each with the likely mistake if it is the first to fail."""
    start = "Start with gradient 1 at the result, and pass slope * gradient to each input."
    yield Graph(numbers(rng, 2), [("*", 0, 1)]), start
    chain = "Go from the result back, and multiply each slope by the node's own gradient."
    yield Graph(numbers(rng, 3), [("*", 0, 1), ("*", 3, 2)]), chain
    twice = "n0 is used twice, and its contributions must add up: use += and not =."
    yield Graph([rng.randint(11, 30) / 10], [("*", 0, 0)]), twice
    for graph in random_graphs(rng, ops):
        yield graph, "Pass each node's gradient on once, and only when all of it has arrived."
