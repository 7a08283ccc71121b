# %% [markdown]
# # Lesson 3: activations
#
# **Why does a neuron bend its sum at all, and which bend should it use?**
#
# Suppose that it does not. Then one neuron computes w₁x − b₁, and a second that reads it computes
#
#     w₂(w₁x − b₁) − b₂ = (w₂w₁)x − (w₂b₁ + b₂)
#
# That is again "a number times x, minus a number": a straight line. However many layers we stack,
# we get no more than one neuron could do. The activation `identity`, which leaves z as it is,
# shows this. `MLP(1, [8, 8, 1])` has one input, and layers of 8, 8 and 1 neurons. We make all
# its parameters random.

# %%
import random
import textwrap

import matplotlib.pyplot as plt
import numpy as np
from common import show, start

from micrograd_nn import MLP, Op, grad, gradcheck, heaviside, relu, sigmoid, softplus, sqrt, tanh
from micrograd_nn.viz import plot_activations

random.seed(start(__name__).seed)

xs = np.linspace(-3, 3, 121)  # 121 evenly spaced numbers
figure, axes = plt.subplots(1, 2, figsize=(11, 4))
for name, ax in zip(["identity", "tanh"], axes):
    for _ in range(3):
        model = MLP(1, [8, 8, 1], name)
        for p in model.parameters():
            p.data = random.uniform(-2, 2)
        ax.plot(xs, model.predict(xs), color="#0072B2")  # `predict` gives one output for each x
    ax.set(title=f"Three random networks with {name}", xlabel="x", ylabel="output")
show(figure, "03_why.png")

# %% [markdown]
# The networks on the two sides are equally large, yet only those with tanh can bend.
#
# ## The usual choices
#
# An activation is written σ ("sigma"), and its slope σ′.
#
# | Name | σ(z) | In words |
# |---|---|---|
# | sigmoid | 1 / (1 + e⁻ᶻ) | a smooth step from 0 to 1 |
# | tanh | (eᶻ − e⁻ᶻ) / (eᶻ + e⁻ᶻ) | a smooth step from −1 to 1 |
# | ReLU | max(0, z) | off below 0, and a straight line above |
# | Heaviside | 1 if z > 0, else 0 | a sharp step |
# | softplus | ln(1 + eᶻ) | ReLU with a rounded corner |

# %%
figure, axes = plt.subplots(2, 3, figsize=(15, 8.5))
for sigma, ax in zip([sigmoid, tanh, relu, heaviside, softplus], axes.flat):
    plot_activations([sigma], ax)
for sigma, style, colour in [
    (sigmoid, "o-", "k"),
    (tanh, "s-", "#D55E00"),
    (relu, "^-", "#009E73"),
]:
    ys = [sigma(z) for z in xs]
    axes[1, 2].plot(xs, ys, style, color=colour, markevery=15, linewidth=2.5, label=sigma.name)
axes[1, 2].set(
    title="The three in daily use, without slopes", xlabel="z", ylabel="σ(z)", ylim=(-1.2, 2)
)
axes[1, 2].grid(alpha=0.3)
axes[1, 2].legend()
show(figure, "03_activations.png")

# %% [markdown]
# ## The slope is what matters for learning
#
# Every gradient that passes back through a neuron is multiplied by σ′(z). Where that is near 0,
# the neuron's weights hardly move. `grad(f)` gives the derivative of f as a new function, by
# running the backward pass for us.

# %%
points = [-20, -2, 0, 2, 20]
print(f"{'slope at z =':<12}" + "".join(f"{z:>11}" for z in points))
for sigma in [sigmoid, tanh, relu, heaviside, softplus]:
    print(f"{sigma.name:<12}" + "".join(f"{grad(sigma)(z):>11.3g}" for z in points))

# %% [markdown]
# Sigmoid and tanh stay between two bounds, and pay for it with slopes that vanish on both sides.
# ReLU keeps the slope 1 however large z is, but has none below 0. (At its corner, or *kink*, there
# is no true slope, and the library uses 0.) Heaviside's is 0 everywhere.
#
# Sigmoid and tanh look alike because they are the same curve, stretched and shifted:

# %%
gap = max(abs(tanh(z) - (2 * sigmoid(2 * z) - 1)) for z in xs)
print(f"\ntanh(z) and 2*sigmoid(2z) - 1 differ by at most {gap:.1e}: they are one function.")

# %% [markdown]
# The result of `grad` can go into `grad` again. That gives the second derivative, which is 0 where
# tanh is steepest:

# %%
for z in (-1, 0, 1):
    print(f"tanh at {z:2}: slope {grad(tanh)(z):.3f}, second derivative {grad(grad(tanh))(z):z.3f}")

# %% [markdown]
# ## One of your own, and how to check it
#
# To the engine, an activation is an *operation*, like + or ·. An `Op` holds its name and two
# functions. One gives the value y. The other is given y and the inputs, and returns a tuple with
# one slope for each input. We write that one with `lambda`, which makes a function without a name:
# `lambda y, z: (2 * z,)` takes y and z, and returns `(2 * z,)`.
#
# Let us add z / √(1 + z²), another smooth step. The engine believes whatever slope we give it, and
# a wrong one raises no error. If its sign is right, the network may even train nearly as well, so a
# falling loss does not show that the slope is right.
#
# So always check a slope that you have worked out by hand. `gradcheck` finds the gradient twice, by
# the backward pass and by lesson 0's nudging, which it calls *finite differences*. It complains if
# the two differ. Our first attempt treats the root as if it were a constant.


# %%
def smooth_step(z: float) -> float:
    return z / sqrt(1 + z * z)


hasty = Op("hasty", smooth_step, lambda y, z: (1 / sqrt(1 + z * z),))
careful = Op("careful", smooth_step, lambda y, z: (1 / sqrt(1 + z * z) ** 3,))
print()
for op in (hasty, careful):
    for z in (0, 2):
        try:
            gradcheck(op, z)
            print(f"The {op.name} slope passes at {z}.")
        except AssertionError as complaint:
            print(textwrap.fill(f"The {op.name} slope fails at {z}. {complaint}", 100))

# %% [markdown]
# At 0 the wrong formula happens to give the right number. So check at several points, and not only
# at simple ones.
#
# ## Try it
#
# 1. Draw the random networks with "relu". What kind of curve do you get?
# 2. Any function will do as an activation, and the engine finds its slope. In the picture of the
#    usual choices, put `lambda z: z * sigmoid(z)` in place of softplus. What does it do that none
#    of the five does?
# 3. At 0, tanh is four times as steep as the sigmoid. Find the z from which it is the flatter one.
# 4. Call `gradcheck(relu, 0)`. Is the library's slope wrong?
#
# The answers are in `demos/answers/03.md`.
#
# ## Next
#
# Do `demos/exercises/02_new_operation.py`.
#
# Then you are ready for the library's own engine. In `micrograd_nn/value.py`, read the opening,
# `__mul__`, and the class `Value`. In `micrograd_nn/ops.py`, read the opening, and the operations
# under "Arithmetic", "Functions" and "Activations". Skip the class `Op` itself, which mostly deals
# with errors. Read all of `micrograd_nn/graph.py`.
#
# Go on to lesson 4, `demos/04_threshold_logic.py`.
#
# Further reading: `tests/test_02_operations.py`, `tests/test_04_activations.py` and
# `tests/test_05_gradcheck.py`.
