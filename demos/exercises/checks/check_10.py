"""Checks exercise 10. A single training run can be lucky or unlucky, so this uses 15 seeds."""

import math

from micrograd_nn import MLP, SGD, fit, mse

from .cases import Mistake, Names, case, rng
from .own_work import BACKWARD_PASS, answer

# The exercise shows the same data and training. We keep a copy, because a student can edit those.
X = [[i / 4] for i in range(-6, 7)]
y = [math.sin(2 * x) for (x,) in X]
TRIES, NEEDED, GOAL = 15, 12, 0.1


def check(names: Names) -> None:
    build, starts, failures = answer(names, "build", BACKWARD_PASS), [], 0
    for seed in rng.sample(range(10_000), TRIES):
        with case(f"build({seed})"):
            model = build(seed)
            if type(model) is not MLP or model.sizes != [1, *[4] * 8, 1]:
                raise Mistake("Return an MLP, and keep its eight hidden layers of four neurons.")
            if model.matrices() in starts:
                raise Mistake("Two seeds gave the same weights. The weights must depend on `seed`.")
            starts.append(model.matrices())
            failures += (losses := train(model))[-1] >= GOAL
            if failures > TRIES - NEEDED:
                raise Mistake(
                    f"In {failures} of the first {len(starts)} training runs, the loss never fell "
                    f"below {GOAL}. This run ends with a loss of {losses[-1]:.3g}. "
                    + measurements(model)
                )


def train(model: MLP) -> list[float]:
    def stop_at_the_goal(epoch: int, loss: float) -> None:
        if loss < GOAL:
            raise StopIteration

    sgd = SGD(model.parameters(), 0.02)
    return fit(model, X, y, loss=mse, optimizer=sgd, epochs=150, on_epoch=stop_at_the_goal)


def measurements(model: MLP) -> str:
    """Report the same measurements as lesson 9. The student must work out the cause from them."""
    first, last = [max(abs(p.grad) for p in model.layers[l].parameters()) for l in (0, -1)]
    rows, dead = X, 0
    for layer in model.layers[:-1]:
        rows = layer.predict(rows)
        dead += sum(not any(outputs) for outputs in zip(*rows))
    return (
        f"At the end, the largest gradient is {first:.0e} in the first layer and {last:.0e} in the "
        f"last layer, and {dead} of the 32 hidden neurons output 0 for every example."
    )
