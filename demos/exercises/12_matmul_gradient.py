# %% [markdown]
# # Exercise 12: the gradient of a matrix product
#
# Do this after lesson 11, and before you read the source code in `micrograd_nn/tensor/`.
#
# The matrix X has one example in each row. The matrix W has the weights of one neuron in each
# column. (A layer's matrix A has them in rows, so W is `A.T`.) The product `Z = X @ W` has a row
# for each example i and a column for each neuron j:
#
#     Z[i,j] = X[i,0]·W[0,j] + X[i,1]·W[1,j] + …
#
# Suppose that the backward pass has reached Z, and has computed its gradient G, so that `G[i,j]` is
# ∂loss/∂Z[i,j]. Your task is to compute the gradients of X and W. Which entries of Z depend on
# `X[i,k]`, and what is the slope of each? Ask the same question for `W[k,j]`. Then apply the chain
# rule: multiply along each path, and add the results of all the paths.
#
# You can start with loops. Then try to write each gradient as a single matrix product with `@`. You
# will need the *transpose* `M.T`, which is the matrix M with its rows turned into columns. The
# shapes can guide you. If X has the shape (5, 3) and W has the shape (3, 2), which product of two
# matrices has the shape of X, and which has the shape of W?
#
# Use only NumPy, and do not modify X, W or G.

# %%
from marking import mark

# isort: split
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def matmul_gradients(X: Array, W: Array, G: Array) -> tuple[Array, Array]:
    """Return (∂loss/∂X, ∂loss/∂W). They must have the same shapes as X and W."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(matmul_gradients)
