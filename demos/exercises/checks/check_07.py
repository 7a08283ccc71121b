"""Gradient descent, for one step and then for several. Exercises 13 and 14 build on this."""

import operator
from functools import partial
from typing import Any

from micrograd_nn import MLP, mse

from .cases import Function, Mistake, Names, Slips, compare, numbers, rng
from .check_06 import Phi, random_phi
from .own_work import TRAINING, answer


def check(names: Names) -> None:
    step = answer(names, "step", TRAINING)

    def train(phi: Phi, X: Any, y: Any, lr: float, steps: int) -> list[float]:
        model = MLP.from_matrices(phi, "tanh")
        for _ in range(steps):
            step(model, X, y, lr)
        return [p.data for p in model.parameters()]

    check_descent("{4} x step(MLP.from_matrices({0}, 'tanh'), {1}, {2}, {3})", train)


def flat(phi: Phi) -> list[Any]:
    """Each neuron's weights and then its bias, in the order of model.parameters()."""
    return [p for A, b in phi for row, bias in zip(A, b) for p in (*row, bias)]


def descend(phi: Phi, batches: Any, lr: float, loss: Function = mse, zero: bool = True) -> Any:
    """The parameters of a tanh network, after one step on each (X, y) of the batches."""
    model = MLP.from_matrices(phi, "tanh")
    for X, y in batches:
        if zero:
            model.zero_grad()
        loss([model(x) for x in X], y).backward()
        for p in model.parameters():
            p.data -= lr * p.grad
    return [p.data for p in model.parameters()]


def descent_slips(right: Function, loss: Function = mse) -> Slips:
    """Wrong kinds of descent, as variations on `right`, which passes its options to `descend`."""
    return {
        "No parameter has moved.": partial(right, loss=lambda *a: 0 * loss(*a)),
        "The parameters move uphill.": partial(right, loss=lambda *a: -loss(*a)),
        "Earlier steps' gradients are still there. Zero them.": partial(right, zero=False),
        "The loss is a sum, not a mean.": partial(right, loss=lambda z, y: len(y) * loss(z, y)),
    }


def check_descent(text: str, train: Function) -> None:
    """`train(phi, X, y, lr, steps)` gives each parameter's .data afterwards."""

    def theirs(phi: Phi, *rest: object) -> Any:
        check_assigned(after := train(phi, *rest), flat(phi))
        return after

    def right(phi: Phi, X: Any, y: Any, lr: float, steps: int, **options: Any) -> Any:
        return descend(phi, [(X, y)] * steps, lr, **options)

    cases = []
    for count in range(15):
        phi, nin = random_phi(depth=1 + count % 3)
        X = [numbers(nin) for _ in range(rng.randint(2, 5))]
        cases.append((phi, X, numbers(len(X)), rng.randint(1, 99) / 1000, 1 + count // 3))
    compare(f"{text}; each neuron's weights, then bias", cases, theirs, right, descent_slips(right))


def check_assigned(after: list[float], before: list[float]) -> None:
    if all(map(operator.is_, after, before)):  # the very same objects, and not just equal ones
        raise Mistake("Nothing was assigned to any `p.data`. Only that moves a parameter p.")
