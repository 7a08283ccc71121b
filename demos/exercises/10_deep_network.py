# %% [markdown]
# # Exercise 10: cure a deep network that will not train
#
# Do this after lesson 9.
#
# This network should learn the curve y = sin 2x from the 13 points below, but learns only their
# mean, 0. Its loss, the mean of (output − y)², stays at 0.48. Keep its eight hidden layers of four
# neurons, and change how it is built: the activation, and `init`, which draws one starting weight
# for a neuron with `nin` inputs. Its `rng` works like the module `random`, and follows the seed.
#
# The marker trains it as `train` does, from 15 seeds, and 12 of them must get the loss below 0.1.
# Beware of dead neurons: a ReLU whose sum is negative for every example always gives 0, has slope
# 0, and never learns. To watch one training, put this before `mark`:
#
# ```python
# print(train(build(0))[::15])
# ```

# %%
import math

from marking import mark

from micrograd_nn import MLP, SGD, fit, mse

X = [[i / 4] for i in range(-6, 7)]
y = [math.sin(2 * x) for (x,) in X]


def train(model: MLP) -> list[float]:
    """The loss at each of 150 steps of gradient descent. The marker has its own copy of this."""
    return fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), 0.02), epochs=150)


def build(seed: int) -> MLP:
    """An untrained network with one input and one output."""
    return MLP(1, [4] * 8 + [1], "sigmoid", init=lambda rng, nin: rng.uniform(-0.1, 0.1), seed=seed)


# %%
mark(build)
