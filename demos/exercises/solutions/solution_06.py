"""A solution to 06_realization.py."""

from collections.abc import Callable
from typing import Any


def realize(phi: Any, sigma: Callable[[float], float], x: list[float]) -> list[float]:
    for l, (A, b) in enumerate(phi, start=1):
        z = [sum(row[j] * x[j] for j in range(len(x))) - b[i] for i, row in enumerate(A)]
        x = z if l == len(phi) else [sigma(zi) for zi in z]
    return x
