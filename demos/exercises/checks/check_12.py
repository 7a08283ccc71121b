"""Checks exercise 12, the gradient of a matrix product.

The first cases use matrices that are not square, so that a wrong shape is noticed. With such
matrices a missing transpose only raises an error. We therefore look for the cause with square
matrices, for which every known mistake gives a result that we can recognize.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from .arrays import check_shapes, small_numbers
from .cases import Function, Mistake, Names, close, compare, rng
from .own_work import answer

TRANSPOSE = "A transpose is missing or misplaced in the gradient of {}. Check the shapes."
ORDER = "In the gradient of {}, the two matrices are swapped. A @ B is not the same as B @ A."
ENTRYWISE = "The gradient of {} multiplies entry by entry, as * does. Use a matrix product, @."
OVERWRITE = "Each entry of {} gets the gradient of its last path only. Add all paths with +=."

# Each gradient is a product A @ B. These are the mistakes that students write instead.
SLIPS: list[tuple[str, Function]] = [
    (TRANSPOSE, lambda A, B: A @ B.T),
    (TRANSPOSE, lambda A, B: A.T @ B),
    (TRANSPOSE, lambda A, B: A.T @ B.T),
    (TRANSPOSE, lambda A, B: (A @ B).T),
    (ORDER, lambda A, B: B @ A),
    (ENTRYWISE, lambda A, B: A * B),
    (ENTRYWISE, lambda A, B: A * B.T),
    (ENTRYWISE, lambda A, B: A.T * B),
    (OVERWRITE, lambda A, B: np.outer(A[:, -1], B[-1])),
]


def factors(X: Any, W: Any, G: Any) -> list[tuple[Any, Any]]:
    return [(G, W.T), (X.T, G)]


def right(X: Any, W: Any, G: Any) -> tuple[Any, ...]:
    return tuple(A @ B for A, B in factors(X, W, G))


def matrices(n: int, m: int, p: int) -> list[Any]:
    return [small_numbers(n, m), small_numbers(m, p), small_numbers(n, p)]


def check(names: Names) -> None:
    gradients = answer(names, "matmul_gradients")

    def theirs(*arrays: Any) -> Any:
        check_shapes(got := gradients(*arrays), right(*arrays), "XW")
        return got

    sizes = [(2, 3, 4), (3, 2, 1), *(rng.choices(range(1, 6), k=3) for _ in range(100))]
    cases = [matrices(*size) for size in sizes]
    cases += [[array / 7 for array in arrays] for arrays in cases[:5]]  # also test fractions
    try:
        compare("X = {}, W = {}, G = {}", cases, theirs, right)
    except Exception as error:
        if not (hints := causes(gradients)):
            raise
        n, m, p = sizes[0]
        hints.append(f"In the case below, the shapes of X, W and G are {n, m}, {m, p} and {n, p}.")
        mistake = Mistake("\n  ".join(hints))
        mistake.__notes__ = getattr(error, "__notes__", [])  # keep the failing case
        raise mistake from None


def causes(gradients: Function) -> list[str]:
    """Return a hint for each mistake that explains one of the gradients in every square case."""
    squares = [matrices(n, n, n) for n in [2, 3, 4] * 4]
    with suppress(Exception):
        results = [(gradients(*map(np.copy, arrays)), factors(*arrays)) for arrays in squares]
        return [
            hint.format(name)
            for i, name in enumerate("XW")
            for hint, slip in SLIPS
            if all(close(got[i], slip(*pairs[i])) for got, pairs in results)
        ]
    return []
