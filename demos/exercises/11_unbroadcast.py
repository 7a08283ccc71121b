"""Exercise 11: undo a broadcast. Do it after lesson 11, before you read tensor/shapes.py.

An array's *shape* gives its size along each *axis*: 2 rows of 3 numbers have shape (2, 3). To add
arrays of different shapes, NumPy *broadcasts*: it copies the smaller one until it fits. First it
adds axes on the left, and then it stretches each axis of size 1.

    shape (3,)     [a, b, c]     becomes   [[a, b, c], [a, b, c]]
    shape (2, 1)   [[a], [b]]    becomes   [[a, a, a], [b, b, b]]

The backward pass has a gradient for each copy, and needs one for each original entry. What is the
gradient of a number that was used several times? There may be any number of axes, or none.

`grad.sum(axis=i)` sums along axis i and drops it; with `keepdims=True` it stays, with size 1.
Use NumPy alone, and leave `grad` unchanged.
"""

import numpy as np
from marking import mark
from numpy.typing import NDArray

Array = NDArray[np.float64]


def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """Given the gradient of the broadcast array, return that of the original, of this shape."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(unbroadcast)
