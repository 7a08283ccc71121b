# %% [markdown]
# # Exercise 12: the gradient of a matrix product
#
# Do this after lesson 11, and before you read the source in `micrograd_nn/tensor/`.
#
# X has one example in each row. W has one neuron's weights in each column, so for a layer's A it is
# `A.T`. Their product `Z = X @ W` has a row for each example i, and a column for each neuron j:
#
#     Z[i,j] = X[i,0]·W[0,j] + X[i,1]·W[1,j] + …
#
# The backward pass has reached Z, and gives you its gradient: `G[i,j]` is ∂loss/∂Z[i,j]. Find
# those of X and W. Which entries of Z does `X[i,k]` reach, and with what slope? And `W[k,j]`?
# Multiply along each path, and add the paths up.
#
# Loops will do. Then try to write each gradient as one `@`, using the transpose `M.T`, which is M
# with its rows turned into columns. If X is (5, 3) and W is (3, 2), only one product of two of the
# tables has each of those shapes. Use NumPy alone, and leave X, W and G unchanged.

# %%
import numpy as np
from marking import mark
from numpy.typing import NDArray

Array = NDArray[np.float64]


def matmul_gradients(X: Array, W: Array, G: Array) -> tuple[Array, Array]:
    """Return (∂loss/∂X, ∂loss/∂W), with the shapes of X and of W."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(matmul_gradients)
