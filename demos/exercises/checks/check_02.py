"""Checks exercise 2: the first and second derivatives of swish."""

from typing import Any

from micrograd_nn import Op, grad, sigmoid

from .cases import Names, Slips, case, compare, expect, points
from .own_work import BACKWARD_PASS, answer

PRODUCT_RULE = "Swish is the product x * sigmoid(x), so use the product rule: (f*g)' = f'*g + f*g'."
SLIPS: Slips = {
    "The slope is correct. Return it in a tuple, with a comma: `return (slope,)`.": (
        lambda y, x: right(y, x)[0]
    ),
    "Your formula treats y as sigmoid(x), but y is x * sigmoid(x).": (
        lambda y, x: (y + x * y * (1 - y),)
    ),
    f"That is the derivative of the sigmoid, not of swish. {PRODUCT_RULE}": (
        lambda y, x: (sigmoid(x) * sigmoid(-x),)
    ),
    f"You have only the first of two terms. {PRODUCT_RULE}": lambda y, x: (sigmoid(x),),
    f"You have only the second of two terms. {PRODUCT_RULE}": lambda y, x: (y * sigmoid(-x),),
}
WRONG_SECOND_DERIVATIVE = (
    "The slope is correct, but differentiating your formula gives the wrong second derivative. "
    "Use only arithmetic and `sigmoid`, without `if` or `.data`."
)


def swish(x: Any) -> Any:
    return x * sigmoid(x)


def right(y: float, x: float) -> tuple[float]:
    return (grad(swish)(x).data,)


def check(names: Names) -> None:
    slopes, xs = answer(names, "slopes", BACKWARD_PASS), [x for (x,) in points(1)]
    compare("slopes(y={}, x={})", [(swish(x), x) for x in xs], slopes, right, SLIPS)
    for x in xs:
        with case(f"grad(grad(swish))({x}), which passes Values to your function"):
            got = grad(grad(Op("swish", swish, slopes)))(x).data
            expect(got, grad(grad(swish))(x).data, WRONG_SECOND_DERIVATIVE)
