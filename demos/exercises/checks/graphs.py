"""Random computational graphs, which can be printed or built from the Values of any engine."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from micrograd_nn import Value

from .cases import Function, numbers, rng

BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ALL = (*BINARY, "tanh")


@dataclass
class Graph:
    """The nodes n0, n1, … are the leaves, followed by one node per step. The last is the result."""

    leaves: list[float]
    steps: list[tuple[str, int, int]]  # ("*", 0, 1) is n0 * n1, and ("tanh", 2, 2) is n2.tanh()

    def build(self, leaf: Function = Value) -> list[Any]:
        nodes = [leaf(x) for x in self.leaves]
        for op, i, j in self.steps:
            nodes.append(nodes[i].tanh() if op == "tanh" else BINARY[op](nodes[i], nodes[j]))
        return nodes

    def values(self, leaf: Function = Value) -> list[float]:
        return [node.data for node in self.build(leaf)]

    def gradients(self, leaf: Function = Value) -> list[float]:
        nodes = self.build(leaf)
        nodes[-1].backward()
        return [node.grad for node in nodes]

    def __str__(self) -> str:
        made = [f"Value({x})" for x in self.leaves]
        made += [f"n{i}.tanh()" if op == "tanh" else f"n{i} {op} n{j}" for op, i, j in self.steps]
        return "; ".join(f"n{i} = {text}" for i, text in enumerate(made))


def random_graphs(ops: Sequence[str] = ALL, reuse: bool = True) -> list[tuple[Graph]]:
    """Return test cases of one graph each, smallest first. `reuse` lets nodes be used again."""
    graphs = [_random_graph(ops, 1 + count // 5, reuse) for count in range(60)]
    graphs.sort(key=lambda graph: len(graph.steps))
    # Leave out graphs with large values, because they would have large rounding errors.
    return [(graph,) for graph in graphs if max(map(abs, graph.values())) < 100]


def _random_graph(ops: Sequence[str], size: int, reuse: bool) -> Graph:
    leaves = numbers(rng.randint(1, 4) if reuse else size + 1)
    if size > 2 and rng.random() < 0.4:
        leaves[-1] = rng.choice([leaves[0], 0.0])  # different nodes may hold the same number
    steps: list[tuple[str, int, int]] = []
    unused = list(range(len(leaves)))
    while len(steps) < size or len(unused) > 1:  # until every node leads to the result
        name, new = rng.choice(ops), len(leaves) + len(steps)
        i = j = unused.pop(rng.randrange(len(unused)))
        if name != "tanh":
            j = rng.randrange(new) if reuse and len(steps) < size else rng.choice(unused)
        unused = [k for k in unused if k != j] + [new]
        steps.append((name, i, j) if rng.random() < 0.5 else (name, j, i))
    return Graph(leaves, steps)
