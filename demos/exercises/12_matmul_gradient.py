"""Exercise 12: the gradient of `@`. Do it after lesson 11, before you read tensor/shapes.py.

A *matrix* is a table of numbers. If A has n rows and m columns, and B has m rows and p columns,
their *product* Y = A @ B has n rows and p columns:

    Y[i,j] = A[i,0]·B[0,j] + A[i,1]·B[1,j] + …

The backward pass has reached Y, and gives you its gradient: G[i,j] = ∂loss/∂Y[i,j]. Find those of
A and B. Which entries of Y does A[i,k] reach, and with what slope? Multiply along each path, and
add the paths up.

Loops will do. Then try to write each gradient as one `@`, using the *transpose* `M.T`, which is M
with its rows turned into columns. Use NumPy alone, and leave A, B and G unchanged.
"""

import numpy as np
from marking import mark
from numpy.typing import NDArray

Array = NDArray[np.float64]


def matmul_gradients(A: Array, B: Array, G: Array) -> tuple[Array, Array]:
    """Return (∂loss/∂A, ∂loss/∂B), with the shapes of A and of B."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(matmul_gradients)
