# %% [markdown]
# # Lesson 0: a neuron and gradient descent
#
# **How can a program learn from examples?**
#
# Usually, a programmer writes down the rules that a program follows. But for some tasks, such as
# recognizing a face in a photo, nobody can write down the rules. In *machine learning*, we instead
# give the program examples together with their correct answers, and the program learns from them.
# Because the answers are given, this is called *supervised learning*.
#
# The program starts with a *model*, which is a formula that contains some adjustable numbers. We
# measure how wrong the model's answers are. Then we find out in which direction each number should
# move to make the answers better, and we move it a little. Learning means repeating these steps
# many times.
#
# A *neural network* is a model that is built from many small formulas, called *neurons*. The
# neurons are connected, so that the outputs of some neurons are the inputs of others. In this
# lesson we build one neuron, and then we see how a single number can be learned. We use only plain
# Python.
#
# (Two helper functions appear in almost every lesson. `start` reads the lesson's options, and
# `show` displays a plot or saves it to a file. One option is the *random seed*, a number that
# determines all random choices, so that a run can be repeated exactly. You can always skip the
# lines that only draw plots, which contain `figure`, `ax` or `plt`. New terms are written in
# italics, and you can look them up in `docs/glossary.md`.)

# %%
import math

from common import show, start

options = start(__name__)

# %% [markdown]
# ## A neuron
#
# A neuron takes some numbers x₁, x₂, …, which are its *inputs*. It multiplies each input by a
# number called a *weight*, and adds up the products. The result is the *weighted sum*. Then the
# neuron subtracts one more number, its *bias* b:
#
#     z = w₁x₁ + w₂x₂ + … − b
#
# A weight says how much its input matters. With a positive weight, a larger input increases z, and
# with a negative weight, a larger input decreases z. The bias acts as a threshold, because z is
# positive only when the weighted sum is larger than b.
#
# Finally, the neuron applies a fixed function to z, and the result is the neuron's output. This
# function is called the *activation function*. Here we use tanh, the hyperbolic tangent. Its graph
# is an S-shaped curve that rises from −1 to 1, and tanh(z) has the same sign as z.
#
# The weights and the bias are the adjustable numbers of the model. They are called its
# *parameters*.
#
# (In the code, `zip(w, x)` pairs each weight with its input, and `sum(… for …)` adds up one product
# for each pair. Type hints such as `b: float` and `-> float` tell the reader what a function takes
# and what it returns. They do not change what the code does.)


# %%
def neuron(x: list[float], w: list[float], b: float) -> float:
    z = sum(wi * xi for wi, xi in zip(w, x)) - b
    return math.tanh(z)


print("This neuron decides whether to go for a walk. Its inputs are 1 for yes and 0 for no.")
print("Sun makes a walk more attractive (weight 2), and wind makes it less so (weight -1).")
print("A positive output means 'go', and a negative output means 'stay at home'.")
for sun, wind in [(1, 0), (1, 1), (0, 0), (0, 1)]:
    print(f"  sun {sun}, wind {wind}: {neuron([sun, wind], w=[2, -1], b=0.5):+.2f}")

# %% [markdown]
# ## The loss: how wrong is the model?
#
# We chose those weights ourselves. To see how a program can learn them, we use the simplest
# possible model. It has one weight, no bias and no activation function, so its output is w·x.
#
# We also have only one example: for the input x = 2, the correct answer is 6. The correct answer is
# called the *target*, and the output minus the target is the *error*.
#
# A *loss* is a single number that measures how wrong the model is. Our loss is the square of the
# error, or *squared error*. It is 0 when the output equals the target, and positive otherwise. The
# goal of learning is to make the loss as small as possible.


# %%
def loss(w: float) -> float:
    return (w * 2 - 6) ** 2


# %% [markdown]
# ## The gradient: in which direction should the weight move?
#
# To find out, we *nudge* w, which means that we change it by a tiny amount h. The change in the
# loss, divided by h, is the *slope* of the loss. In calculus, this slope is called the
# *derivative*:
#
#     slope ≈ (loss(w + h) − loss(w)) / h
#
# Estimating a derivative by nudging is called the method of *finite differences*.
#
# When a model has several parameters, we nudge one of them and keep the others fixed. The slope
# that we measure is then called a *partial derivative*, and is written with a curly d, as ∂loss/∂w.
# The list of the partial derivatives for all the parameters is the *gradient*. Programmers also use
# this word for a single entry of the list, and so do we: we call ∂loss/∂w the gradient of w.


# %%
def gradient(w: float, h: float = 1e-6) -> float:  # 1e-6 is 0.000001
    return (loss(w + h) - loss(w)) / h


print("\nThe loss is (2w - 6)^2. Calculus says that its slope is 4*(2w - 6). We compare:")
for guess in (0, 2, 5):
    print(f"  w = {guess}: by nudging {gradient(guess):7.3f}, by calculus {4 * (2 * guess - 6):3}")

# %% [markdown]
# ## Gradient descent
#
# If the gradient is positive, then increasing w increases the loss, so we should decrease w. If the
# gradient is negative, we should increase w. One formula covers both cases:
#
#     new w = w − lr · gradient
#
# Here lr is a small positive number called the *learning rate*, which controls the size of the
# step.
#
# Why does this step reduce the loss? When w changes by a small step, the loss changes by about
# gradient · step. Our step is −lr · gradient, so the loss changes by about −lr · gradient². A
# square is never negative, so this change is never positive. However, the estimate is only accurate
# for small steps, so the learning rate must not be too large.
#
# Repeating this step is called *gradient descent*. If you think of the graph of the loss as a
# valley, each step goes downhill. Adjusting a model's parameters so that the model fits the
# examples is called *training*. We now train our model with three different learning rates.

# %%
print("\nSix steps of gradient descent from w = 1, where the loss is 16. The best w is 3.")
paths = {}
for verdict, lr in [("too small", 0.01), ("good", 0.08), ("too large", 0.265)]:
    w = 1.0
    visited = [w]
    for _ in range(6):
        w -= lr * gradient(w)
        visited.append(w)
    steps = " ".join(f"{v:5.2f}" for v in visited)
    print(f"  lr = {lr:<5} ({verdict:>9}): w = {steps}, loss {loss(w):.4f}")
    paths[f"lr = {lr}: {verdict}"] = visited

# %%
try:  # this part only draws the plot, so you can skip it
    import matplotlib.pyplot as plt
except ImportError:
    print("(If you install the package matplotlib, this lesson also plots these steps.)")
else:
    plt.rc("font", size=13)
    figure, axes = plt.subplots(1, 3, figsize=(12, 4.2), sharey=True, layout="constrained")
    curve = [i / 10 for i in range(-13, 74)]
    for ax, (title, visited) in zip(axes, paths.items()):
        ax.plot(curve, [loss(v) for v in curve], color="grey")
        ax.plot(visited, [loss(v) for v in visited], "o-", color="#0072B2")
        ax.annotate("start", (1, loss(1)), (-42, -14), textcoords="offset points")
        ax.set(title=title, xlabel="w", ylabel="loss")
    show(figure, "00_downhill.png")

# %% [markdown]
# When the learning rate is too small, w approaches 3 very slowly. When it is too large, each step
# jumps across the valley and lands higher up on the other side. The loss then keeps growing, and we
# say that the training *diverges*.
#
# Nudging has one serious disadvantage: it must compute the loss again for every parameter, and real
# neural networks have millions of parameters. Lesson 1 shows how to compute all the gradients at
# once.
#
# ## Try it
#
# 1. Which learning rate reaches w = 3 in a single step? Which learning rate makes w jump back and
#    forth between the same two values forever?
# 2. In the function `gradient`, set h to 1, and then to 1e-16. Why is the measured slope wrong in
#    both cases?
# 3. Our first neuron tells us to stay at home on a day with no sun and no wind. Change one
#    parameter so that the output is negative only on a day with wind and no sun.
#
# The answers are in `demos/answers/00.md`.
#
# ## Next
#
# Continue with lesson 1, `demos/01_tiny_engine.py`.
