"""Estimating a derivative with central finite differences: (f(x + h) − f(x − h)) / 2h.

A large h is inaccurate because f is curved, and a small h is inaccurate because of rounding. No
single h works for both log at 1e-9 and sin at 1e6. So we try a *ladder* of increasing step sizes,
and keep the estimate with the smallest uncertainty, which the code calls `doubt`.

>>> round(measure(lambda x: x**3, 2.0, expected=12.0, rounding=(1e-14, 1e-10)).slope, 6)
12.0
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

EPSILON = 4 * math.ulp(1.0)  # the relative error of a few rounding steps
SMALL = 1e-6  # the rounding error inside an operation can reach this, even if its result is near 0
Range = tuple[float, float]  # a lower and an upper bound


@dataclass
class Estimate:
    """The result of taking a step h to each side of the point."""

    h: float
    slope: float  # the mean of the slopes on the left and on the right
    gap: float  # the slope on the right minus the slope on the left
    doubt: float = 0.0  # how far `slope` may be from the true derivative
    kink: bool = False

    def allows(self, slope: float) -> bool:
        return not self.kink and abs(slope - self.slope) <= 2 * self.doubt + 1e-5 * abs(self.slope)

    def refutes(self, slope: float) -> bool:
        return not (self.kink or self.allows(slope)) and abs(slope - self.slope) > SMALL


def measure(f: Callable[[float], float], x: float, expected: float, rounding: Range) -> Estimate:
    """Estimate f′(x), given bounds on f's rounding error. Stop early if it matches `expected`."""
    middle = f(x)

    def estimate(h: float) -> list[Estimate]:
        try:
            left, right = (middle - f(x - h)) / (x - (x - h)), (f(x + h) - middle) / (x + h - x)
        except (ArithmeticError, ValueError):  # the step has left f's domain
            return []
        return [Estimate(h, (left + right) / 2, right - left)]

    def agrees(e: Estimate) -> bool:
        return max(abs(e.slope - expected), abs(e.gap) / 1000) <= 1e-6 * abs(expected)

    for first in estimate(1e-5 * max(abs(x), 1)):
        if agrees(first):
            return first
    ladder, h = [], max(1e-15 * (abs(x) or 1), 1e-300)
    while h < max(abs(x), 1) / 2:
        ladder += estimate(h)
        h *= 3.7  # not a power of 2, so that each step size has different rounding errors
    for e, above in pairwise(ladder):
        # A tiny step can lose a term to rounding, and so agree with a formula that omits that term.
        if e.h > 1e-9 * max(abs(x), 1) and abs(expected) > SMALL and agrees(e) and agrees(above):
            return e
        # On a smooth curve, the next step size gives the same slope, and a gap proportional to h.
        e.doubt = abs(e.slope - above.slope) + abs(e.gap - above.gap * e.h / above.h)
    best = _least_doubt(ladder, _noise(ladder[:-1], *rounding))
    if not best.slope and any(math.isclose(e.slope, expected, rel_tol=0.1) for e in ladder):
        best.doubt += abs(expected)  # flat only for small steps, which may be due to rounding
    return best


def _noise(ladder: list[Estimate], least: float, most: float) -> float:
    """Estimate the rounding error of f from its values. It can be large, as in x − tanh x.

    doubt · h measures how far the values are from a parabola. If the shape of f is the cause, this
    distance grows at least as fast as h. If it is small and does not grow, the cause is rounding.
    """
    noise, growing = least, 0
    for stray, above in pairwise(e.doubt * e.h for e in ladder):
        growing = growing + 1 if above > 3 * stray > 0 else 0
        if growing == 5:  # rounding no longer matters, so any further bumps belong to f
            break
        if above < 2 * stray < most:
            noise = max(noise, stray)
    return noise


def _least_doubt(ladder: list[Estimate], noise: float) -> Estimate:
    """Return the best estimate. Try larger steps until the error from curvature dominates."""
    best = Estimate(0.0, math.nan, math.nan, math.inf, kink=True)
    for e, above in pairwise(ladder):
        # If f has not changed, the step may have been lost to rounding inside an operation.
        rounding = (noise if e.slope or e.gap else max(noise, EPSILON)) / e.h
        # At a corner, the gap is the same for each h. At a jump, gap · h is the same for each h.
        corner = math.isclose(e.gap, above.gap, rel_tol=0.01)
        jump = math.isclose(e.gap * e.h, above.gap * above.h, rel_tol=0.01)
        e.kink = (corner or jump) and abs(e.gap) > 1000 * rounding
        if e.doubt > 5 * best.doubt:
            break
        if e.kink:
            return e
        e.doubt += rounding
        if e.doubt < best.doubt:
            best = e
    return best
