# %% [markdown]
# # Exercise 6: the forward pass of a multilayer perceptron
#
# Do this after lesson 5, and before you read `micrograd_nn/nn.py`.
#
# The parameters of a network are a list `phi = [(A1, b1), (A2, b2), …]` of one or more layers. Each
# layer (A, b) has a matrix of weights A and a vector of biases b. It receives a list of numbers x,
# and its neuron number i computes
#
#     z[i] = A[i][0]·x[0] + A[i][1]·x[1] + … − b[i]
#
# Every layer except the last then applies the activation function `sigma` to each `z[i]`, and the
# results become the x of the next layer. The last layer has no activation function, so its z is the
# output of the network. The function that takes the first x to the last z is the realization of the
# network.
#
# Write the function `realize`, which computes this output. Use ordinary floats, and do not use the
# library's networks. Your function must not modify the lists `phi` and `x` that it receives.

# %%
from collections.abc import Callable
from typing import Any

from marking import mark


def realize(phi: Any, sigma: Callable[[float], float], x: list[float]) -> list[float]:
    """Return the z of the last layer. It must be a list, even if it has only one entry."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(realize)
