# %% [markdown]
# # Exercise 8: gradient descent with momentum
#
# Do this after lesson 6, and before you read `micrograd_nn/training/optimizers.py`.
#
# Gradient descent updates a weight w by subtracting the learning rate `lr` times the gradient. With
# momentum, the weight behaves more like a ball that rolls downhill and keeps some of its speed. To
# remember that speed, we give the weight a *velocity* v. One update then has two steps:
#
# 1. The new velocity is `momentum` times the old velocity, plus the gradient.
# 2. The new weight is the old weight minus `lr` times the new velocity.
#
# Notice that the velocity is a weighted sum of gradients, and that `lr` appears only in the second
# step. Write the function `update`, using ordinary floats.

# %%
from marking import mark


def update(w: float, grad: float, v: float, lr: float, momentum: float) -> tuple[float, float]:
    """Return two numbers, as the tuple (the new weight, the new velocity)."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(update)
