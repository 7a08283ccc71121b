# %% [markdown]
# # Exercise 6: a network as a function
#
# Do this after lesson 5, and before you read `micrograd_nn/nn.py`.
#
# A network is a list `phi = [(A1, b1), (A2, b2), …]` of one or more layers. From the list x that
# the layer before gave, neuron i of a layer (A, b) computes
#
#     z[i] = A[i][0]·x[0] + A[i][1]·x[1] + … − b[i]
#
# Each layer passes on `sigma(z[i])` for every i, except the last, which gives z itself. The
# function from the first x to the last z is the network's *realization*. Write it with plain
# floats, without the library's networks, and leave `phi` and `x` unchanged.

# %%
from collections.abc import Callable
from typing import Any

from marking import mark


def realize(phi: Any, sigma: Callable[[float], float], x: list[float]) -> list[float]:
    """Return the last layer's z, as a list even if it has one entry."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(realize)
