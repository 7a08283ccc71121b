"""The gradient of a matrix product, checked by nudging each entry."""

from random import Random

import numpy as np
from numpy.typing import NDArray

from .cases import Mistake, Names, case, expect, numbers, show
from .own_work import BACKWARD_PASS, answer
from .reference import nudged_gradient

Array = NDArray[np.float64]


def check(names: Names, rng: Random) -> None:
    gradients = answer(names, "matmul_gradients", BACKWARD_PASS | {"_matmul_slopes"})
    for count in range(100):
        n, m, p = (2, 2, 2) if count < 5 else [rng.randint(1, 5) for _ in range(3)]
        A, B, G = [np.reshape(numbers(rng, r * c), (r, c)) for r, c in [(n, m), (m, p), (n, p)]]
        with case(f"A = {show(A)}, B = {show(B)}, G = {show(G)}"):
            theirs = A.copy(), B.copy(), G.copy()
            to_A, to_B = gradients(*theirs)
            right_A, right_B = nudged(A, B, G)
            hint = "A's gradient is wrong. A[i,k] reaches each Y[i,j], with slope B[k,j]."
            expect(to_A, right_A.tolist(), hint, (right_A.T.tolist(), "A's is transposed."))
            hint = "B's gradient is wrong. B[k,j] reaches each Y[i,j], with slope A[i,k]."
            expect(to_B, right_B.tolist(), hint, (right_B.T.tolist(), "B's is transposed."))
            if not all(map(np.array_equal, theirs, (A, B, G))):
                raise Mistake("Leave A, B and G as they are: other nodes may still need them.")


def nudged(A: Array, B: Array, G: Array) -> tuple[Array, Array]:
    """For the loss Σ G[i,j]·Y[i,j], the gradient of Y is G."""
    to_A = nudged_gradient(lambda a: complex((np.reshape(a, A.shape) @ B * G).sum()), [*A.flat])
    to_B = nudged_gradient(lambda b: complex((A @ np.reshape(b, B.shape) * G).sum()), [*B.flat])
    return np.reshape(to_A, A.shape), np.reshape(to_B, B.shape)
