"""The deep network. One training can be lucky or unlucky, so the verdict rests on fifteen."""

import math
from random import Random
from statistics import pvariance

from micrograd_nn import MLP, SGD, fit, mse

from .cases import Mistake, Names, case
from .own_work import BACKWARD_PASS, answer

# The exercise shows the same data and training. The marker does not rely on a student's copy.
X = [[i / 4] for i in range(-6, 7)]
y = [math.sin(2 * x) for (x,) in X]
TRIES, NEEDED, GOAL = 15, 12, 0.1


def check(names: Names, rng: Random) -> None:
    build = answer(names, "build", BACKWARD_PASS)
    starts: list[object] = []
    failures: list[tuple[float, int]] = []
    for seed in rng.sample(range(10_000), TRIES):
        with case(f"build({seed})"):
            model = build(seed)
            if type(model) is not MLP or model.sizes != [1, *[4] * 8, 1]:
                raise Mistake("Return an MLP, and keep its eight hidden layers of four neurons.")
            if model.matrices() in starts:
                raise Mistake("Two seeds gave the same weights. Pass `seed` on to the MLP.")
            starts.append(model.matrices())
            losses = train(model)
        if not losses[-1] < min(GOAL, losses[0] / 2):  # a network born trained has learnt nothing
            failures.append((losses[-1], seed))
        if len(failures) > TRIES - NEEDED:
            loss, seed = max(failures)
            with case(f"build({seed}), whose loss ends at {loss:.3f}"):
                raise Mistake(
                    f"{len(failures)} of the first {len(starts)} tries failed; {NEEDED} of {TRIES} "
                    f"must get the loss below {GOAL}. {diagnosis(build(seed), loss)}"
                )


def train(model: MLP) -> list[float]:
    """Each step's loss. Tensors give the same numbers as Values, and many times sooner."""
    try:
        from micrograd_nn.tensor import TensorMLP

        return descend(TensorMLP.from_mlp(model))
    except (ImportError, TypeError, ValueError):  # no NumPy, or an activation that uses `if`
        return descend(model)


def descend(model: MLP) -> list[float]:
    try:
        return fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), 0.02), epochs=150)
    except OverflowError:
        return [math.inf]


def diagnosis(model: MLP, loss: float) -> str:
    if loss < GOAL:
        return "The loss was low from the start. Begin with random weights, and let them learn."
    if loss > 2 * pvariance(y):  # far worse than always answering the mean
        return "The loss blows up, so the starting weights are too large."
    if dead := dead_neurons(model):
        return (
            f"{dead} of the 32 hidden neurons are dead: they give 0 for every example, so their "
            "slope is 0 and they cannot learn. Try an activation that is not flat on one side."
        )
    mse([model(x) for x in X], y).backward()
    first = max(abs(p.grad) for p in model.layers[0].parameters())
    return (
        f"Layer 1 starts with gradients of up to {first:.0e}. Each layer multiplies them by a "
        "slope and a weight: make both about 1."
    )


def dead_neurons(model: MLP) -> int:
    rows, dead = X, 0
    for layer in model.layers[:-1]:
        rows = [[output.data for output in layer(row)] for row in rows]
        dead += sum(not any(outputs) for outputs in zip(*rows))
    return dead
