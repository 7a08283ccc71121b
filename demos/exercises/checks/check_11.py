"""Undoing a broadcast. The right answer is found by following every copy back to its entry."""

import math
from random import Random

import numpy as np

from .cases import Mistake, Names, case, expect, numbers, show
from .own_work import BACKWARD_PASS, answer


def check(names: Names, rng: Random) -> None:
    unbroadcast = answer(names, "unbroadcast", BACKWARD_PASS | {"unbroadcast"})
    for count in range(300):
        big = tuple(rng.randint(1, 3) for _ in range(rng.randint(1, 2 + count // 100)))
        added = rng.randint(0, len(big))
        shape = tuple(rng.choice([1, size, size]) for size in big[added:])
        grad = np.reshape(numbers(rng, math.prod(big)), big)

        right = np.zeros(math.prod(shape))
        sources = np.broadcast_to(np.arange(right.size).reshape(shape), big)
        for source, g in zip(sources.flat, grad.flat):
            right[source] += g
        right = right.reshape(shape)

        with case(f"unbroadcast(np.array({show(grad)}), {shape}), where grad.shape is {big}"):
            theirs = grad.copy()
            got = unbroadcast(theirs, shape)
            if not isinstance(got, (np.ndarray, float)):
                raise Mistake("Return a NumPy array.")
            if np.shape(got) != shape:
                raise Mistake(
                    f"Your result has shape {np.shape(got)}, not {shape}. Axes that were added on "
                    "the left must go; an axis that was stretched must stay, with size 1."
                )
            mean = (right * right.size / grad.size).tolist()
            hint = "Each entry gets the sum of the gradients of all its copies."
            expect(got, right.tolist(), hint, (mean, "Where paths meet we add, not average."))
            if not np.array_equal(theirs, grad):
                raise Mistake("Leave grad as it is: another input may still need it.")
