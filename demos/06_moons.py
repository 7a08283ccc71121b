# %% [markdown]
# # Lesson 6: training, with every step written out
#
# **How does a network find its weights by itself?**
#
# By the loop of lesson 1, now on a whole *model*, which is our word for any function with
# parameters. Each step has three parts: compute the loss (forward), find the gradients (backward),
# and move every parameter a little downhill (update).
#
# ## First, the mistake that everybody makes
#
# We begin with a single affine neuron, w·x − b, which should learn the line 2x + 1. This loop
# looks complete, but it lacks a line that lesson 1 had. Can you see which?

# %%
import copy
import math
import random
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from common import show, start
from sklearn.datasets import make_moons

from micrograd_nn import MLP, SGD, Adam, Neuron, Value, hinge, mse, relu
from micrograd_nn.viz import animate_training, plot_decision_boundary, plot_learning_curves

seed = start(__name__).seed
random.seed(seed)

xs, targets = [-1, 0, 1], [-1, 1, 3]
line, forgetful = Neuron(1, "identity", seed=seed), []
for _ in range(80):
    loss = mse([line([x]) for x in xs], targets)
    loss.backward()
    for p in line.parameters():
        p.data -= 0.05 * p.grad
    forgetful.append(loss.data)
print(f"Without zero_grad, the loss still reaches {max(forgetful[-20:]):.2f} in the last 20 steps.")

# %% [markdown]
# `backward()` *adds* to each parameter's `.grad`. So by now a `.grad` is the sum of all the
# gradients so far. At the bottom of the valley the new gradient is 0, but the sum is not, and it
# carries the weights on up the other side. The cure is `zero_grad()`, before each `backward()`.

# %%
line, mended = Neuron(1, "identity", seed=seed), []
for _ in range(80):
    loss = mse([line([x]) for x in xs], targets)
    line.zero_grad()  # the missing line
    loss.backward()
    for p in line.parameters():
        p.data -= 0.05 * p.grad
    mended.append(loss.data)
print(f"With zero_grad, it reaches only {max(mended[-20:]):.1g}.")

figure, ax = plt.subplots(figsize=(8, 4.5))
plot_learning_curves({"with zero_grad": mended, "without": forgetful}, ax)
ax.set(xlabel="step", ylim=(0, 1.3 * max(forgetful)))  # room for the legend
ax.legend(loc="upper center", ncols=2)
show(figure, "06_zero_grad.png")

# %% [markdown]
# A plot of the loss during training, like that one, is called a *learning curve*.
#
# ## Two moons
#
# Now a real task. There are 100 points in two interlocking half circles, and no straight line can
# part them. The network gives each point a *score*, which should be positive for one moon and
# negative for the other. We write the right answer as a sign t, +1 or −1, so t · score is positive
# when the network is right. The *hinge loss* asks for it to be right by at least 1:
#
#     loss = max(0, 1 − t · score)
#
# We average that over the points. We also let the learning rate shrink to 0: long strides at first,
# and then small ones to settle.

# %%
# The points come from scikit-learn, a library of ready-made methods and data for learning.
X, labels = make_moons(100, noise=0.1, random_state=2 * seed)  # a label is a class: 0 or 1
signs = 2 * labels - 1  # an array, so each 0 becomes −1
model = MLP(2, [8, 8, 1], "relu", seed=seed)
STEPS = 250

losses, snapshots = [], []
for step in range(STEPS):
    if step % 15 == 0:
        snapshots.append(copy.deepcopy(model))  # for the film below

    # Forward
    terms = [relu(1 - t * model(x)) for x, t in zip(X, signs)]
    loss = sum(terms, start=Value(0)) / len(X)

    # Backward
    model.zero_grad()
    loss.backward()

    # Update
    lr = 0.7 * (1 - step / STEPS)
    for p in model.parameters():
        p.data -= lr * p.grad
    losses.append(loss.data)
print(f"\nIn {STEPS} steps on the moons, the loss fell from {losses[0]:.3f} to {losses[-1]:.3f}.")

# %% [markdown]
# ## Did it learn the moons, or only these points?
#
# We test it on fresh points. The share that it gets right is its *accuracy*.

# %%
X_fresh, labels_fresh = make_moons(1000, noise=0.1, random_state=2 * seed + 1)
answers = [score > 0 for score in model.predict(X_fresh)]
accuracy = (labels_fresh == answers).mean()  # compared entry by entry
print(f"Accuracy on 1,000 fresh points: {accuracy:.3f}")

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5))
plot_learning_curves({"hinge loss": losses}, left).set(title="Training", xlabel="step")
plot_decision_boundary(model, X_fresh[:200], labels_fresh[:200], right, threshold=0)
right.set_title("Points that it has never seen")
right.legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(figure, "06_moons.png")

# %% [markdown]
# The boundary is made of straight pieces, because ReLU is. Here is the training as a film. Each
# small picture shows where one hidden neuron is active. Those of the first layer each see a
# straight edge, and those of the second combine the edges into shapes.

# %%
show(animate_training([*snapshots, model], X, labels), "06_training.gif")

# %% [markdown]
# ## Batches: more steps for the same work
#
# Each step above looked at all 100 points. With a million examples, that would be a long wait for
# one step. But a few examples, picked at random, already show roughly which way is downhill. So
# shuffle the examples, cut them into small *batches*, and take a step after each batch. This is
# *stochastic* (random) gradient descent.
#
# Are many rough steps better than a few exact ones? We allow both ways 20 epochs, so that each
# looks at every point 20 times. And we try several rates, in case the exact steps only need to be
# longer. `hinge` is the library's name for the loss that we wrote out above.


# %%
def loss_after_training(batch_size: int, first_lr: float, epochs: int = 20) -> float:
    model = MLP(2, [8, 8, 1], "relu", seed=seed)  # the same start every time
    rows = list(range(len(X)))
    for epoch in range(epochs):
        lr = first_lr * (1 - epoch / epochs)
        random.shuffle(rows)
        for first in range(0, len(rows), batch_size):
            batch = rows[first : first + batch_size]
            loss = hinge([model(x) for x in X[batch]], signs[batch])
            model.zero_grad()
            loss.backward()
            for p in model.parameters():
                p.data -= lr * p.grad
    return float(hinge(model.predict(X), signs))


rates = [0.1, 0.3, 1, 3]
print("\nThe loss after 20 epochs, at the rate" + "".join(f"{lr:>8}" for lr in rates))
for size in (100, 10):
    cells = "".join(f"{loss_after_training(size, lr):8.3f}" for lr in rates)
    print(f"  in batches of {size:3}, so in {20 * len(X) // size:3} steps:{cells}")

# %% [markdown]
# Compare the best of each row: the small batches win. Longer steps cannot make up for fewer, since
# a gradient only tells the way nearby. A rate that is too large spoils both.
#
# ## Momentum and Adam: better steps
#
# One trouble is left, and two weights are enough to show it. In the loss (u² + (10v)²) / 2, the
# weight v acts ten times as strongly as u, as it would if its input were ten times as large. The
# lowest point, (0, 0), lies in a narrow valley that runs along v = 0. A rate that suits u makes v
# diverge, and a rate that suits v makes u crawl.
#
# A rule that turns gradients into a step is called an *optimizer*. The library's `SGD` is the
# update that you know: `optimizer.step()` does `p.data -= lr * p.grad` for each parameter. There
# are two well-known improvements.
#
# - With *momentum*, each step keeps most of the step before, here 0.9 of it, like a rolling ball.
#   Pushes that change sides, across the valley, cancel. Pushes that agree, along it, add up.
# - *Adam* has momentum too, and also divides each parameter's step by the recent size of that
#   parameter's gradients. So it no longer matters whether those are large or small.
#
# Each gets 100 steps from (−1, 1), and the best of 25 rates, so that none loses by a badly chosen
# rate. Then we make the valley ten times narrower still.

# %%
OPTIMIZERS: dict[str, Callable[[list[Value], float], SGD | Adam]] = {
    "plain": lambda parameters, lr: SGD(parameters, lr),
    "momentum": lambda parameters, lr: SGD(parameters, lr, momentum=0.9),
    "Adam": lambda parameters, lr: Adam(parameters, lr),
}


def descend(name: str, lr: float, stretch: float) -> list[tuple[float, float]]:
    """The points (u, v) that this optimizer visits."""
    u, v = Value(-1), Value(1)
    optimizer, path = OPTIMIZERS[name]([u, v], lr), [(u.data, v.data)]
    while len(path) <= 100 and abs(v.data) < 1000:  # give up if it diverges
        loss = (u**2 + (stretch * v) ** 2) / 2
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        path.append((u.data, v.data))
    return path


def distance_left(path: list[tuple[float, float]]) -> float:
    """From (0, 0), at worst in the last ten steps: merely flying past it does not count."""
    return max(math.hypot(u, v) for u, v in path[-10:])


print("\nThe distance left to the lowest point" + "".join(f"{name:>10}" for name in OPTIMIZERS))
figure, axes = plt.subplots(2, 3, figsize=(15, 8), sharex=True, sharey=True)
for stretch, row in zip([10, 100], axes):
    cells = ""
    for name, ax in zip(OPTIMIZERS, row):
        paths = [descend(name, 1.9 * 10 ** (-k / 5), stretch) for k in range(25)]
        best = min(paths, key=distance_left)
        cells += f"{distance_left(best):10.3f}"

        ax.plot(*np.transpose(best), ".-", color="#0072B2", linewidth=0.7, label="100 steps")
        ax.plot(*best[-1], "o", color="#D55E00", markersize=11, label="the last step")
        ax.plot(0, 0, "k+", markersize=22, label="the lowest point")
        ax.set(title=f"{name}, v {stretch} times as strong", xlabel="u", ylabel="v")
    print(f"  if v acts {stretch:3} times as strongly:    {cells}")
axes[1, 0].legend()
show(figure, "06_optimizers.png")

# %% [markdown]
# Momentum still swings from side to side, but it gathers speed along the first valley, and arrives
# while plain descent is on its way. The second is too narrow for both. Adam takes the very same
# path in the two, and that is why it is the usual first choice: the parameters of a network seldom
# act equally strongly. A valley that runs along one weight is its best case, as item 4 below shows.
#
# ## Try it
#
# 1. In the moons' loop, write `p -= lr * p.grad`, without `.data`, and read the error. Why would
#    that train nothing?
# 2. On the moons, use "tanh", or the layers `[2, 1]`, or just `[1]`. Guess the boundary's shape
#    before you look.
# 3. Try batches of 1. Which rate works better than in batches of 10, and which no longer works?
# 4. Lay the valley on a slant: in its loss, write `(v + u / 2)` for `v`. Now both weights act
#    strongly. Does Adam still get down the narrower one?
#
# The answers are in `demos/answers/06.md`.
#
# ## Next
#
# Do `demos/exercises/07_training_step.py` and `demos/exercises/08_momentum.py`.
#
# Go on to lesson 7, `demos/07_diagnosis.py`.
#
# Further reading: `micrograd_nn/training/optimizers.py` and `tests/test_07_descent.py`.
