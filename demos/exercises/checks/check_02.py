"""A new operation: the slope of swish, and the slope of that slope."""

from typing import Any

from micrograd_nn import Op, grad, sigmoid

from .cases import Names, Slips, case, compare, expect, points
from .own_work import BACKWARD_PASS, answer

SLIPS: Slips = {
    "The slope is right. Return it in a tuple: (slope,).": lambda y, x: right(y, x)[0],
    "That takes y for sigmoid(x), but y is x*sigmoid(x).": lambda y, x: (y + x * y * (1 - y),),
    "That is one of the product rule's two terms.": lambda y, x: (y * sigmoid(-x),),
}


def swish(x: Any) -> Any:
    return x * sigmoid(x)


def right(y: float, x: float) -> tuple[float]:
    return (grad(swish)(x).data,)


def check(names: Names) -> None:
    slopes, xs = answer(names, "slopes", BACKWARD_PASS), [x for (x,) in points(1)]
    compare("slopes(y={}, x={})", [(swish(x), x) for x in xs], slopes, right, SLIPS)
    for x in xs:
        with case(f"grad(grad(swish))({x}), which gives your function Values"):
            got = grad(grad(Op("swish", swish, slopes)))(x).data
            expect(got, grad(grad(swish))(x).data, "The slope is right, but its own slope is not.")
