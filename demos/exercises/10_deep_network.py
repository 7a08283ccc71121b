# %% [markdown]
# # Exercise 10: vanishing gradients in a deep network
#
# Do this after lesson 9.
#
# The network below should learn the curve y = sin 2x from 13 points. However, it only learns to
# output the mean of the targets, which is 0, and its mean squared error stays at 0.48.
#
# Change the function `build` so that the network learns. Keep the eight hidden layers of four
# neurons each. You can change the activation function and the initialization. The function
# `init(rng, nin)` returns one random initial weight for a neuron that has `nin` inputs. Its
# argument `rng` is a random number generator that is set up from the seed, and it has the same
# methods as the `random` module.
#
# The marker builds your network with 15 different seeds, and trains each one in the same way as
# `train` below. In at least 12 of these runs, the loss must fall below 0.1.
#
# Watch out for dead ReLUs. If the weighted sum of a ReLU neuron is negative for every example, its
# output and its slope are always 0, so the neuron never learns. To see the loss at every 15th step
# of one training run, put this line before the call to `mark`:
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
    """Take 150 steps of gradient descent, and return the losses. The marker uses its own copy."""
    return fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), 0.02), epochs=150)


def build(seed: int) -> MLP:
    """Return an untrained network with one input and one output."""
    return MLP(1, [4] * 8 + [1], "sigmoid", init=lambda rng, nin: rng.uniform(-0.1, 0.1), seed=seed)


# %%
mark(build)
