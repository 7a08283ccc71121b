"""A solution to 15_convolution_gradient.py."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rule = Callable[[Array], Array]


def convolution_slopes(y: Array, x: Array, w: Array) -> tuple[Rule, Rule]:
    # Each product w[k]·x[i + k] is one path to y[i]. The derivative of a product with respect to
    # one of its factors is the other factor.

    def x_gradient(g: Array) -> Array:
        grad = np.zeros(len(x))
        for i in range(len(y)):
            for k in range(len(w)):
                grad[i + k] += w[k] * g[i]  # an entry of x can be used at several positions
        return grad

    def w_gradient(g: Array) -> Array:
        grad = np.zeros(len(w))
        for i in range(len(y)):
            for k in range(len(w)):
                grad[k] += x[i + k] * g[i]  # each weight is used at every position
        return grad

    return x_gradient, w_gradient
