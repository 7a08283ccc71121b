# %% [markdown]
# # Exercise 5: a network for XOR, with weights chosen by hand
#
# Do this after lesson 4.
#
# The XOR of two inputs is 1 for (0, 1) and (1, 0), and it is 0 for (0, 0) and (1, 1). Your task is
# to choose the weights and biases of a small neural network so that it computes XOR. Each neuron
# has two weights and a bias b. The neuron *fires* (outputs 1) if w₁x₁ + w₂x₂ is greater than b.
# Otherwise it outputs 0.
#
# The hidden layer has two neurons, which both receive the two inputs. One hidden neuron must fire
# only for (1, 0), and the other only for (0, 1). The output neuron receives the outputs of the
# hidden neurons, and must fire if either of them fires.
#
# Write each layer as a pair, as in lesson 4. The first item has one row of weights for each neuron,
# and the second item is the list of biases:
#
# ```text
# [([[w, w], [w, w]], [b, b]),     the two hidden neurons
#  ([[w, w]], [b])]                the output neuron
# ```
#
# We call such a list of layers `phi`, after the Greek letter Φ.

# %%
from typing import Any

from marking import mark


def phi() -> Any:
    """Return the two layers, with a number in place of each w and b."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(phi)
