# %% [markdown]
# # Exercise 15: the gradient of a convolution
#
# Do this after lesson 15.
#
# A one-dimensional convolution slides a short kernel w (also called a filter) along a longer signal
# x. It produces one number for each position i at which the whole kernel fits inside the signal:
#
#     y[i] = Σ_k w[k]·x[i + k]
#
# Lesson 15 builds a convolution from small operations, so the engine finds the gradient
# automatically. In this exercise the convolution is a single operation, a `WholeOp`, so you have to
# write its backward pass yourself.
#
# A `WholeOp` works on whole arrays. For each input it needs a function, which we call a *rule*. A
# rule receives the gradient g of the result, where `g[i]` is ∂loss/∂y[i]. It returns the gradient
# of its input, as an array with the same shape as that input. In other words, a rule computes a
# vector-Jacobian product.
#
# Start on paper, with four numbers in x and two in w. Write out y[0], y[1] and y[2]. Which of them
# depend on w[0], and what is the slope of each? Ask the same question for x[1] and for x[0]. Then
# apply the chain rule: multiply along each path, and add the results of all the paths.
#
# You may use loops. `np.zeros(len(x))` creates an array of zeros in which you can add up the
# gradient. Use only NumPy, and do not modify x, w or g. To run a gradient check on your rules, put
# these lines before the call to `mark`. They print nothing if your rules are correct.
#
# ```python
# convolution = WholeOp("convolution", convolve, convolution_slopes)
# gradcheck(convolution, np.array([1.0, 4.0, -2.0, 3.0]), np.array([2.0, -1.0]))
# ```

# %%
from collections.abc import Callable

from marking import mark

# isort: split
import numpy as np
from numpy.typing import NDArray

from micrograd_nn import gradcheck  # noqa: F401
from micrograd_nn.tensor import WholeOp  # noqa: F401

Array = NDArray[np.float64]
Rule = Callable[[Array], Array]


def convolve(x: Array, w: Array) -> Array:
    """Compute the forward pass."""
    y = np.zeros(len(x) - len(w) + 1)
    for i in range(len(y)):
        for k in range(len(w)):
            y[i] += w[k] * x[i + k]
    return y


def convolution_slopes(y: Array, x: Array, w: Array) -> tuple[Rule, Rule]:
    """Return one rule for each input: first the rule for x, then the rule for w."""

    def x_gradient(g: Array) -> Array:
        raise NotImplementedError  # replace this line with your answer

    def w_gradient(g: Array) -> Array:
        raise NotImplementedError  # replace this line too

    return x_gradient, w_gradient


# %%
mark(convolution_slopes)
