# %% [markdown]
# # Lesson 4: the perceptron and XOR
#
# **Why do we need more than one neuron?**
#
# A neuron that uses the Heaviside step function as its activation function is called a
# *perceptron*. It outputs 1 when its weighted sum is larger than its bias b, and 0 otherwise. When
# the output is 1, we say that the neuron *fires*.
#
# A perceptron sorts its inputs into two groups, or *classes*: class 0 and class 1. Deciding which
# class an example belongs to is called *classification*, and the correct class of an example is its
# *label*.
#
# If every input is 0 or 1, a perceptron works as a *logic gate*. An AND gate fires when both inputs
# are 1. An OR gate fires when at least one input is 1. A NAND ("not AND") gate fires unless both
# inputs are 1. We first build these three gates by choosing the weights ourselves.

# %%
import random

import matplotlib.pyplot as plt
from common import show, start

from micrograd_nn import MLP, Network, Neuron, mse
from micrograd_nn.viz import draw, plot_decision_boundary

random.seed(start(__name__).seed)

X = [[0, 0], [0, 1], [1, 0], [1, 1]]  # the four possible inputs, one example in each row


def gate(w: list[float], b: float) -> Neuron:
    return Neuron.from_weights(w, b, "heaviside")


def bits(outputs: list[float]) -> str:
    return " ".join(f"{y:g}" for y in outputs)


print("The outputs of each gate for the inputs (0, 0), (0, 1), (1, 0) and (1, 1):")
for name, w, b in [("AND", 1, 1.5), ("OR", 1, 0.5), ("NAND", -1, -1.5)]:
    print(f"  {name:<5} w = [{w:2}, {w:2}], b = {b:4}:  {bits(gate([w, w], b).predict(X))}")

# %% [markdown]
# ## Training a perceptron
#
# Can gradient descent find such weights? We start with a random perceptron, and use the labels of
# the AND gate as the targets. The loss is `mse`, the mean squared error over the four examples.
#
# (There are two ways to run a model. `learner(x)` returns a Value with its computational graph,
# which we need for the backward pass. `learner.predict(X)` returns plain floats.)

# %%
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]
learner = Neuron(2, "heaviside")  # two inputs, and random weights
mse([learner(x) for x in X], AND).backward()
print(f"\nGradients of a random perceptron:    {[p.grad for p in learner.parameters()]}")

smooth = Neuron.from_weights([w.data for w in learner.w], learner.b.data, "sigmoid")
mse([smooth(x) for x in X], AND).backward()
print(f"With the same weights and a sigmoid: {[round(p.grad, 3) for p in smooth.parameters()]}")

# %% [markdown]
# Gradient descent cannot train a perceptron. A small nudge to a weight does not change the output
# of the step function, so every gradient is 0. The problem is the activation function, because the
# same weights do get useful gradients when we use a sigmoid. This is why neural networks today use
# activation functions that have a useful slope. (The multilayer perceptron of lesson 1 keeps its
# name only for historical reasons. Its neurons use tanh, so gradient descent can train it.)
#
# However, a single perceptron can learn by an older method, the *perceptron learning rule*. We go
# through the examples one at a time:
#
# - If the neuron should have fired but did not, we increase the weights of the inputs that were 1,
#   and we decrease the bias.
# - If the neuron fired but should not have, we do the opposite.
# - If the output was correct, we change nothing.
#
# One pass through all the examples is called an *epoch*. We try the rule on AND, and also on XOR,
# which fires when exactly one input is 1.


# %%
def perceptron_rule(neuron: Neuron, targets: list[int]) -> str:
    for epoch in range(100):
        if neuron.predict(X) == list(targets):
            return f"correct after {epoch} epochs"
        for x, target in zip(X, targets):
            error = neuron(x).data - target  # 1, 0 or −1
            for w, xi in zip(neuron.w, x):
                w.data -= 0.25 * error * xi
            neuron.b.data += 0.25 * error
    return "still wrong after 100 epochs"


stuck = Neuron(2, "heaviside")
print(f"The perceptron learning rule on AND: {perceptron_rule(learner, AND)}.")
print(f"The perceptron learning rule on XOR: {perceptron_rule(stuck, XOR)}.")

# %% [markdown]
# ## XOR needs a second layer
#
# More epochs would not help, because no single perceptron can compute XOR. Here is the proof. To
# output 0 for the input (0, 0), the perceptron needs b ≥ 0. To fire for (1, 0) and for (0, 1), it
# needs w₁ > b and w₂ > b. But then w₁ + w₂ > b, so it also fires for (1, 1), where XOR must output
# 0.
#
# We can also see the problem by drawing each input as a point in the plane. The border between the
# region that a model assigns to class 0 and the region that it assigns to class 1 is called the
# *decision boundary*. The decision boundary of one neuron is the straight line w₁x₁ + w₂x₂ = b. If
# a single straight line can separate two classes, they are called *linearly separable*.
#
# The classes of AND are linearly separable, but the classes of XOR are not: we need two lines to
# separate them. In the network below, each of the two hidden neurons provides one line, and a third
# neuron combines their outputs.

# %%
# Each layer is a pair: a list of weights for each neuron, and the list of the biases.
hidden = ([[1, 1], [1, 1]], [0.5, 1.5])  # an OR gate and an AND gate
last = ([[1, -1]], [0.5])  # fires if the OR gate fires and the AND gate does not
xor = MLP.from_matrices([hidden, last], "heaviside", output_activation="heaviside")
print(f"XOR from two layers, built by hand as 'OR and not AND':  {bits(xor.predict(X))}")

figure, axes = plt.subplots(1, 3, figsize=(15, 5))
plot_decision_boundary(learner, X, AND, axes[0]).set_title("AND: learned by one neuron")
plot_decision_boundary(stuck, X, XOR, axes[1]).set_title("XOR: one neuron fails")
plot_decision_boundary(xor, X, XOR, axes[2]).set_title("XOR: two layers")
for ax in axes:
    ax.set(xlabel="x₁", ylabel="x₂")
    points = ax.get_legend_handles_labels()[0][1:]
    ax.legend(handles=points, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2)
show(figure, "04_boundaries.png")

# %% [markdown]
# ## Networks without layers
#
# Neurons do not have to be arranged in layers. In a `Network`, each neuron has a name, and a list
# with the names of its inputs.
#
# The network below is a *half adder*. It adds two binary digits p and q, and outputs the two binary
# digits of the result. The first digit, called "carry", is p AND q. The second digit, called "sum",
# is p XOR q. Two neurons are enough here, because the "sum" neuron receives p and q directly, as
# well as the output of the "carry" neuron.

# %%
adder = Network(
    inputs=["p", "q"],
    neurons={
        "carry": (gate([1, 1], 1.5), ["p", "q"]),
        "sum": (gate([1, 1, -2], 0.5), ["p", "q", "carry"]),
    },
    outputs=["carry", "sum"],
)
print("\nA half adder:")
for (p, q), digits in zip(X, adder.predict(X)):
    print(f"  {p} + {q} = {bits(digits)}")
show(draw(adder), "04_half_adder.png")

# %% [markdown]
# ## Try it
#
# 1. Build a gate with three inputs that fires when at least two of the inputs are 1.
# 2. A gate with two inputs is described by a list of four targets, such as `[0, 0, 0, 1]` for AND.
#    There are 16 such lists. Try the perceptron learning rule on each list, with a new neuron each
#    time. For which two lists does the rule fail?
#
# The answers are in `demos/answers/04.md`.
#
# ## Next
#
# Do `demos/exercises/05_xor_by_hand.py`.
#
# Then continue with lesson 5, `demos/05_realization.py`.
