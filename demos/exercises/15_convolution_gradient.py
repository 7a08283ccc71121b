# %% [markdown]
# # Exercise 15: the gradient of a convolution
#
# Do this after lesson 15.
#
# A convolution slides a short filter w along a longer signal x. It gives one number for each place
# i at which the whole filter fits:
#
#     y[i] = Σ_k w[k]·x[i + k]
#
# Lesson 15 builds that from small operations, and the engine finds the gradient. Here you make it
# one operation, a `WholeOp`, and so the backward pass is yours to write.
#
# A `WholeOp` takes whole arrays, and has a *rule* for each input. A rule is a function. It is given
# g, the gradient of the result, in which `g[i]` is ∂loss/∂y[i]. It returns the gradient of its
# input, with that input's shape.
#
# Start on paper, with four numbers in x and two in w. Write out y[0], y[1] and y[2]. Which of them
# does w[0] reach, and with what slope? And x[1]? And x[0]? Multiply along each path, and add the
# paths up.
#
# Loops will do, and `np.zeros(len(x))` makes an array to add up in. Use NumPy alone, and leave x, w
# and g unchanged. To test your rules by nudging, put this before `mark`; it is quiet if they are
# right:
#
# ```python
# convolution = WholeOp("convolution", convolve, convolution_slopes)
# gradcheck(convolution, np.array([1.0, 4.0, -2.0, 3.0]), np.array([2.0, -1.0]))
# ```

# %%
from collections.abc import Callable

import numpy as np
from marking import mark
from numpy.typing import NDArray

from micrograd_nn import gradcheck  # noqa: F401
from micrograd_nn.tensor import WholeOp  # noqa: F401

Array = NDArray[np.float64]
Rule = Callable[[Array], Array]


def convolve(x: Array, w: Array) -> Array:
    """The forward pass."""
    y = np.zeros(len(x) - len(w) + 1)
    for i in range(len(y)):
        for k in range(len(w)):
            y[i] += w[k] * x[i + k]
    return y


def convolution_slopes(y: Array, x: Array, w: Array) -> tuple[Rule, Rule]:
    """Return a rule for each input."""

    def x_gradient(g: Array) -> Array:
        raise NotImplementedError  # replace this line with your answer

    def w_gradient(g: Array) -> Array:
        raise NotImplementedError  # and this one

    return x_gradient, w_gradient


# %%
mark(convolution_slopes)
