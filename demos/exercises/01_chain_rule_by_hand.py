# %% [markdown]
# # Exercise 1: the chain rule by hand
#
# Do this after lesson 1.
#
# Let u = a·b + a and y = u². Your task is to find the two partial derivatives of y. The symbol
# ∂y/∂a means the derivative of y with respect to a, while b stays constant. The chain rule says
# that
#
#     ∂y/∂a = ∂y/∂u · ∂u/∂a
#
# and the same rule holds for b. Work out ∂y/∂a and ∂y/∂b on paper. Then write your two formulas in
# the function `gradients`, using ordinary Python numbers (floats).
#
# The last line, `mark(gradients)`, runs the *marker*, which is the program that checks your answer.
# The marker calls your function with many different numbers. It prints `Correct.`, or it shows you
# a case in which your function fails.

# %%
from marking import mark


def gradients(a: float, b: float) -> tuple[float, float]:
    """Return two numbers, as the tuple (∂y/∂a, ∂y/∂b)."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(gradients)
