"""Checks exercise 8, gradient descent with momentum."""

from .cases import Names, compare, points, rng
from .own_work import TRAINING, answer


def right(w: float, g: float, v: float, lr: float, m: float) -> tuple[float, float]:
    return w - lr * (m * v + g), m * v + g


SLIPS = {
    "You update the weight with the old velocity. Compute the new velocity first.": (
        lambda w, g, v, lr, m: (w - lr * v, m * v + g)
    ),
    "You update the weight with the gradient alone. Use the new velocity instead.": (
        lambda w, g, v, lr, m: (w - lr * g, m * v + g)
    ),
    "The weight moves uphill. Subtract `lr` times the velocity instead of adding it.": (
        lambda w, g, v, lr, m: (w + lr * (m * v + g), m * v + g)
    ),
    "Your velocity contains `lr`. In this exercise, use `lr` only to update the weight.": (
        lambda w, g, v, lr, m: (w - (m * v + lr * g), m * v + lr * g)
    ),
}


def check(names: Names) -> None:
    cases = [(*p, rng.randint(1, 999) / 1000, rng.randint(1, 99) / 100) for p in points(3)]
    cases.append((*cases[0][:4], 0.0))  # plain gradient descent
    text = "update(w={}, grad={}, v={}, lr={}, momentum={})"
    compare(text, cases, answer(names, "update", TRAINING), right, SLIPS)
