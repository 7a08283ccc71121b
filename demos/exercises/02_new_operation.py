"""Exercise 2: add a row to the table of operations. Do it after reading ops.py.

The activation "swish" is y = x·σ(x), where σ is the sigmoid and σ′(x) = σ(x)·σ(−x). Give its
slope. Use `sigmoid` and not `math`, and your row will also work in grad(grad(f)).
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
    mark(__file__, globals())
