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
baseline, curves = mse([targets.mean()] * len(xs), targets), {}
print(f"\nThe loss after training. Always answering the mean gives {baseline:.3f}.")
for name, build in RECIPES.items():
    model = build()
    optimizer = SGD(model.parameters(), lr=0.005)
    curves[name] = fit(model, xs, targets, loss=mse, optimizer=optimizer, epochs=200)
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
# ## Is ReLU the cure?
#
# Its slope is 1 whenever the neuron is on, and that is why deep networks use it. But when it is
# off, the slope is exactly 0. A neuron that is off for *every* example gets no gradient, so it
# stays off: it is *dead*. A wide layer can lose a third of its neurons and still work. In a narrow
# one all may die, and then nothing passes.

# %%
print("\nOf 40 ReLU networks with ten hidden layers:")
for width in (2, 12):
    blocked = dead = 0
    for _ in range(40):
        model = MLP(1, [width] * 10 + [1], "relu")
        mse([model([x]) for x in xs[::3]], targets[::3]).backward()
        blocked += not any(p.grad for p in model.layers[0].parameters())
        rows = xs[::3]
        for layer in model.layers[:-1]:
            rows = np.array(layer.predict(rows))  # one row per example, one column per neuron
            dead += sum(not column.any() for column in rows.T)  # .T gives the columns
    share = dead / (40 * 10 * width)
    print(
        f"  at width {width:2}, {blocked:2} give layer 1 no gradient; {share:.0%} of neurons dead"
    )

# %% [markdown]
# ## Try it
#
# 1. Give the sigmoid network only two hidden layers. Does it get below the baseline now?
# 2. Add a recipe with "relu" and weights between −3 and 3. The factor is now far above 1, so the
#    gradients *explode*. How large do they get, and what becomes of the training?
# 3. Train the sigmoid network with `Adam`, for 600 epochs. It divides each gradient by its size.
#    Does that help?
