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

import matplotlib.pyplot as plt
from common import show, start
from sklearn.datasets import make_moons

from micrograd_nn import MLP, Neuron, Value, mse, relu
from micrograd_nn.viz import animate_training, plot_decision_boundary, plot_learning_curves

seed = start(__name__).seed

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
#     loss = max(0, 1 − t · score), averaged over the points
#
# We also let the learning rate shrink to 0: long strides at first, and then small ones to settle.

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
# ## Try it
#
# 1. Write `p -= lr * p.grad`, without `.data`, and read the error. Why would that train nothing?
# 2. Use "tanh", or the layers [2, 1], or just [1]. Guess the boundary's shape before you look.
# 3. Make the learning rate 100 times smaller, and then 10 times larger.
