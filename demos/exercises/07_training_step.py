# %% [markdown]
# # Exercise 7: one step of gradient descent
#
# Do this after lesson 6, and before you read `micrograd_nn/training/optimizers.py`.
#
# `X` is a list of examples, and `y` holds the right output for each. `model(x)` is the model's
# output for one example. Given a list of outputs, `mse(outputs, y)` is the *mean squared error*:
# the mean of (output − right)².
#
# Find that error's gradient for each Value in `model.parameters()`. Then move each one against its
# gradient, by `lr` (the learning rate) times as much. Use `.backward()`, but none of the library's
# optimizers, and not `predict`, whose plain floats have no graph. Your function will be called
# several times in a row on the same model.

# %%
from typing import Any

from marking import mark

from micrograd_nn import MLP, mse  # noqa: F401


def step(model: MLP, X: Any, y: Any, lr: float) -> None:
    """Change the model's parameters in place."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(step)
