"""The gradient of a convolution. Each rule is marked alone, so each can have its own fault."""

from functools import partial
from typing import Any

import numpy as np

from .arrays import check_shapes, small_numbers
from .cases import Function, Mistake, Names, Slips, case, compare, rng, show
from .own_work import answer, watched

CASE = "x = {}, w = {}, g = {}"


def for_x(x: Any, w: Any, g: Any) -> Any:
    return np.convolve(g, w)


def for_w(x: Any, w: Any, g: Any) -> Any:
    return np.correlate(x, g)


def last_written(x: Any, w: Any, g: Any, way: int) -> Any:
    """x's gradient with = for +=. Which path is written last depends on the order of the loops."""
    grad = np.zeros(len(x))
    for i in range(len(g))[::way]:
        grad[i : i + len(w)] = w * g[i]
    return grad


ADD = "They add up: look for = in place of +=."
NO_G = "ignores g. Multiply each slope by the gradient of the y[i] that it leads to."
X_SLIPS: Slips = {
    f"Each entry of x keeps only its last window's contribution. {ADD}": (
        lambda x, w, g: last_written(x, w, g, way=1)
    ),
    f"Each entry of x keeps only its last weight's contribution. {ADD}": (
        lambda x, w, g: last_written(x, w, g, way=-1)
    ),
    "x's rule has the filter flipped. It is w[k] that multiplies x[i + k].": (
        lambda x, w, g: for_x(x, w[::-1], g)
    ),
    f"x's rule {NO_G}": lambda x, w, g: for_x(x, w, np.ones_like(g)),
}
W_SLIPS: Slips = {
    f"A weight keeps only its last place's contribution. {ADD}": (
        lambda x, w, g: x[-len(w) :] * g[-1]
    ),
    "w's gradient is flipped: its first entry belongs to the last weight.": (
        lambda x, w, g: for_w(x, w, g)[::-1]
    ),
    "w's rule has g flipped. It is g[i] that goes with x[i + k].": (
        lambda x, w, g: for_w(x, w, g[::-1])
    ),
    f"w's rule {NO_G}": lambda x, w, g: for_w(x, w, np.ones_like(g)),
    "w's gradient is a mean over the places. Paths add up, so it is their sum.": (
        lambda x, w, g: for_w(x, w, g) / len(g)
    ),
}


def check(names: Names) -> None:
    slopes = answer(names, "convolution_slopes")

    def rules(x: Any, w: Any) -> list[Function]:
        got = slopes(np.correlate(x, w), x, w)
        if not isinstance(got, (tuple, list)) or [*map(callable, got)] != [True, True]:
            raise Mistake("Return two functions of g, without calling them: x's rule, then w's.")
        return [watched(rule) for rule in got]

    def theirs(which: int, x: Any, w: Any, g: Any) -> Any:
        return rules(x, w)[which](g)

    sizes = [(4, 2), (5, 3), (3, 3), (3, 1), (1, 1)]
    sizes += [(n := rng.randint(2, 12), rng.randint(1, n)) for _ in range(40)]
    cases = [[small_numbers(size) for size in (n, m, n - m + 1)] for n, m in sizes]
    cases += [[array / 7 for array in arrays] for arrays in cases[:5]]  # not only whole numbers

    with case(CASE.format(*map(show, first := cases[0]))):
        got = [theirs(which, *map(np.copy, first)) for which in (0, 1)]
        check_shapes(got, [for_x(*first), for_w(*first)], "xw")
    compare(f"{CASE}; the gradient of x", cases, partial(theirs, 0), for_x, X_SLIPS)
    compare(f"{CASE}; the gradient of w", cases, partial(theirs, 1), for_w, W_SLIPS)
