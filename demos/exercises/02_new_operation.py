# %% [markdown]
# # Exercise 2: a new operation
#
# Do this after lesson 3.
#
# In the library an operation, or `Op`, is two functions. One gives its result y. The other gives
# its *slopes*: the derivative of y by each input. Add an operation for the activation *swish*:
#
#     y = x·σ(x)
#
# Here σ(x) = 1 / (1 + e⁻ˣ) is the sigmoid, whose derivative is σ(x)·σ(−x). Give the slope of swish,
# for every x. Your function is given both x and the result y, and need not use both.
#
# Use arithmetic and `sigmoid`, and no `math` or `if`. Then x and y may be Values too, and the
# engine can find the derivative of your derivative. The marker tries that as well.
#
# You can test a slope yourself, by nudging. Put this before `mark`; it is quiet for a right slope:
#
# ```python
# gradcheck(Op("swish", swish, slopes), 2.0)
# ```

# %%
from typing import Any

from marking import mark

from micrograd_nn import Op, gradcheck, sigmoid  # noqa: F401


def swish(x: Any) -> Any:
    return x * sigmoid(x)


def slopes(y: Any, x: Any) -> tuple[Any]:
    """Return a tuple with one slope for each input: here (dy/dx,)."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(slopes)
