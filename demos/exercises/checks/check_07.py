"""Checks exercise 7 for one step and for several. The checks of exercises 13 and 14 reuse it."""

import operator
from functools import partial
from typing import Any

from micrograd_nn import MLP, mse

from .cases import Function, Mistake, Names, Slips, compare, numbers, plain, rng
from .check_06 import Phi, random_phi
from .own_work import TRAINING, answer


class CheckedMLP(MLP):
    """An MLP that gives a hint when it is called on a whole dataset."""

    def forward(self, x: Any) -> Any:
        check_one_example(x)
        return super().forward(x)


def check_one_example(x: object) -> None:
    entries = plain(x)
    if isinstance(entries, list) and any(isinstance(plain(entry), list) for entry in entries):
        raise Mistake(
            "You pass a list of examples to the model, but `model(x)` takes only one example. "
            "To get the outputs for several examples, write `[model(x) for x in X]`."
        )


def check(names: Names) -> None:
    step = answer(names, "step", TRAINING)

    def train(phi: Phi, X: Any, y: Any, lr: float, steps: int) -> list[float]:
        model = CheckedMLP.from_matrices(phi, "tanh")
        for _ in range(steps):
            step(model, X, y, lr)
        return [p.data for p in model.parameters()]

    text = "model = MLP.from_matrices({0}, 'tanh'); {4} call(s) of step(model, {1}, {2}, {3})"
    check_descent(text, train)


def flat(phi: Phi) -> list[Any]:
    """List each neuron's weights and then its bias, in the same order as model.parameters()."""
    return [p for A, b in phi for row, bias in zip(A, b) for p in (*row, bias)]


def descend(phi: Phi, batches: Any, lr: float, loss: Function = mse, zero: bool = True) -> Any:
    """Take one step for each batch (X, y) with a tanh network, and return its parameters."""
    model = MLP.from_matrices(phi, "tanh")
    for X, y in batches:
        if zero:
            model.zero_grad()
        loss([model(x) for x in X], y).backward()
        for p in model.parameters():
            p.data -= lr * p.grad
    return [p.data for p in model.parameters()]


def descent_slips(right: Function, loss: Function = mse) -> Slips:
    """Return common mistakes in gradient descent. `right` must pass its options to `descend`."""
    return {
        "No parameter has changed. Are the gradients still 0 when you update the parameters?": (
            partial(right, loss=lambda *a: 0 * loss(*a))
        ),
        "The parameters move uphill. Subtract `lr` times the gradient instead of adding it.": (
            partial(right, loss=lambda *a: -loss(*a))
        ),
        "The gradients of earlier steps are still in `.grad`. Reset them to 0 in every step.": (
            partial(right, zero=False)
        ),
        "Your loss is the sum over the examples, but it must be the mean.": (
            partial(right, loss=lambda z, y: len(y) * loss(z, y))
        ),
    }


def check_descent(text: str, train: Function) -> None:
    """Check `train(phi, X, y, lr, steps)`, which must return the .data of each parameter."""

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
    slips = {
        **descent_slips(right),
        "You do not multiply the gradient by the learning rate `lr`.": (
            lambda phi, X, y, lr, steps: right(phi, X, y, 1.0, steps)
        ),
        "You take a step for each example. Take one step for the mean loss of all the examples.": (
            lambda phi, X, y, lr, n: descend(phi, [([x], [t]) for x, t in zip(X, y)] * n, lr)
        ),
    }
    text += "; the results list each neuron's weights and then its bias"
    compare(text, cases, theirs, right, slips)


def check_assigned(after: list[float], before: list[float]) -> None:
    if all(map(operator.is_, after, before)):  # the same objects, not just equal numbers
        raise Mistake("No parameter was updated. To update a parameter p, assign to `p.data`.")
