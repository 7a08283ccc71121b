# %% [markdown]
# # Exercise 8: momentum
#
# Do this after lesson 6, and before you read `micrograd_nn/training/optimizers.py`.
#
# Gradient descent moves a weight w against its gradient, by `lr` (the learning rate) times as much.
# A ball that rolls downhill also keeps some of its speed, so give the weight a *velocity* v.
#
# The new velocity is `momentum` times the old one, plus the gradient. The weight then moves against
# the new velocity, by `lr` times as much. So v is a sum of gradients, with no `lr` in it. Write
# this with plain floats.

# %%
from marking import mark


def update(w: float, grad: float, v: float, lr: float, momentum: float) -> tuple[float, float]:
    """Return (the new weight, the new velocity)."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(update)
