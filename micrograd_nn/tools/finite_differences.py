"""A slope measured from values alone: (f(x + h) − f(x − h)) / 2h.

A large h feels the curve bend, and a small h drowns in rounding. No one h suits both log at 1e-9
and sin at 1e6, so we try a ladder of them and keep the one that leaves the least doubt.

>>> round(measure(lambda x: x**3, 2.0, expected=12.0, rounding=(1e-14, 1e-10)).slope, 6)
12.0
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

EPSILON = 4 * math.ulp(1.0)  # a few roundings, as a share of the number that is rounded
SMALL = 1e-6  # rounding inside an operation can grow to this, even where its result is near 0
Range = tuple[float, float]  # the least and the most


@dataclass
class Estimate:
    """What a step h to each side of the point shows."""

    h: float
    slope: float  # the mean of the slopes on the left and on the right
    gap: float  # the right one minus the left one
    doubt: float = 0.0  # how far `slope` may be from the truth
    kink: bool = False

    def allows(self, slope: float) -> bool:
        return not self.kink and abs(slope - self.slope) <= 2 * self.doubt + 1e-5 * abs(self.slope)

    def refutes(self, slope: float) -> bool:
        return not (self.kink or self.allows(slope)) and abs(slope - self.slope) > SMALL


def measure(f: Callable[[float], float], x: float, expected: float, rounding: Range) -> Estimate:
    """f′(x). f's own error lies within `rounding`. Meeting `expected` ends the search early."""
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
        h *= 3.7  # not a power of 2, so that rounding errors do not repeat from rung to rung
    for e, above in pairwise(ladder):
        # A tiny step can lose a term to rounding, and then agree with a formula that lacks it too.
        if e.h > 1e-9 * max(abs(x), 1) and abs(expected) > SMALL and agrees(e) and agrees(above):
            return e
        # On a smooth curve, the next rung has the same slope, and a gap in proportion to h.
        e.doubt = abs(e.slope - above.slope) + abs(e.gap - above.gap * e.h / above.h)
    best = _least_doubt(ladder, _noise(ladder[:-1], *rounding))
    if not best.slope and any(math.isclose(e.slope, expected, rel_tol=0.1) for e in ladder):
        best.doubt += abs(expected)  # flat here, but not from afar: rounding may have made stairs
    return best


def _noise(ladder: list[Estimate], least: float, most: float) -> float:
    """The rounding that f's values show. In x − tanh x, it is far more than their size suggests.

    doubt · h is how far the values stray from a parabola. If the curve's shape is the cause, that
    grows at least as fast as h. If it is small and does not grow, it is rounding.
    """
    noise, growing = least, 0
    for stray, above in pairwise(e.doubt * e.h for e in ladder):
        growing = growing + 1 if above > 3 * stray > 0 else 0
        if growing == 5:  # we see the curve clearly, so any bumps further out are its own
            break
        if above < 2 * stray < most:
            noise = max(noise, stray)
    return noise


def _least_doubt(ladder: list[Estimate], noise: float) -> Estimate:
    """Climb from the smallest step until the curve's bending has clearly taken over."""
    best = Estimate(0.0, math.nan, math.nan, math.inf, kink=True)
    for e, above in pairwise(ladder):
        # If f has not moved, rounding inside an operation may have swallowed the step.
        rounding = (noise if e.slope or e.gap else max(noise, EPSILON)) / e.h
        # At a corner, the gap is the same for each h. At a jump, gap · h is.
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
