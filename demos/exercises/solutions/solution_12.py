"""A solution to 12_matmul_gradient.py."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def matmul_gradients(X: Array, W: Array, G: Array) -> tuple[Array, Array]:
    # X[i,k] affects Z[i,j] for every neuron j, with the slope W[k,j].
    # So the gradient of X[i,k] is Σⱼ G[i,j]·W[k,j].
    # W[k,j] affects Z[i,j] for every example i, with the slope X[i,k].
    # So the gradient of W[k,j] is Σᵢ X[i,k]·G[i,j].
    return G @ W.T, X.T @ G
