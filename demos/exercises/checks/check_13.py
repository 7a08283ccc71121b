"""Checks exercise 13 in stages, and reports the first stage that fails."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from micrograd_nn import tanh

from .cases import Function, Mistake, Names, case, compare, expect, numbers, rng
from .check_06 import SLIPS, Phi, random_phi, realize
from .check_07 import check_descent, flat
from .graphs import ALL, Graph, random_graphs
from .own_work import answer, watched

XOR = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [0.0, 1.0, 1.0, 0.0]
START: Phi = [([[0.9, -0.6], [-0.4, 0.8], [0.7, 0.5]], [0.3, 0.2, 0.1]), ([[0.5, 0.4, 0.3]], [0.0])]
GRADS = "{}; backward() on the last node; the results are the .grad of each leaf"
NO_GRADIENT = {
    "Every leaf still has the gradient 0. What is d(result)/d(result)?": (
        lambda graph: [0] * len(graph.leaves)
    ),
}


def check(names: Names) -> None:
    for number, stage in enumerate(STAGES, start=1):
        try:
            stage(names)
        except BaseException as error:
            passed = f"You have passed stage {number - 1} of {len(STAGES)}. " if number > 1 else ""
            error.add_note(f"{passed}The problem is in stage {number}.")
            raise


def leaves(names: Names) -> None:
    with case(f"Value({(x := rng.randint(1, 99) / 10)}); the results are its .data and .grad"):
        node = answer(names, "Value")(x)
        expect(
            [node.data, node.grad], [x, 0.0], "`Value(x)` must start with .data = x and .grad = 0."
        )


def forward(names: Names, ops: Sequence[str] = ("+", "*")) -> None:
    theirs = watched(lambda graph: graph.values(names["Value"]))
    text = "{}; the results are the .data of n0, n1, ..."
    compare(text, random_graphs(ops), theirs, Graph.values)


def leaf_gradients(graph: Graph, *engine: Function) -> list[float]:
    return graph.gradients(*engine)[: len(graph.leaves)]  # other nodes need not keep a .grad


def backward(names: Names, ops: Sequence[str] = ("+", "*")) -> None:
    theirs = watched(lambda graph: leaf_gradients(graph, names["Value"]))
    compare(GRADS, random_graphs(ops, reuse=False), theirs, leaf_gradients, NO_GRADIENT)


def reuse(names: Names, ops: Sequence[str] = ("+", "*")) -> None:
    theirs = watched(lambda graph: leaf_gradients(graph, names["Value"]))
    for op in ops:  # the same step twice, so that each leaf has two equal contributions
        steps = [(op, 0, 1), (op, 0, 1), ("+", 2, 3)]
        slips = {
            f"{who} only one of two contributions to its gradient through `{op}`. "
            "Add them with +=.": partial(halve, at)
            for who, at in [("n0 keeps", [0]), ("n1 keeps", [1]), ("Each leaf keeps", [0, 1])]
        }
        cases = [(Graph(numbers(2), steps),) for _ in range(5)]
        compare(GRADS, cases, theirs, leaf_gradients, slips)
    compare(GRADS, random_graphs(ops), theirs, leaf_gradients)


def halve(at: list[int], graph: Graph) -> list[float]:
    return [grad / 2 if i in at else grad for i, grad in enumerate(leaf_gradients(graph))]


def more_operations(names: Names) -> None:
    for stage in (forward, backward, reuse):
        stage(names, ALL)


def network(names: Names) -> None:
    def theirs(phi: Phi, _: object, x: list[float]) -> list[float]:
        got = answer(names, "predict")(*as_values(names, (phi, x)))
        if not isinstance(got, names["Value"]):
            raise Mistake(f"`predict` must return one Value, not a {type(got).__name__}.")
        return [got.data]

    cases = [(phi, tanh, numbers(nin)) for phi, nin in map(random_phi, [1, 2, 3, 4] * 5)]
    compare("predict({0}, {2}), where each number is a Value", cases, theirs, realize, SLIPS)


def training(names: Names) -> None:
    def train(phi: Phi, X: Any, y: Any, lr: float, steps: int) -> list[float]:
        phi, X, y = as_values(names, (phi, X, y))
        answer(names, "train")(phi, X, y, lr, steps)
        return [p.data for p in flat(phi)]

    check_descent("train({}, {}, {}, {}, {})", train)


def xor(names: Names) -> None:
    phi, X, y = as_values(names, (START, *XOR))
    with case(f"train({START}, {XOR[0]}, {XOR[1]}, 0.1, 500); the outputs are rounded"):
        names["train"](phi, X, y, 0.1, 500)
        outputs = [round(names["predict"](phi, x).data) for x in X]
        expect(outputs, XOR[1], "The network has not learned XOR.")


def as_values(names: Names, x: Any) -> Any:
    return names["Value"](x) if isinstance(x, float) else type(x)(as_values(names, e) for e in x)


STAGES: list[Function] = [leaves, forward, backward, reuse, more_operations, network, training, xor]
