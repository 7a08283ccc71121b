"""Exercise 8: momentum. Do it after lesson 6, before you read optim.py.

A ball that rolls downhill keeps some of its speed. The new velocity is `momentum` times the old
one, plus the gradient. The weight then moves against the new velocity, by `lr` times as much.
"""

from marking import mark


def update(w: float, grad: float, v: float, lr: float, momentum: float) -> tuple[float, float]:
    """Return (the new weight, the new velocity)."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(__file__, globals())
