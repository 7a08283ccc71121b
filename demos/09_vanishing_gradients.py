# %% [markdown]
# # Lesson 9: vanishing gradients
#
# **Why is a deep network, one with many layers, hard to train?**
#
# The chain rule multiplies along a path. On its way back through one layer, a gradient is
# multiplied by the activation's slope and by weights. If that factor is typically ¼, then after
# ten layers (¼)¹⁰ is left: one millionth. The first layers then hardly learn.
#
# We compare three networks with ten hidden layers of six neurons. The first has tanh, whose slope
# is 1 at 0, and the library's usual starting weights. Each of the others makes *one* of the two
# factors small. The sigmoid's slope is at most ¼. And `init`, the *initialization*, is the rule
# that draws each starting weight.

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
RECIPES: dict[str, Callable[[], MLP]] = {
    "tanh": lambda: MLP(1, LAYERS, "tanh"),
    "sigmoid": lambda: MLP(1, LAYERS, "sigmoid"),
    "tanh, small weights": lambda: MLP(1, LAYERS, init=lambda rng, nin: rng.uniform(-0.2, 0.2)),
}
xs = np.linspace(-1.5, 1.5, 12)
targets = 0.5 + np.sin(2 * xs)  # the task: learn this curve

# %% [markdown]
# ## How much gradient reaches each layer?
#
# One backward pass tells us. A single random start may be a fluke, so we take 15 of each kind, and
# report the middle one, the *median*. In the picture, a band holds the middle half of them.

# %%
starts = {name: [build() for _ in range(15)] for name, build in RECIPES.items()}
print("The largest gradient in the first layer:")
for name, models in starts.items():
    for model in models:
        mse([model([x]) for x in xs], targets).backward()
    largest = [max(abs(p.grad) for p in model.layers[0].parameters()) for model in models]
    print(f"  {name:<21}{np.median(largest):.1e}")

figure, ax = plt.subplots(figsize=(8, 5))
plot_gradient_sizes(starts, ax).set_title("The gradient travels from right to left")
show(figure, "09_vanishing_gradients.png")

# %% [markdown]
# Each step on that vertical axis is a *factor*, so a straight line means the same factor in every
# layer. With tanh the gradient arrives nearly whole. With the sigmoid it fades on its way back.
#
# With small weights it is tiny in *every* layer. A weight's gradient is its input times the
# gradient that arrives, and small weights also make the inputs fade on their way forward. So the
# early layers lack the one, and the late layers the other.
#
# ## Does it matter?
#
# We train one network of each kind, with plain gradient descent. The baseline is a model that
# ignores x and always answers the mean of the targets.


# %%
def train(model: MLP, lr: float, epochs: int = 200) -> list[float]:
    return fit(model, xs, targets, loss=mse, optimizer=SGD(model.parameters(), lr), epochs=epochs)


baseline, curves = mse([targets.mean()] * len(xs), targets), {}
print(f"\nThe loss after training. Always answering the mean gives {baseline:.3f}.")
for name, build in RECIPES.items():
    curves[name] = train(build(), lr=0.005)
    print(f"  {name:<21}{curves[name][-1]:.3f}")

figure, ax = plt.subplots(figsize=(8, 5))
plot_learning_curves(curves, ax)
ax.axhline(baseline, color="grey", linewidth=8, alpha=0.25, label="baseline: always the mean")
ax.set(title="Without a gradient, only the mean is learned", ylim=(0, 2.5 * baseline))
ax.legend()
show(figure, "09_training.png")

# %% [markdown]
# Where the gradient vanishes, training stalls at the baseline. The last layer's bias still learns
# the mean, but nothing learns to use x.
#
# But perhaps the rate was just too small for them, or sigmoids cannot learn this curve at any
# depth. So we try again with 60 times the rate, and add a shallow sigmoid network.

# %%
print("\nAt 60 times the rate:")
for name in ["sigmoid", "tanh, small weights"]:
    print(f"  {name:<21}{train(RECIPES[name](), lr=0.3)[-1]:.3f}")
print(f"  {'sigmoid, two layers':<21}{train(MLP(1, [6, 6, 1], 'sigmoid'), lr=0.3)[-1]:.3f}")

# %% [markdown]
# The shallow one learns, so it is the depth. And the rate cannot go much higher, because the last
# layer's bias, whose gradient is not small, would diverge.
#
# ## Is ReLU the cure?
#
# Its slope is 1 whenever the neuron is on, and that is why deep networks use it. But when it is
# off, the slope is exactly 0. A neuron that is off for *every* example gets no gradient, and passes
# none on: it is *dead*. We count such neurons in narrow and in wide networks.


# %%
def dead_neurons(model: MLP) -> list[float]:
    """For each hidden layer, the share of its neurons that are off for every example."""
    shares, rows = [], xs
    for layer in model.layers[:-1]:
        rows = np.array(layer.predict(rows))  # one row per example, one column per neuron
        shares.append((rows.max(axis=0) == 0).mean())
    return shares


networks = {}
for width, count in [(2, 300), (12, 30)]:  # narrow ones are quick to build, so we take more
    networks[width] = [MLP(1, [width] * 10 + [1], "relu") for _ in range(count)]
    dead = np.array([dead_neurons(model) for model in networks[width]])
    blocked = (dead.max(axis=1) == 1).mean()
    print(f"\nIn {count} ReLU networks with ten hidden layers of width {width}:")
    print(f"  {dead.mean():.0%} of neurons are dead; {blocked:.0%} of networks lose a whole layer.")

# %% [markdown]
# About nine in ten of the narrow networks start with a layer that is dead altogether. The wide ones
# start with about a third of their neurons dead, but those are spread out. Which of the two is
# fatal? We train three narrow networks that have lost a layer, and three wide ones.

# %%
cut_off = [model for model in networks[2] if max(dead_neurons(model)) == 1]
print("\nThe median loss after training:")
for name, models in [("narrow, with a dead layer", cut_off), ("wide", networks[12])]:
    losses = [train(model, lr=0.01, epochs=100)[-1] for model in models[:3]]
    print(f"  {name:<27}{np.median(losses):.3f}")

# %% [markdown]
# Nothing passes a dead layer, in either direction, so those networks can never beat the baseline.
# Scattered dead neurons leave other paths open.
#
# ## Try it
#
# 1. Train sigmoid networks with three hidden layers of six, and with eight, at the rate 0.3. Which
#    gets below the baseline?
# 2. Add a recipe with "relu" and weights between −3 and 3. The factor is now far above 1, so the
#    gradients *explode*. How large do they get, and what becomes of the training?
# 3. Train the deep sigmoid network with `Adam`, at the rate 0.02 for 600 epochs. Why might lesson 6
#    lead you to expect that this helps? Does it?
#
# The answers are in `demos/answers/09.md`.
#
# ## Next
#
# Do `demos/exercises/10_deep_network.py`.
#
# Read `tests/test_09_depth.py`.
#
# Go on to lesson 10, `demos/10_recurrence.py`.
