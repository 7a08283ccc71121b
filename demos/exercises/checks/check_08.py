"""Momentum."""

from .cases import Names, compare, points, rng
from .own_work import TRAINING, answer


def right(w: float, g: float, v: float, lr: float, m: float) -> tuple[float, float]:
    return w - lr * (m * v + g), m * v + g


SLIPS = {
    "The weight moves by the old velocity.": lambda w, g, v, lr, m: (w - lr * v, m * v + g),
    "The weight moves by the gradient alone.": lambda w, g, v, lr, m: (w - lr * g, m * v + g),
}


def check(names: Names) -> None:
    cases = [(*p, rng.randint(1, 999) / 1000, rng.randint(1, 99) / 100) for p in points(3)]
    cases.append((*cases[0][:4], 0.0))  # plain gradient descent
    text = "update(w={}, grad={}, v={}, lr={}, momentum={})"
    compare(text, cases, answer(names, "update", TRAINING), right, SLIPS)
