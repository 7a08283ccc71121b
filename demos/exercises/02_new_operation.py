"""Exercise 2: add a row to the table of operations. Do it after lesson 2 and micrograd_nn/ops.py.

A row holds an operation's result y and its *slopes*: the derivative of y by each input.
The function "swish" is y = x·σ(x). Here σ(x) = 1 / (1 + e⁻ˣ) is the *sigmoid*, whose derivative is
σ(x)·σ(−x). Give the slope of swish, for every x.

Use arithmetic and `sigmoid`, and no `math` or `if`. Then x and y may be Values too, and the engine
can find the derivative of your derivative. The marker tries that as well.
"""

from typing import Any

from marking import mark

from micrograd_nn import sigmoid


def swish(x: Any) -> Any:
    return x * sigmoid(x)


def slopes(y: Any, x: Any) -> tuple[Any]:
    """Return a tuple with one slope for each operand: here (dy/dx,)."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(slopes)
