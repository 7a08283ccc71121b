"""A solution to 02_new_operation.py."""

from typing import Any

from micrograd_nn import sigmoid


def slopes(y: Any, x: Any) -> tuple[Any]:
    return (sigmoid(x) + y * sigmoid(-x),)  # the product rule, where y = x·sigmoid(x)
