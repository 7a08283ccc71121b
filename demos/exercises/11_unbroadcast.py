# %% [markdown]
# # Exercise 11: undo a broadcast
#
# Do this after lesson 11, and before you read the source in `micrograd_nn/tensor/`.
#
# A table with one example in each row, and 3 numbers for each of 2 examples, has the shape (2, 3).
# To combine it with a smaller array, NumPy *broadcasts*: it copies that array until it fits. First
# it adds axes on the left, and then it stretches each axis of size 1.
#
# ```text
# a bias for each neuron      shape (3,)     [a, b, c]    becomes  [[a, b, c], [a, b, c]]
# a number for each example   shape (2, 1)   [[a], [b]]   becomes  [[a, a, a], [b, b, b]]
# ```
#
# The backward pass has a gradient for each copy, and needs one for each original entry. What is the
# gradient of a number that was used several times, by lesson 1's chain rule? There may be any
# number of axes, or none.
#
# `grad.sum(axis=i)` sums along axis i and drops it; with `keepdims=True` it stays, with size 1. Use
# NumPy alone, and leave `grad` unchanged.

# %%
import numpy as np
from marking import mark
from numpy.typing import NDArray

Array = NDArray[np.float64]


def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """Given the gradient of the broadcast array, return that of the original, of this shape."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(unbroadcast)
