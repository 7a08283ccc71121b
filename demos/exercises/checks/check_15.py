"""Checks exercise 15. The two rules are checked separately, so each can get its own hint."""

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
    """Compute x's gradient with = instead of +=. The result depends on the order of the loops."""
    grad = np.zeros(len(x))
    for i in range(len(g))[::way]:
        grad[i : i + len(w)] = w * g[i]
    return grad


ADD = "Add all the contributions with +=."
NO_G = "ignores g. Multiply each slope by g[i], the gradient of the output y[i]."
X_SLIPS: Slips = {
    f"Each entry of x keeps only the contribution from the last position. {ADD}": (
        lambda x, w, g: last_written(x, w, g, way=1)
    ),
    f"Each entry of x keeps only the contribution from the last weight. {ADD}": (
        lambda x, w, g: last_written(x, w, g, way=-1)
    ),
    "The rule for x uses the kernel in reverse order. In y[i], x[i + k] is multiplied by w[k].": (
        lambda x, w, g: for_x(x, w[::-1], g)
    ),
    f"The rule for x {NO_G}": lambda x, w, g: for_x(x, w, np.ones_like(g)),
}
W_SLIPS: Slips = {
    f"Each weight keeps only the contribution from the last position. {ADD}": (
        lambda x, w, g: x[-len(w) :] * g[-1]
    ),
    "The gradient of w is in reverse order. Its first entry belongs to the last weight.": (
        lambda x, w, g: for_w(x, w, g)[::-1]
    ),
    "The rule for w uses g in reverse order. Multiply x[i + k] by g[i].": (
        lambda x, w, g: for_w(x, w, g[::-1])
    ),
    f"The rule for w {NO_G}": lambda x, w, g: for_w(x, w, np.ones_like(g)),
    "The gradient of w is the mean over the positions. The chain rule needs their sum.": (
        lambda x, w, g: for_w(x, w, g) / len(g)
    ),
}


def check(names: Names) -> None:
    slopes = answer(names, "convolution_slopes")

    def rules(x: Any, w: Any) -> list[Function]:
        got = slopes(np.correlate(x, w), x, w)
        if not isinstance(got, (tuple, list)) or [*map(callable, got)] != [True, True]:
            raise Mistake(
                "Return the functions `x_gradient` and `w_gradient` without calling them."
            )
        return [watched(rule) for rule in got]

    def theirs(which: int, x: Any, w: Any, g: Any) -> Any:
        return rules(x, w)[which](g)

    sizes = [(4, 2), (5, 3), (3, 3), (3, 1), (1, 1)]
    sizes += [(n := rng.randint(2, 12), rng.randint(1, n)) for _ in range(40)]
    cases = [[small_numbers(size) for size in (n, m, n - m + 1)] for n, m in sizes]
    cases += [[array / 7 for array in arrays] for arrays in cases[:5]]  # also test fractions

    with case(CASE.format(*map(show, first := cases[0]))):
        got = [theirs(which, *map(np.copy, first)) for which in (0, 1)]
        check_shapes(got, [for_x(*first), for_w(*first)], "xw")
    compare(f"{CASE}; the gradient of x", cases, partial(theirs, 0), for_x, X_SLIPS)
    compare(f"{CASE}; the gradient of w", cases, partial(theirs, 1), for_w, W_SLIPS)
