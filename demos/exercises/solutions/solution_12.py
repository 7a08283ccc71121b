"""A solution to 12_matmul_gradient.py."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def matmul_gradients(A: Array, B: Array, G: Array) -> tuple[Array, Array]:
    # A[i,k] reaches each Y[i,j] with slope B[k,j], so its gradient is Σⱼ G[i,j]·B[k,j].
    # B[k,j] reaches each Y[i,j] with slope A[i,k], so its gradient is Σᵢ A[i,k]·G[i,j].
    return G @ B.T, A.T @ G
