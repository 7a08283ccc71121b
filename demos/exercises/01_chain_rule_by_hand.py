"""Exercise 1: the chain rule by hand. Do it after lesson 1.

Let u = a·b + a and y = u². The symbol ∂y/∂a means the derivative of y by a, with b held still.
The chain rule says that ∂y/∂a = ∂y/∂u · ∂u/∂a, and likewise for b. Work both out on paper, then
write them with plain floats.
"""

from marking import mark


def gradients(a: float, b: float) -> tuple[float, float]:
    """Return (∂y/∂a, ∂y/∂b)."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(gradients)
