# %% [markdown]
# # Exercise 5: XOR, with weights that you choose
#
# Do this after lesson 4.
#
# XOR of two inputs is 1 for (0, 1) and (1, 0), and 0 for (0, 0) and (1, 1). Each neuron here has
# two weights and a bias b. It *fires* (gives 1) if w₁x₁ + w₂x₂ is greater than b, and gives 0
# otherwise.
#
# Use two hidden neurons, which read the inputs: one fires only for (1, 0), the other only for
# (0, 1). An output neuron reads those two, and fires if either does. Give each layer as in lesson
# 2, with one row of weights for each neuron, and then a list of the biases:
#
# ```text
# [([[w, w], [w, w]], [b, b]),     the two hidden neurons
#  ([[w, w]], [b])]                the output neuron
# ```
#
# Such a list of layers is called `phi`, after the Greek letter Φ.

# %%
from typing import Any

from marking import mark


def phi() -> Any:
    """Return the two layers, with a number in place of each w and b."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(phi)
