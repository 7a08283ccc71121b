# %% [markdown]
# # Lesson 0: a neuron, a slope, and going downhill
#
# **How can a program learn from examples?**
#
# It starts as a formula with some adjustable numbers in it. We measure how wrong its answers are,
# find out which way to move each number to make them less wrong, and move it a little. That is
# all. This lesson does it with plain Python floats.
#
# (`start` reads a lesson's options. One is the *seed*, a number that decides all random choices, so
# that a run can be repeated. `show` shows a picture. In every lesson you may skip the lines that
# only draw: those with `figure`, `ax` or `plt`. `docs/glossary.md` lists all the words that the
# course brings in.)

# %%
import math

from common import show, start

options = start(__name__)

# %% [markdown]
# ## A neuron
#
# The formula is built from *neurons*. A neuron takes some numbers x₁, x₂, …, its *inputs*. It
# multiplies each by its own *weight*, adds the products up, and subtracts its *bias* b:
#
#     z = w₁x₁ + w₂x₂ + … − b
#
# A weight says how much that input counts, for (if positive) or against (if negative). The bias is
# a threshold: z is positive only when the *weighted sum* passes it. Last, the neuron bends z with
# a fixed function, its *activation*. Here that is tanh, an S-shaped curve that runs from −1 to 1.
#
# The weights and the bias are the adjustable numbers. Together they are called *parameters*.
#
# (In the code, `zip(w, x)` pairs each weight with its input, and `sum(… for …)` adds up one term
# for each pair. Notes such as `b: float` and `-> float` only tell the reader what goes in and what
# comes out.)


# %%
def neuron(x: list[float], w: list[float], b: float) -> float:
    z = sum(wi * xi for wi, xi in zip(w, x)) - b
    return math.tanh(z)


print("Go for a walk? Sun counts for it (weight 2), and wind against it (weight -1).")
print("A positive answer means go, and a negative one means stay at home.")
for sun, wind in [(1, 0), (1, 1), (0, 0), (0, 1)]:
    print(f"  sun {sun}, wind {wind}: {neuron([sun, wind], w=[2, -1], b=0.5):+.2f}")

# %% [markdown]
# ## How wrong is it?
#
# We chose those weights ourselves. To see how they can be *learned*, take the smallest case: one
# weight, no bias and no activation, so the output is w·x. We have one example: for x = 2 the right
# answer, the *target*, is 6. The *loss* is one number that says how wrong the output is. We use
# the square of the miss, which is 0 when the answer is right, and positive otherwise.


# %%
def loss(w: float) -> float:
    return (w * 2 - 6) ** 2


# %% [markdown]
# ## Which way is better? Nudge it and see
#
# Move w by a tiny h, and see how much the loss moves. The ratio is the *slope*, the derivative of
# school calculus:
#
#     slope ≈ (loss(w + h) − loss(w)) / h
#
# When there are several parameters, we nudge one and hold the others still. That slope is written
# with a curly d, as ∂loss/∂w, and is called the *gradient* of w.


# %%
def gradient(w: float, h: float = 1e-6) -> float:  # 1e-6 is 0.000001
    return (loss(w + h) - loss(w)) / h


print("\nBy calculus, the slope of (2w - 6)^2 is 4*(2w - 6).")
for guess in (0, 2, 5):
    print(f"  w = {guess}: by nudging {gradient(guess):7.3f}, by calculus {4 * (2 * guess - 6):3}")

# %% [markdown]
# ## Going downhill
#
# A positive gradient means that raising w raises the loss, so w should go down. A negative one
# means that w should go up. One line covers both:
#
#     new w = w − lr · gradient
#
# The small positive number lr is the *learning rate*. Why must this help? A small move changes the
# loss by about gradient · move. Our move is −lr · gradient, so the change is −lr · gradient², and
# that is never positive. But "about" only holds for small moves, so lr matters.
#
# Repeating this step is *gradient descent*, and doing so to fit examples is *training*.

# %%
print("\nSix steps from w = 1, where the loss is 16. The best w is 3.")
paths = {}
for verdict, lr in [("too small", 0.01), ("right", 0.08), ("too large", 0.265)]:
    w = 1.0
    visited = [w]
    for _ in range(6):
        w -= lr * gradient(w)
        visited.append(w)
    steps = " ".join(f"{v:5.2f}" for v in visited)
    print(f"  lr = {lr:<5} ({verdict:>9}): w = {steps}, loss {loss(w):.4f}")
    paths[f"lr = {lr}: {verdict}"] = visited

# %%
try:  # this part only draws
    import matplotlib.pyplot as plt
except ImportError:
    print("(With the package matplotlib, you would get a picture of these steps too.)")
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
# A rate that is too small crawls. One that is too large jumps across the valley and lands higher
# up each time: the training *diverges*.
#
# Nudging has one flaw. It runs the whole formula again for each parameter, and real networks of
# neurons have millions. Lesson 1 finds all the gradients in one go.
#
# ## Try it
#
# 1. Which rate reaches w = 3 in a single step? Which one jumps back and forth for ever?
# 2. In `gradient`, make h 1, and then 1e-16. Why is the measured slope wrong both times?
# 3. Our walker stays at home on a calm day with no sun. Change one parameter, so that only wind
#    without sun gives a negative answer.
#
# The answers are in `demos/answers/00.md`.
#
# ## Next
#
# Go on to lesson 1, `demos/01_tiny_engine.py`.
