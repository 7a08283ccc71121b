# %% [markdown]
# # Exercise 7: one step of gradient descent
#
# Do this after lesson 6, and before you read `micrograd_nn/training/optimizers.py`.
#
# `X` is a list of examples, and `y` holds the target for each example. `model(x)` computes the
# output of the model for one example x. For a list of such outputs, `mse(outputs, y)` computes the
# mean squared error, which is the mean of (output − target)². This is our loss.
#
# Write the function `step`, which takes one step of gradient descent. First find the gradient of
# the loss with respect to each Value in `model.parameters()`. Then update each parameter by
# subtracting the learning rate `lr` times its gradient. The marker calls your function several
# times in a row on the same model.
#
# Use `.backward()`, but do not use the library's optimizers. Do not use `model.predict` either,
# because it returns ordinary floats, which have no computational graph.

# %%
from typing import Any

from marking import mark

from micrograd_nn import MLP, mse  # noqa: F401


def step(model: MLP, X: Any, y: Any, lr: float) -> None:
    """Update the parameters of the model. You do not need to return anything."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(step)
