# %% [markdown]
# # Exercise 2: a new operation and its derivative
#
# Do this after lesson 3.
#
# In the library, an operation is an `Op`, which consists of two functions. The first function
# computes the result y. The second computes the slopes, which are the derivatives of y with respect
# to each input. In this exercise you add an operation for an activation function called *swish*:
#
#     y = x·sigmoid(x)
#
# Here sigmoid(x) = 1 / (1 + e⁻ˣ), and its derivative is sigmoid(x)·sigmoid(−x). Write the function
# `slopes`, which returns the derivative of swish. Your formula must work for every x. The function
# receives both the input x and the result y, but you do not have to use both.
#
# Use only arithmetic and `sigmoid`. Do not use the `math` module or `if`. Your function then also
# works when x and y are Values, so the engine can differentiate your formula to get the second
# derivative. The marker checks the second derivative too.
#
# You can test your formula with a gradient check, which compares it with the result of nudging x.
# Put this line before the call to `mark`. It prints nothing if your formula is correct.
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
    """Return a tuple with one slope for each input. Here that is (dy/dx,), with the comma."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(slopes)
