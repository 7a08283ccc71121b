"""Exercise 6: turn the definition into code. Do it after lesson 5.

With plain floats, compute x_l = σ(A_l x_(l−1) − b_l) for each layer but the last, and
x_L = A_L x_(L−1) − b_L for the last. Row i of A holds the weights of neuron i.
"""

from collections.abc import Callable
from typing import Any

from marking import mark


def realize(phi: Any, sigma: Callable[[float], float], x: list[float]) -> list[float]:
    """Return x_L as a list, for phi = [(A1, b1), (A2, b2), ...]."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(__file__, globals())
