"""A slope measured from values alone: (f(x + h) − f(x − h)) / 2h.

A large h feels the curve bend, and a small h drowns in rounding. No one h suits both log at 1e-9
and sin at 1e6, so we try a ladder of them and keep the one that leaves the least doubt.

>>> round(measure(lambda x: x**3, 2.0, expected=12.0, size=8.0).slope, 6)
12.0
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise


@dataclass
class Estimate:
    """The slopes just left and right of a point, over a step h."""

    h: float
    left: float
    right: float
    doubt: float  # how far `slope` may be from the truth
    kink: bool = False

    @property
    def slope(self) -> float:
        return (self.left + self.right) / 2

    @property
    def gap(self) -> float:
        return abs(self.right - self.left)

    def allows(self, slope: float) -> bool:
        return not self.kink and abs(slope - self.slope) <= 2 * self.doubt + 1e-5 * abs(self.slope)


def measure(f: Callable[[float], float], x: float, expected: float, size: float) -> Estimate:
    """f′(x). f's rounding error is about ε · `size`. Meeting `expected` ends the search early."""
    middle = f(x)

    def estimate(h: float) -> list[Estimate]:
        try:
            left, right = (middle - f(x - h)) / (x - (x - h)), (f(x + h) - middle) / (x + h - x)
        except (ArithmeticError, ValueError):  # the step has left f's domain
            return []
        # If f has not moved, rounding inside an operation may have swallowed the step.
        rounding = 4 * sys.float_info.epsilon * (max(size, 1) if left == right == 0 else size)
        return [Estimate(h, left, right, rounding / h)]

    def agrees(e: Estimate) -> bool:
        return abs(e.slope - expected) <= 1e-6 * abs(expected) and e.gap <= 1e-3 * abs(expected)

    for first in estimate(1e-5 * max(abs(x), 1)):
        if agrees(first):
            return first
    ladder, h = [], max(1e-15 * (abs(x) or 1), 1e-300)
    while h < max(abs(x), 1) / 2:
        ladder += estimate(h)
        h *= 3.7  # not a power of 2, so that rounding errors do not repeat from rung to rung
    for smaller, larger in pairwise(ladder):
        if expected and agrees(smaller) and agrees(larger):
            return smaller
    return _least_doubt(ladder)


def _least_doubt(ladder: list[Estimate]) -> Estimate:
    """Climb from the smallest step until the doubt has clearly begun to grow."""
    best = Estimate(0.0, math.nan, math.nan, math.inf, kink=True)
    for below, e, above in zip(ladder, ladder[1:], ladder[2:], strict=False):
        # On a smooth curve the gap shrinks with h. At a corner it stays; at a jump, gap · h does.
        corner = math.isclose(below.gap, e.gap, rel_tol=0.01) and e.gap > 1000 * e.doubt
        jump = math.isclose(below.gap * below.h, e.gap * e.h, rel_tol=0.01) and e.gap * e.h > 1e-9
        e.kink = corner or (jump and e.gap > 1000 * e.doubt)
        e.doubt += e.gap + max(abs(e.slope - below.slope), abs(e.slope - above.slope))
        if e.kink or e.doubt < best.doubt:
            best = e
        if e.kink or e.doubt > 5 * best.doubt:
            break
    return best
