# %% [markdown]
# # Exercise 11: the gradient of broadcasting
#
# Do this after lesson 11, and before you read the source code in `micrograd_nn/tensor/`.
#
# Suppose that a matrix holds 2 examples, one in each row, with 3 numbers for each example. Its
# shape is (2, 3). When you combine this matrix with a smaller array, NumPy uses broadcasting: it
# repeats the smaller array until the shapes match. First it adds any missing axes on the left, and
# then it repeats the entries along each axis of size 1.
#
# ```text
# a bias for each neuron      shape (3,)     [a, b, c]    becomes  [[a, b, c], [a, b, c]]
# a number for each example   shape (2, 1)   [[a], [b]]   becomes  [[a, a, a], [b, b, b]]
# ```
#
# In the backward pass we receive a gradient for every copy, but we need one gradient for each entry
# of the original array. Write the function `unbroadcast`, which computes these gradients. Think
# back to the chain rule in lesson 1: what is the gradient of a number that was used several times?
# Your function must work for any number of axes. That includes a single number, which has no axes
# and the shape `()`.
#
# `grad.sum(axis=i)` sums along axis i and removes that axis. If you add `keepdims=True`, the axis
# is kept, with size 1. Use only NumPy, and do not modify the array `grad` that you receive.

# %%
from marking import mark

# isort: split
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """Return the gradient of the original array of this shape. `grad` is for the broadcast one."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(unbroadcast)
