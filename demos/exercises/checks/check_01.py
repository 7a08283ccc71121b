"""Checks exercise 1, the chain rule by hand."""

from .cases import Names, Slips, compare, points
from .own_work import answer


def right(a: float, b: float) -> tuple[float, float]:
    return 2 * a * (b + 1) ** 2, 2 * a**2 * (b + 1)  # since y = a²·(b + 1)²


SLIPS: Slips = {
    "Those are the slopes of u. Multiply each of them by dy/du.": lambda a, b: (b + 1, a),
    "Your dy/da misses one path. In u = a*b + a, the input a appears twice.": (
        lambda a, b: (2 * (a * b + a) * b, right(a, b)[1])
    ),
    "Both results are half of the correct value. What is the derivative of u**2?": (
        lambda a, b: [gradient / 2 for gradient in right(a, b)]
    ),
}


def check(names: Names) -> None:
    compare("gradients({}, {})", points(2), answer(names, "gradients"), right, SLIPS)
