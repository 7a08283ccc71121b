"""A new operation: the slope of swish, and the slope of that slope."""

import cmath
from random import Random
from typing import Any

from micrograd_nn import Op, grad, sigmoid

from .cases import Mistake, Names, awkward, case, expect, numbers
from .own_work import BACKWARD_PASS, answer
from .reference import nudged_gradient


def check(names: Names, rng: Random) -> None:
    slopes = answer(names, "slopes", BACKWARD_PASS)
    points = [*numbers(rng, 20), 0.0, *[awkward(rng) for _ in range(150)]]
    for x in points:
        s = sigmoid(x)
        with case(f"slopes(y={x * s}, x={x})"):
            try:
                got = slopes(x * s, x)
            except ZeroDivisionError:
                raise Mistake("That divides by zero, yet swish has a slope everywhere.") from None
            if not isinstance(got, (tuple, list)):
                raise Mistake("Return a tuple. One with a single entry is written (slope,).")
            right = nudged_gradient(lambda v: v[0] / (1 + cmath.exp(-v[0])), [x])
            expect(got, right, "x*sigmoid(x) is a product, so its slope has two terms.")

    second = grad(grad(Op("swish", swish, slopes)))
    for x in points:
        s, t = sigmoid(x), sigmoid(-x)
        with case(f"grad(grad(swish))({x}), which gives your function Values"):
            hint = "The slope is right, but its own slope is not. Use no `.data`, `math` or `if`."
            expect(second(x).data, s * t * (2 + x * (t - s)), hint)


def swish(x: Any) -> Any:
    return x * sigmoid(x)
