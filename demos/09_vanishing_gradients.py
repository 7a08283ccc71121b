# %% [markdown]
# # Lesson 9: vanishing gradients and initialization
#
# **Why is a neural network with many layers hard to train?**
#
# A network with many layers is called *deep*, and machine learning with such networks is called
# *deep learning*.
#
# The chain rule multiplies the slopes along a path. So each time the backward pass goes through a
# layer, the gradient is multiplied by two things: the slope of the activation function, and the
# weights. Suppose that together they multiply the gradient by about ¼. After ten layers, the
# gradient has been multiplied by (¼)¹⁰, which is about one millionth. The first layers then hardly
# learn. This problem is called *vanishing gradients*.
#
# The rule that chooses the random starting weights is called the *initialization*, or `init` in the
# code. The library's default is *He initialization*, named after Kaiming He. It gives smaller
# weights to a neuron with more inputs, so that the weighted sums have a similar size in every
# layer. *Xavier initialization*, also called Glorot initialization, is another common rule with the
# same purpose.
#
# We compare three networks, each with ten hidden layers of six neurons. Their task is to learn a
# sine curve from 12 points.
#
# - The first uses the default initialization and tanh, whose slope is 1 at z = 0.
# - The second has small slopes. It uses the sigmoid, whose slope is at most ¼.
# - The third has small weights. It uses tanh, but its weights start between −0.2 and 0.2.

# %%
import random
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from common import show, start

from micrograd_nn import MLP, SGD, fit, mse
from micrograd_nn.viz import plot_gradient_sizes, plot_learning_curves

random.seed(start(__name__).seed)

LAYERS = [6] * 10 + [1]
BUILDERS: dict[str, Callable[[], MLP]] = {
    "tanh": lambda: MLP(1, LAYERS, "tanh"),
    "sigmoid": lambda: MLP(1, LAYERS, "sigmoid"),
    "tanh, small weights": lambda: MLP(1, LAYERS, init=lambda rng, nin: rng.uniform(-0.2, 0.2)),
}
xs = np.linspace(-1.5, 1.5, 12)
targets = 0.5 + np.sin(2 * xs)  # the task: learn this curve

# %% [markdown]
# ## How much gradient reaches each layer?
#
# One backward pass is enough to find out. The result for a single network depends on its random
# weights, so we build 15 networks of each kind. We report the *median*, which is the middle value
# when the 15 results are sorted. In the plot, each line shows the median, and the shaded band
# around it contains the middle half of the results.

# %%
starts = {name: [build() for _ in range(15)] for name, build in BUILDERS.items()}
print("The largest gradient in the first layer (median of 15 networks):")
for name, models in starts.items():
    for model in models:
        mse([model([x]) for x in xs], targets).backward()
    largest = [max(abs(p.grad) for p in model.layers[0].parameters()) for model in models]
    print(f"  {name:<21}{np.median(largest):.1e}")

figure, ax = plt.subplots(figsize=(8, 5))
plot_gradient_sizes(starts, ax).set_title(
    "Gradient size by layer (the backward pass goes right to left)"
)
show(figure, "09_vanishing_gradients.png")

# %% [markdown]
# The vertical axis is logarithmic: equal steps along it multiply the value by the same factor. So a
# straight line means that every layer multiplies the gradient by the same factor. With tanh, the
# gradient keeps roughly its size all the way to the first layer. With the sigmoid, it shrinks in
# every layer.
#
# With small weights, the gradient is tiny in *every* layer. To see why, remember that the gradient
# of a weight is a product of two numbers: the weight's input, and the gradient that comes back from
# the later layers. Small weights shrink the gradients during the backward pass, and they also
# shrink the inputs during the forward pass. So the early layers receive tiny gradients, and the
# late layers receive tiny inputs. In both cases the product is tiny.
#
# ## The effect on training
#
# We train one network of each kind with plain gradient descent. The baseline is a model that
# ignores x and always predicts the mean of the targets.


# %%
def train(model: MLP, lr: float, epochs: int = 200) -> list[float]:
    return fit(model, xs, targets, loss=mse, optimizer=SGD(model.parameters(), lr), epochs=epochs)


baseline, curves = mse([targets.mean()] * len(xs), targets), {}
print(f"\nThe loss after training. The baseline, which predicts the mean, gives {baseline:.3f}.")
for name, build in BUILDERS.items():
    curves[name] = train(build(), lr=0.005)
    print(f"  {name:<21}{curves[name][-1]:.3f}")

figure, ax = plt.subplots(figsize=(8, 5))
plot_learning_curves(curves, ax)
ax.axhline(baseline, color="grey", linewidth=8, alpha=0.25, label="baseline: predict the mean")
ax.set(title="With vanishing gradients, a network learns only the mean", ylim=(0, 2.5 * baseline))
ax.legend()
show(figure, "09_training.png")

# %% [markdown]
# In the two networks with vanishing gradients, the loss stops falling when it reaches the baseline.
# The bias of the last layer still learns the mean of the targets, but the network never learns to
# use x.
#
# There are two other possible explanations. Perhaps the learning rate was too small for these
# networks, or perhaps a sigmoid network cannot learn this curve at any depth. To check both, we
# train again with a learning rate that is 60 times as large. We also add a *shallow* sigmoid
# network, which has only two hidden layers.

# %%
print("\nThe loss with 60 times the learning rate:")
for name in ["sigmoid", "tanh, small weights"]:
    print(f"  {name:<21}{train(BUILDERS[name](), lr=0.3)[-1]:.3f}")
print(f"  {'sigmoid, two layers':<21}{train(MLP(1, [6, 6, 1], 'sigmoid'), lr=0.3)[-1]:.3f}")

# %% [markdown]
# The shallow network learns and the deep networks still do not, so the depth causes the problem. We
# cannot raise the learning rate much further, because the bias of the last layer has a gradient of
# normal size, and it would diverge.
#
# ## ReLU and dead neurons
#
# The slope of ReLU is 1 whenever its input z is positive, so it does not shrink the gradient. That
# is why deep networks often use ReLU. But when z is negative, the neuron is inactive: its output
# and its slope are both exactly 0. A neuron that is inactive for *every* example gets no gradient
# for its weights, and passes no gradient back to earlier layers. Such a neuron is called a *dead
# ReLU*, or a dead neuron. If all the neurons of a layer are dead, we call it a dead layer.
#
# We count the dead neurons in narrow networks and in wide networks. The *width* is the number of
# neurons in each hidden layer.


# %%
def dead_neurons(model: MLP) -> list[float]:
    """For each hidden layer, the fraction of its neurons that output 0 for every example."""
    fractions, rows = [], xs
    for layer in model.layers[:-1]:
        rows = np.array(layer.predict(rows))  # one row per example, one column per neuron
        fractions.append((rows.max(axis=0) == 0).mean())
    return fractions


networks = {}
for width, count in [(2, 300), (12, 30)]:  # narrow networks are quick to build, so use more
    networks[width] = [MLP(1, [width] * 10 + [1], "relu") for _ in range(count)]
    dead = np.array([dead_neurons(model) for model in networks[width]])
    blocked = (dead.max(axis=1) == 1).mean()
    print(f"\nIn {count} ReLU networks with ten hidden layers of width {width}:")
    print(f"  {dead.mean():.0%} of neurons are dead; {blocked:.0%} of networks have a dead layer.")

# %% [markdown]
# About nine in ten of the narrow networks have a dead layer before training even begins. In the
# wide networks, about a third of the neurons are dead, but they are spread over all the layers.
# Does either problem prevent learning? To find out, we train three narrow networks that have a dead
# layer, and three wide networks.

# %%
cut_off = [model for model in networks[2] if max(dead_neurons(model)) == 1]
print("\nThe median loss after training:")
for name, models in [("narrow, with a dead layer", cut_off), ("wide", networks[12])]:
    losses = [train(model, lr=0.01, epochs=100)[-1] for model in models[:3]]
    print(f"  {name:<27}{np.median(losses):.3f}")

# %% [markdown]
# A dead layer blocks both the inputs in the forward pass and the gradients in the backward pass, so
# the narrow networks can never beat the baseline. The wide networks learn, because every layer
# still has active neurons that the inputs and gradients can pass through.
#
# ## Try it
#
# 1. Train a sigmoid network with three hidden layers of six neurons, and another with eight such
#    layers. Use a learning rate of 0.3. Which network gets a lower loss than the baseline?
# 2. Add a network to `BUILDERS` that uses "relu" and starts with weights between −3 and 3. Each
#    layer now multiplies the gradient by much more than 1. This problem is called *exploding
#    gradients*. How large do the gradients get, and what happens during training?
# 3. Train the deep sigmoid network with `Adam`, for 600 epochs with a learning rate of 0.02. What
#    did you learn about Adam in lesson 6 that suggests it might help? Does it help?
#
# The answers are in `demos/answers/09.md`.
#
# ## Next
#
# Do `demos/exercises/10_deep_network.py`.
#
# Read all of `tests/test_09_depth.py`, which has only two tests. The first shows a gradient
# vanishing through ten sigmoids, and the second counts the networks that have a dead ReLU layer.
# For each test, check that you can work out the expected number by hand.
#
# Go on to lesson 10, `demos/10_recurrence.py`.
