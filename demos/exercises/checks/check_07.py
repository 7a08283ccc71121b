"""A step of gradient descent, taken three times on each model, with new data and a new rate."""

from copy import deepcopy
from random import Random

from micrograd_nn import MLP

from .cases import Mistake, Names, case, expect, numbers
from .own_work import answer
from .reference import descend, flat, random_phi


def check(names: Names, rng: Random) -> None:
    step = answer(names, "step", {"fit", "step", "update"})
    for count in range(20):
        sizes = [rng.randint(1, 3) for _ in range(1 + count // 5)] + [1]
        phi = random_phi(rng, sizes)
        model = MLP.from_matrices(phi, "tanh")
        parameters, stale = model.parameters(), [0.0] * len(flat(phi))
        for call in (1, 2, 3):
            X = [numbers(rng, sizes[0]) for _ in range(rng.randint(2, 6))]
            y, lr = numbers(rng, len(X)), rng.randint(1, 300) / 1000
            with case(f"call {call} of step(model, {X}, {y}, {lr}); model.matrices() was {phi}"):
                their_X, their_y = deepcopy(X), list(y)
                step(model, their_X, their_y, lr)
                if (their_X, their_y) != (X, y):
                    raise Mistake("Leave X and y as they are: the next step needs them.")
                before, phi = flat(phi), descend(phi, X, y, lr)
                grads = [(old - new) / lr for old, new in zip(before, flat(phi))]
                stale = [old + new for old, new in zip(stale, grads)]
                expect(
                    [p.data for p in parameters],
                    flat(phi),
                    "After backward(), each p.data must go down by lr * p.grad.",
                    (before, "Nothing moved. Zero the gradients, then backward(), then step."),
                    (moved(before, stale, lr), "Gradients add up until you zero them."),
                    (moved(before, grads, -lr), "That goes uphill. Subtract the gradient."),
                    (moved(before, grads, lr * len(X)), "Take the mean error, not the sum."),
                    *[(moved(before, grads, r), "Use the lr you are given.") for r in USUAL_RATES],
                )


USUAL_RATES = (1.0, 0.5, 0.1, 0.05, 0.01)


def moved(parameters: list[float], grads: list[float], lr: float) -> list[float]:
    return [p - lr * grad for p, grad in zip(parameters, grads)]
