"""An engine of one's own, in stages. The first stage that fails says what it needs."""

import math
from random import Random
from typing import Any

from .cases import Mistake, Names, case, expect, numbers
from .graphs import Graph, backward_cases, random_graphs
from .own_work import watched
from .reference import Phi, descend, flat, mean_squared_error, random_phi, realize, refilled

XOR = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [0.0, 1.0, 1.0, 0.0]


def check(names: Names, rng: Random) -> None:
    for number, (stage, needs) in enumerate(STAGES, start=1):
        try:
            # Watching is slow, and XOR runs only code that the stages before it have watched.
            run = stage if stage is xor else watched(stage, banned=None)
            run(names, rng)
        except BaseException as error:
            passed = f"Stage {number - 1} of {len(STAGES)} is passed. " if number > 1 else ""
            error.add_note(f"{passed}Stage {number} needs {needs}")
            raise


def leaves(names: Names, rng: Random) -> None:
    if "Value" not in names:
        raise Mistake("Define `Value`.")
    for x in numbers(rng, 10):
        with case(f"Value({x})"):
            node = names["Value"](x)
            expect([node.data, node.grad], [x, 0.0], "Keep x in .data, and start .grad at 0.")


def forward(names: Names, rng: Random) -> None:
    for graph in random_graphs(rng, ["+", "*"]):
        check_values(names, graph)


def backward(names: Names, rng: Random) -> None:
    for graph in random_graphs(rng, ["+", "*"], reuse=False):
        check_gradients(names, graph, "From 1 at the result, pass slope * gradient to each input.")


def reuse(names: Names, rng: Random) -> None:
    for graph, hint in backward_cases(rng, ["+", "*"]):
        check_gradients(names, graph, hint)


def more_operations(names: Names, rng: Random) -> None:
    for graph in random_graphs(rng):
        check_gradients(names, graph, "a - b has slopes 1 and -1; y = tanh(x) has slope 1 - y*y.")


def network(names: Names, rng: Random) -> None:
    if "predict" not in names:
        raise Mistake("Define `predict`.")
    for count in range(20):
        sizes = [rng.randint(1, 3) for _ in range(1 + count // 5)] + [1]
        phi, x = random_phi(rng, sizes), numbers(rng, sizes[0])
        with case(f"predict({phi}, {x}), with each number a Value"):
            got = names["predict"](as_values(names, phi), list(map(names["Value"], x)))
            if not isinstance(got, names["Value"]):
                raise Mistake("Return one Value: the output of the last layer's only neuron.")
            hint = "Subtract each bias, and use tanh on every layer but the last."
            expect(got.data, realize(phi, math.tanh, x)[0], hint)


def training(names: Names, rng: Random) -> None:
    if "train" not in names:
        raise Mistake("Define `train`.")
    for steps, hint in [
        (1, "Take the mean of the squared errors, then move each p.data by -lr * p.grad."),
        (2, "One step is right, two are not. Predict anew, and zero the gradients, in each."),
        (5, "Take as many steps as `steps` says."),
    ]:
        for depth in (1, 2, 2, 3):
            sizes = [rng.randint(1, 3) for _ in range(depth)] + [1]
            X = [numbers(rng, sizes[0]) for _ in range(rng.randint(2, 5))]
            phi, y, lr = random_phi(rng, sizes), numbers(rng, len(X)), rng.randint(1, 99) / 1000
            with case(f"train({phi}, {X}, {y}, {lr}, {steps}); each neuron's weights, then bias"):
                got = trained(names, phi, X, y, lr, steps)
                expect(flat(got), flat(descend(phi, X, y, lr, steps)), hint)


def xor(names: Names, rng: Random) -> None:
    """From a few starts even a perfect engine gets stuck. Such a start is not held against it."""
    while True:
        phi = random_phi(rng, [2, 4, 1])
        with case(f"train({phi}, {XOR[0]}, {XOR[1]}, 0.1, 500)"):
            loss = mean_squared_error(trained(names, phi, *XOR, 0.1, 500), *XOR).real
            if loss < 0.01:  # then each of the four outputs is within 0.2 of its target
                return
            possible = mean_squared_error(descend(phi, *XOR, 0.1, 500), *XOR).real
            if possible < 0.001:
                raise Mistake(f"Your loss ends at {loss:.3f}, where it should be {possible:.3f}.")


STAGES = [
    (leaves, "a class Value: Value(x) has .data = x and .grad = 0.0."),
    (forward, "a + b and a * b, each giving a new Value: write __add__ and __mul__."),
    (backward, "result.backward(), which fills in every .grad. No Value is used twice yet."),
    (reuse, "backward() to be right when a Value is used more than once."),
    (more_operations, "a - b (write __sub__) and a.tanh(), with their slopes."),
    (network, "predict(phi, x), which gives the one output of a tanh network."),
    (training, "train(phi, X, y, lr, steps): gradient descent on the mean squared error."),
    (xor, "500 steps of `train` to learn XOR."),
]


def check_values(names: Names, graph: Graph) -> list[Any]:
    with case(f"{graph}; the .data of n0, n1, ..."):
        nodes = graph.build(names["Value"])
        hint = "An operation gives a new Value that holds the result, and leaves its inputs alone."
        expect([node.data for node in nodes], graph.values(), hint)
    return nodes


def check_gradients(names: Names, graph: Graph, hint: str) -> None:
    """Only the leaves are checked, since an engine need not keep the other gradients."""
    nodes, n = check_values(names, graph), len(graph.leaves)
    with case(f"{graph}; n{len(nodes) - 1}.backward(); the .grad of each leaf"):
        nodes[-1].backward()
        expect([node.grad for node in nodes[:n]], graph.gradients()[:n], hint)


def as_values(names: Names, phi: Phi) -> Phi:
    return refilled(phi, list(map(names["Value"], flat(phi))))


def trained(
    names: Names, phi: Phi, X: list[list[float]], y: list[float], lr: float, steps: int
) -> Phi:
    """phi, as floats, after the student's `train`."""
    Value, theirs = names["Value"], as_values(names, phi)
    names["train"](theirs, [list(map(Value, x)) for x in X], list(map(Value, y)), lr, steps)
    return refilled(phi, [p.data for p in flat(theirs)])
