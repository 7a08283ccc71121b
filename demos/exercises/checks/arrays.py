"""Tools for checking the gradients of an operation on two arrays (exercises 12 and 15)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .cases import WRONG_ORDER, Mistake, close, rng


def small_numbers(*shape: int) -> Any:
    """Return an array of small whole numbers, other than 0 and 1, that is easy to check by hand."""
    entries = rng.choices([-4.0, -3.0, -2.0, 2.0, 3.0, 4.0, 5.0], k=math.prod(shape))
    return np.reshape(entries, shape)


def check_shapes(got: Any, right: Sequence[Any], inputs: str) -> None:
    """Check for two gradients with the shapes of the inputs. `inputs` has one letter for each."""
    if not isinstance(got, (tuple, list)) or len(got) != 2:
        raise Mistake(f"Return two gradients: first for {inputs[0]}, and then for {inputs[1]}.")
    if not close(got, right) and close(got[::-1], right):
        raise Mistake(WRONG_ORDER)
    for name, theirs, ours in zip(inputs, got, right):
        if theirs is None:
            raise Mistake(f"Your code returns nothing (None) for the gradient of {name}.")
        if (shape := np.shape(theirs)) != ours.shape:
            raise Mistake(f"The gradient of {name} must have the shape {ours.shape}, not {shape}.")
