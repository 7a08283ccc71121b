# %% [markdown]
# # Exercise 1: the chain rule by hand
#
# Do this after lesson 1.
#
# Let u = a·b + a and y = u². The symbol ∂y/∂a means the derivative of y by a, with b held still.
# The chain rule says that
#
#     ∂y/∂a = ∂y/∂u · ∂u/∂a
#
# and likewise for b. Work both out on paper, then write them with plain floats. The last line,
# `mark(gradients)`, tries your function on many cases, and says `Correct.` or shows one that fails.

# %%
from marking import mark


def gradients(a: float, b: float) -> tuple[float, float]:
    """Return (∂y/∂a, ∂y/∂b)."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(gradients)
