"""Exercise 1: the chain rule by hand. Do it after lesson 1.

Let u = a·b + a and y = u². Work out ∂y/∂a and ∂y/∂b on paper, then write them with plain floats.
"""

from marking import mark


def gradients(a: float, b: float) -> tuple[float, float]:
    """Return (∂y/∂a, ∂y/∂b)."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(__file__, globals())
