"""A solution to 11_unbroadcast.py."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    while grad.ndim > len(shape):  # sum over the axes that broadcasting added on the left
        grad = grad.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:  # broadcasting may have repeated the entries along this axis
            grad = grad.sum(axis=axis, keepdims=True)
    return grad
