"""Exercise 7: one step of gradient descent. Do it after lesson 6.

Compute the mean squared error of the model on X, find its gradient, and move every parameter
against its gradient by `lr` times as much. Your function will be called several times in a row.
"""

from typing import Any

from marking import mark

from micrograd_nn import MLP, mse  # noqa: F401


def step(model: MLP, X: Any, y: Any, lr: float) -> None:
    """Change the model's parameters in place."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(__file__, globals())
