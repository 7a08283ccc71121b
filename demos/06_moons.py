# %% [markdown]
# # Lesson 6: the training loop and optimizers
#
# **How does a neural network learn its weights from examples?**
#
# It uses the training loop from lesson 1, which works for any model. In this lesson we write out
# the loop in full, and then improve it. Each step of the loop has three parts:
#
# - The forward pass computes the loss.
# - The backward pass computes the gradients.
# - The update changes every parameter a little, in the direction that reduces the loss.
#
# ## A very common mistake
#
# We begin with a single affine neuron, w·x − b, which should learn the line 2x + 1. The loop below
# looks complete, but the loss does not settle at 0, because one line of code is missing. Try to
# find out which line it is before you read on.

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
line, buggy_losses = Neuron(1, "identity", seed=seed), []
for _ in range(80):
    loss = mse([line([x]) for x in xs], targets)
    loss.backward()
    for p in line.parameters():
        p.data -= 0.05 * p.grad
    buggy_losses.append(loss.data)
print(f"The largest loss in the last 20 of 80 steps is still {max(buggy_losses[-20:]):.2f}.")

# %% [markdown]
# The loop never resets the gradients. `backward()` adds the new gradient to each parameter's
# `.grad`, so `.grad` holds the sum of the gradients from all the steps so far. At the bottom of the
# valley the new gradient is 0, but this sum is not. The weights therefore keep moving, and climb up
# the other side of the valley. To fix the mistake, call `zero_grad()` before each `backward()`. It
# sets the `.grad` of every parameter to 0.

# %%
line, fixed_losses = Neuron(1, "identity", seed=seed), []
for _ in range(80):
    loss = mse([line([x]) for x in xs], targets)
    line.zero_grad()  # the missing line
    loss.backward()
    for p in line.parameters():
        p.data -= 0.05 * p.grad
    fixed_losses.append(loss.data)
print(
    f"With zero_grad, the largest loss in the last 20 steps is only {max(fixed_losses[-20:]):.1g}."
)

figure, ax = plt.subplots(figsize=(8, 4.5))
plot_learning_curves({"with zero_grad": fixed_losses, "without zero_grad": buggy_losses}, ax)
ax.set(xlabel="step", ylim=(0, 1.3 * max(buggy_losses)))  # leave room for the legend
ax.legend(loc="upper center", ncols=2)
show(figure, "06_zero_grad.png")

# %% [markdown]
# A plot like this one, which shows the loss during training, is called a *learning curve*.
#
# ## The two moons dataset and the hinge loss
#
# Now we try a harder task. A collection of examples is called a *dataset*, and the examples that we
# train on are the *training set*. Our training set has 100 points, which lie on two interlocking
# half circles, or "moons". Each moon is one class, and the two classes are not linearly separable.
#
# The network outputs one number for each point, called its *score*. The score should be positive
# for one class and negative for the other. We write the label as a sign t, which is +1 or −1. The
# product t · score is then positive exactly when the score has the correct sign, and it is called
# the *margin*. The *hinge loss* is 0 if this product is at least 1, and grows as the product falls
# below 1:
#
#     loss = max(0, 1 − t · score)
#
# We average this loss over all the points. We also reduce the learning rate gradually toward 0.
# Large steps at the start make quick progress, and small steps at the end let the parameters
# settle. A plan for changing the learning rate is called a *learning rate schedule*, and reducing
# it is called *learning rate decay*.

# %%
# The points come from scikit-learn, a machine learning library that also provides datasets.
X, labels = make_moons(100, noise=0.1, random_state=2 * seed)  # each label is 0 or 1
signs = 2 * labels - 1  # array arithmetic: each 0 becomes −1, and each 1 stays 1
model = MLP(2, [8, 8, 1], "relu", seed=seed)
STEPS = 250
SNAPSHOT_STEPS = [0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 33, 42, 54, 70, 90, 120, 170]

losses, snapshots = [], []
for step in range(STEPS):
    if step in SNAPSHOT_STEPS:
        snapshots.append(copy.deepcopy(model))  # one frame of the animation below

    # Forward pass
    terms = [relu(1 - t * model(x)) for x, t in zip(X, signs)]
    loss = sum(terms, start=Value(0)) / len(X)

    # Backward pass
    model.zero_grad()
    loss.backward()

    # Update
    lr = 0.7 * (1 - step / STEPS)
    for p in model.parameters():
        p.data -= lr * p.grad
    losses.append(loss.data)
print(f"\nIn {STEPS} steps on the moons, the loss fell from {losses[0]:.3f} to {losses[-1]:.3f}.")

# %% [markdown]
# ## Accuracy on new points
#
# Did the network learn the shape of the moons, or only these 100 points? To find out, we test it on
# new points that it was not trained on. The fraction of the points that it classifies correctly is
# its *accuracy*.

# %%
X_fresh, labels_fresh = make_moons(1000, noise=0.1, random_state=2 * seed + 1)
predictions = [score > 0 for score in model.predict(X_fresh)]
accuracy = (labels_fresh == predictions).mean()  # True counts as 1, and False as 0
print(f"Accuracy on 1,000 new points: {accuracy:.3f}")

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5))
plot_learning_curves({"hinge loss": losses}, left).set(title="Learning curve", xlabel="step")
plot_decision_boundary(model, X_fresh[:200], labels_fresh[:200], right, threshold=0)
right.set_title("Decision boundary and new points")
right.legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(figure, "06_moons.png")

# %% [markdown]
# The decision boundary consists of straight pieces, because ReLU is piecewise linear.
#
# The animation below shows how the boundary developed. The network changes fastest at the start, so
# the first frames are only one step apart, and the later frames are many steps apart. Within a few
# steps, the network finds a rough boundary that classifies most of the points correctly. It then
# needs many more steps to bend the boundary around the tips of the moons.
#
# Each small square shows where in the plane one hidden neuron has a positive output. A neuron in
# the first layer is active on one side of a straight line. The neurons in the second layer combine
# these regions into more complex shapes.

# %%
show(animate_training([*snapshots, model], X, labels), "06_training.gif")

# %% [markdown]
# ## Mini-batches and stochastic gradient descent
#
# Each step above used all 100 points. With a million examples, a single step like that would take a
# long time. However, a few randomly chosen examples already give a rough estimate of the gradient.
# So we shuffle the training set, split it into small groups called *mini-batches* (or simply
# batches), and take one step for each mini-batch. The number of examples in a mini-batch is the
# *batch size*. This way of training is called *stochastic gradient descent* (SGD). "Stochastic"
# means random.
#
# Are many rough steps better than a few exact steps? We compare mini-batches of 10 points with a
# single batch of all 100 points, which is called *full-batch* gradient descent. Both get 20 epochs,
# so both use every point 20 times. We also try several learning rates, because the exact steps
# might do just as well if they were larger. The library's function `hinge` computes the hinge loss
# that we wrote out above.


# %%
def loss_after_training(batch_size: int, first_lr: float, epochs: int = 20) -> float:
    model = MLP(2, [8, 8, 1], "relu", seed=seed)  # the same initial weights every time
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
print("\nLoss after 20 epochs, with learning rate" + "".join(f"{lr:>8}" for lr in rates))
for size in (100, 10):
    cells = "".join(f"{loss_after_training(size, lr):8.3f}" for lr in rates)
    print(f"  batch size {size:3}, which makes {20 * len(X) // size:3} steps:{cells}")

# %% [markdown]
# Compare the lowest loss in each row: the mini-batches do better. A few large steps cannot replace
# many small steps, because the gradient only shows the downhill direction close to the current
# parameters. With either batch size, a learning rate that is too large gives a worse result.
#
# ## Momentum and Adam
#
# Gradient descent has one more problem, which we can show with only two weights, u and v. Imagine
# that u multiplies an input of 1 and v multiplies an input of 10, and that the loss is (u² +
# (10v)²) / 2. The minimum of this loss is at (0, 0), in a narrow valley that runs along the line v
# = 0. The valley has steep sides but an almost flat floor. A learning rate that is large enough for
# u makes v diverge, and a learning rate that is small enough for v makes u move very slowly. Such a
# loss is called *ill-conditioned*.
#
# A rule that uses the gradients to update the parameters is called an *optimizer*. The library's
# optimizer `SGD` performs the update that you already know: `optimizer.step()` runs
# `p.data -= lr * p.grad` for each parameter. There are two well-known improvements on this rule:
#
# - With *momentum*, each step also includes a fraction of the previous step, here 0.9. The
#   parameters then behave like a rolling ball. Across the valley, the gradient keeps changing its
#   sign, so its effects cancel. Along the valley, the gradient keeps the same sign, so its effects
#   add up.
# - *Adam* also uses momentum. In addition, it divides each parameter's step by the typical size of
#   that parameter's recent gradients. The size of the step therefore no longer depends on whether
#   these gradients are large or small.
#
# Each optimizer takes 100 steps from the point (−1, 1). To make the comparison fair, we try 25
# learning rates for each optimizer and keep the best result. Then we repeat the experiment with
# 100v instead of 10v, which makes the valley ten times narrower.

# %%
OPTIMIZERS: dict[str, Callable[[list[Value], float], SGD | Adam]] = {
    "plain": lambda parameters, lr: SGD(parameters, lr),
    "momentum": lambda parameters, lr: SGD(parameters, lr, momentum=0.9),
    "Adam": lambda parameters, lr: Adam(parameters, lr),
}


def descend(name: str, lr: float, stretch: float) -> list[tuple[float, float]]:
    """Run the optimizer, and return the list of the points (u, v) that it visits."""
    u, v = Value(-1), Value(1)
    optimizer, path = OPTIMIZERS[name]([u, v], lr), [(u.data, v.data)]
    while len(path) <= 100 and abs(v.data) < 1000:  # stop early if v diverges
        loss = (u**2 + (stretch * v) ** 2) / 2
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        path.append((u.data, v.data))
    return path


def distance_left(path: list[tuple[float, float]]) -> float:
    """The largest distance from the minimum (0, 0) during the last ten steps.

    We look at ten steps so that a path does not score well just by passing through the minimum.
    """
    return max(math.hypot(u, v) for u, v in path[-10:])


print("\nRemaining distance to the minimum" + "".join(f"{name:>10}" for name in OPTIMIZERS))
figure, axes = plt.subplots(2, 3, figsize=(15, 8), sharex=True, sharey=True)
for stretch, row in zip([10, 100], axes):
    cells = ""
    for name, ax in zip(OPTIMIZERS, row):
        paths = [descend(name, 1.9 * 10 ** (-k / 5), stretch) for k in range(25)]
        best = min(paths, key=distance_left)
        cells += f"{distance_left(best):10.3f}"

        ax.plot(*np.transpose(best), ".-", color="#0072B2", linewidth=0.7, label="100 steps")
        ax.plot(*best[-1], "o", color="#D55E00", markersize=11, label="last step")
        ax.plot(0, 0, "k+", markersize=22, label="minimum")
        ax.set(title=f"{name}, v multiplied by {stretch}", xlabel="u", ylabel="v")
    print(f"  with v multiplied by {stretch:3}:      {cells}")
axes[1, 0].legend()
show(figure, "06_optimizers.png")

# %% [markdown]
# In the first valley (the top row of plots), the path with momentum still swings from side to side,
# but it gains speed along the valley. It reaches the minimum while plain gradient descent is still
# on its way. The second valley is too narrow for both of these optimizers.
#
# Adam takes the same path in both valleys. This is why Adam is usually the first optimizer to try:
# in a neural network, some parameters almost always affect the loss much more strongly than others.
# However, our valleys are the best case for Adam, because they run exactly along the axis of one
# weight. Item 4 below shows what happens otherwise.
#
# ## Try it
#
# 1. In the training loop for the moons, write `p -= lr * p.grad`, without `.data`, and read the
#    error message. If the library allowed this line, why would the model not learn?
# 2. Change the network for the moons in three ways, one at a time: use "tanh", use the layers
#    `[2, 1]`, and use the single layer `[1]`. Each time, guess the shape of the decision boundary
#    before you look at the plot.
# 3. Try a batch size of 1. Which learning rate works better than it did with a batch size of 10?
#    Which learning rate no longer works?
# 4. Turn the valley so that it no longer runs along an axis: in the loss in `descend`, replace `v`
#    with `(v + u / 2)`. Now both weights have a strong effect on the loss. Does Adam still reach
#    the minimum of the narrower valley?
#
# The answers are in `demos/answers/06.md`.
#
# ## Next
#
# Do `demos/exercises/07_training_step.py` and `demos/exercises/08_momentum.py`.
#
# Then do `demos/exercises/13_your_own_engine.py`, in which you write an autograd engine of your
# own. Keep your solution, because you will use your engine in lesson 7.
#
# After that, continue with lesson 7, `demos/07_diagnosis.py`.
#
# Further reading: `micrograd_nn/training/optimizers.py` and `tests/test_07_descent.py`.
