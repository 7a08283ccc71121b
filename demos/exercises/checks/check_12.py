"""The gradient of a matrix product."""

import numpy as np

from .cases import Names, compare, numbers, rng
from .own_work import answer


def check(names: Names) -> None:
    cases = [
        [np.reshape(numbers(r * c), (r, c)) for r, c in [(n, m), (m, p), (n, p)]]
        for n, m, p in [(2, 2, 2), *(rng.choices(range(1, 6), k=3) for _ in range(100))]
    ]
    theirs = answer(names, "matmul_gradients")
    compare("X = {}, W = {}, G = {}", cases, theirs, lambda X, W, G: (G @ W.T, X.T @ G), {})
