"""What the checks of an operation on two arrays share."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .cases import WRONG_ORDER, Mistake, close, rng


def small_numbers(*shape: int) -> Any:
    """An array of whole numbers, so that a case can be worked by hand. None is 0 or 1."""
    entries = rng.choices([-4.0, -3.0, -2.0, 2.0, 3.0, 4.0, 5.0], k=math.prod(shape))
    return np.reshape(entries, shape)


def check_shapes(got: Any, right: Sequence[Any], inputs: str) -> None:
    """There must be two gradients, each in its input's shape. An input's name is one letter."""
    if not isinstance(got, (tuple, list)) or len(got) != 2:
        raise Mistake(f"Return two gradients: that of {inputs[0]}, and then that of {inputs[1]}.")
    if not close(got, right) and close(got[::-1], right):
        raise Mistake(WRONG_ORDER)
    for name, theirs, ours in zip(inputs, got, right):
        if theirs is None:
            raise Mistake(f"Nothing is returned for the gradient of {name}.")
        if (shape := np.shape(theirs)) != ours.shape:
            raise Mistake(f"{name} has the shape {ours.shape}, but its gradient has {shape}.")
