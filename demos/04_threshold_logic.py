# %% [markdown]
# # Lesson 4: what one neuron can and cannot do
#
# **Why do we need more than one neuron?**
#
# Take Heaviside as the activation. Then a neuron *fires* (gives 1) when its weighted sum passes b,
# and gives 0 otherwise. On inputs that are 0 or 1 it is a *logic gate*. AND fires when both inputs
# are 1, OR when at least one is, and NAND ("not AND") unless both are.

# %%
import random

import matplotlib.pyplot as plt
from common import show, start

from micrograd_nn import MLP, Network, Neuron, mse
from micrograd_nn.viz import draw, plot_decision_boundary

random.seed(start(__name__).seed)

X = [[0, 0], [0, 1], [1, 0], [1, 1]]  # a table of examples, one in each row


def gate(w: list[float], b: float) -> Neuron:
    return Neuron.from_weights(w, b, "heaviside")


def bits(outputs: list[float]) -> str:
    return " ".join(f"{y:g}" for y in outputs)


print("Gates, on the inputs 00 01 10 11:")
for name, w, b in [("AND", 1, 1.5), ("OR", 1, 0.5), ("NAND", -1, -1.5)]:
    print(f"  {name:<5} w = [{w:2}, {w:2}], b = {b:4}:  {bits(gate([w, w], b).predict(X))}")

# %% [markdown]
# ## Learning a gate
#
# Can gradient descent find those weights? As the loss we take `mse`, the *mean squared error*:
# lesson 0's squared miss, averaged over the examples. (`learner(x)` gives a Value, with its graph;
# `predict` gives plain floats.)

# %%
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]
learner = Neuron(2, "heaviside")  # two inputs, and random weights
mse([learner(x) for x in X], AND).backward()
print(f"\nA random gate's gradients toward AND: {[p.grad for p in learner.parameters()]}")

smooth = Neuron.from_weights([w.data for w in learner.w], learner.b.data, "sigmoid")
mse([smooth(x) for x in X], AND).backward()
print(f"With the same weights and a sigmoid: {[round(p.grad, 3) for p in smooth.parameters()]}")

# %% [markdown]
# It cannot. A small nudge does not change a step's output, so every gradient is 0. The weights are
# not to blame, since with a sigmoid they do get gradients. That is why smooth activations took
# over.
#
# But a single gate can learn by an older method, the *perceptron rule*: if it should have fired and
# did not, raise the weights of the inputs that were on, and lower the threshold. If it fired
# wrongly, do the opposite. One pass over all the examples is called an *epoch*.


# %%
def perceptron_rule(neuron: Neuron, targets: list[int]) -> str:
    for epoch in range(100):
        if neuron.predict(X) == list(targets):
            return f"right after {epoch} epochs"
        for x, target in zip(X, targets):
            miss = target - neuron(x).data  # 1, 0 or −1
            for w, xi in zip(neuron.w, x):
                w.data += 0.25 * miss * xi
            neuron.b.data -= 0.25 * miss
    return "still wrong after 100 epochs"


stuck = Neuron(2, "heaviside")
print(f"The perceptron rule on AND: {perceptron_rule(learner, AND)}.")
print(f"The perceptron rule on XOR: {perceptron_rule(stuck, XOR)}.")

# %% [markdown]
# ## XOR needs a second layer
#
# XOR ("exclusive or") fires when exactly one input is 1. More epochs would not help, for no single
# gate can do that. To stay off at 00 it needs b ≥ 0. To fire at 10 and at 01 it needs w₁ > b and
# w₂ > b. But then w₁ + w₂ > b, so it fires at 11 too.
#
# In a picture: the two possible answers are called *classes*, and the line between the inputs that
# get one and those that get the other is the *decision boundary*. One neuron's boundary is the
# straight line w₁x₁ + w₂x₂ = b. XOR needs two lines. Here two neurons draw them, and a third
# combines their answers.

# %%
hidden = ([[1, 1], [1, 1]], [0.5, 1.5])  # an OR gate and an AND gate
last = ([[1, -1]], [0.5])  # fires if the first does and the second does not
xor = MLP.from_matrices([hidden, last], "heaviside", output_activation="heaviside")
print(f"Two layers, written by hand as 'OR and not AND':  {bits(xor.predict(X))}")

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
# ## Neurons need not stand in layers
#
# In a `Network`, each neuron has a name, and a list of the names that it reads. This one is a
# *half adder*: it adds two binary digits p and q, and gives the two digits of their sum. The
# second digit is XOR again. Since p and q may skip ahead to it, two neurons are enough.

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
# 1. Build a gate with three inputs that fires when at least two of them are 1.
# 2. There are 16 lists of four targets. Try the perceptron rule on each, with a new neuron each
#    time. Which two does it fail?
#
# The answers are in `demos/answers/04.md`.
#
# ## Next
#
# Do `demos/exercises/05_xor_by_hand.py`.
#
# Go on to lesson 5, `demos/05_realization.py`.
