"""Checks exercise 11. It finds the correct gradient by tracing each copy back to its entry."""

import math
from typing import Any

import numpy as np

from .cases import Mistake, Names, compare, numbers, rng
from .own_work import answer


def right(grad: Any, shape: tuple[int, ...]) -> Any:
    sources = np.broadcast_to(np.arange(math.prod(shape)).reshape(shape), grad.shape)
    return np.bincount(sources.ravel(), weights=grad.ravel()).reshape(shape)


SLIPS = {
    "You take the mean of the gradients of the copies. The chain rule needs their sum.": (
        lambda grad, shape: right(grad, shape) * math.prod(shape) / grad.size
    ),
}


def check(names: Names) -> None:
    unbroadcast = answer(names, "unbroadcast")

    def theirs(grad: Any, shape: tuple[int, ...]) -> Any:
        got = unbroadcast(grad, shape)
        if got is not None and np.shape(got) != shape:
            raise Mistake(
                f"Your result has the shape {np.shape(got)}, but it must have the shape {shape}. "
                f"The shape of `grad` is {grad.shape}."
            )
        return got

    cases = []
    for count in range(300):
        big = tuple(rng.randint(1, 3) for _ in range(rng.randint(1, 2 + count // 100)))
        shape = tuple(rng.choice([1, size, size]) for size in big[rng.randint(0, len(big)) :])
        cases.append((np.reshape(numbers(math.prod(big)), big), shape))
    compare("unbroadcast(np.array({}), {})", cases, theirs, right, SLIPS)
