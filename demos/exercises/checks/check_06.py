"""The realization of a network, of any depth and width and with any activation."""

import math
from collections.abc import Callable
from copy import deepcopy
from random import Random

from . import reference
from .cases import Mistake, Names, case, expect, numbers
from .own_work import answer


def relu(z: float) -> float:
    return max(z, 0.0)


def check(names: Names, rng: Random) -> None:
    realize = answer(names, "realize", {"forward", "pre_activation", "weighted_sum"})
    hint = "Neuron i computes sum(A[i][j] * x[j]) - b[i], where x is the layer before."
    for depth in [2] * 20 + [1, 3, 4, 5, 6, 9] * 15:
        if depth != 2:
            hint = "Two layers work. There may be any number of them, so loop over phi."
        phi = reference.random_phi(rng, [rng.randint(1, 4) for _ in range(depth + 1)])
        sigma: Callable[[float], float] = rng.choice([math.tanh, math.sin, math.atan, relu])
        x = numbers(rng, len(phi[0][0][0]))
        right = reference.realize(phi, sigma, x)
        added = reference.realize([(A, [-bi for bi in b]) for A, b in phi], sigma, x)
        slips = [
            (list(map(sigma, right)), "There is no sigma on the last layer."),
            (added, "The bias is subtracted: it is a threshold."),
            (list(map(sigma, added)), "The bias is subtracted: it is a threshold."),
            (reference.realize(phi, math.tanh, x), "Use the sigma that you are given."),
        ]
        their_phi, their_x = deepcopy(phi), list(x)
        with case(f"realize({phi}, {sigma.__name__}, {x})"):
            expect(realize(their_phi, sigma, their_x), right, hint, *(slips if depth == 2 else []))
            if (their_phi, their_x) != (phi, x):
                raise Mistake("Leave phi and x as they are: the caller still needs them.")
