"""The gradient of a matrix product.

The first cases are not square, so that their shapes tell. A missing transpose merely crashes on
those, so the cause is looked for on square ones, where every slip gives a result.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from .arrays import check_shapes, small_numbers
from .cases import Function, Mistake, Names, close, compare, rng
from .own_work import answer

TRANSPOSE = "A transpose is missing or misplaced in the gradient of {}. Let the shapes guide you."
ORDER = "The gradient of {} has its two factors the wrong way round. With @, their order matters."
ENTRYWISE = "The gradient of {} multiplies entry by entry, as * does. To add the paths up, use @."
OVERWRITE = "Each entry of {} keeps only its last path. They add up: look for = in place of +=."

# Each gradient is a product A @ B. These are the things that get written in its place.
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


def tables(n: int, m: int, p: int) -> list[Any]:
    return [small_numbers(n, m), small_numbers(m, p), small_numbers(n, p)]


def check(names: Names) -> None:
    gradients = answer(names, "matmul_gradients")

    def theirs(*arrays: Any) -> Any:
        check_shapes(got := gradients(*arrays), right(*arrays), "XW")
        return got

    sizes = [(2, 3, 4), (3, 2, 1), *(rng.choices(range(1, 6), k=3) for _ in range(100))]
    cases = [tables(*size) for size in sizes]
    cases += [[array / 7 for array in arrays] for arrays in cases[:5]]  # not only whole numbers
    try:
        compare("X = {}, W = {}, G = {}", cases, theirs, right)
    except Exception as error:
        if not (hints := causes(gradients)):
            raise
        n, m, p = sizes[0]
        hints.append(f"If X is {n, m} and W is {m, p}, then G is {n, p}.")
        mistake = Mistake("\n  ".join(hints))
        mistake.__notes__ = getattr(error, "__notes__", [])  # the case
        raise mistake from None


def causes(gradients: Function) -> list[str]:
    """The slips that explain one of the two gradients on every square case."""
    squares = [tables(n, n, n) for n in [2, 3, 4] * 4]
    with suppress(Exception):
        results = [(gradients(*map(np.copy, arrays)), factors(*arrays)) for arrays in squares]
        return [
            hint.format(name)
            for i, name in enumerate("XW")
            for hint, slip in SLIPS
            if all(close(got[i], slip(*pairs[i])) for got, pairs in results)
        ]
    return []
