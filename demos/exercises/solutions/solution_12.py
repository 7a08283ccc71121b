"""A solution to 12_matmul_gradient.py."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def matmul_gradients(X: Array, W: Array, G: Array) -> tuple[Array, Array]:
    # X[i,k] reaches Z[i,j] for each neuron j, with slope W[k,j]: its gradient is Σⱼ G[i,j]·W[k,j].
    # W[k,j] reaches Z[i,j] for each example i, with slope X[i,k]: its gradient is Σᵢ X[i,k]·G[i,j].
    return G @ W.T, X.T @ G
