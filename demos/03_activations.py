# %% [markdown]
# # Lesson 3: activation functions
#
# **Why does a neuron need an activation function, and which one should it use?**
#
# Suppose that neurons had no activation function. A neuron with one input would compute w₁x − b₁. A
# second neuron that takes this result as its input would compute
#
#     w₂(w₁x − b₁) − b₂ = (w₂w₁)x − (w₂b₁ + b₂)
#
# This is again "a number times x, minus a number", so its graph is a straight line. No matter how
# many layers we add, the network can compute nothing more than a single neuron can. To get curves,
# we need an activation function whose own graph is not a straight line. Such a function is called a
# *nonlinearity*.
#
# To see the difference, we compare tanh with `identity`, an activation function that returns z
# unchanged. `MLP(1, [8, 8, 1])` is a network with one input and three layers, of 8, 8 and 1
# neurons. We set all of its parameters to random values, and plot its output.

# %%
import random
import textwrap

import matplotlib.pyplot as plt
import numpy as np
from common import show, start

from micrograd_nn import MLP, Op, grad, gradcheck, heaviside, relu, sigmoid, softplus, sqrt, tanh
from micrograd_nn.viz import plot_activations

random.seed(start(__name__).seed)

xs = np.linspace(-3, 3, 121)  # 121 evenly spaced numbers from −3 to 3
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
# The networks in the two plots have the same size, but only the networks with tanh produce curves.
#
# ## Common activation functions
#
# As before, σ ("sigma") is the activation function. We write σ′ for its slope. You already know the
# sigmoid and tanh. The table adds three more functions: *ReLU* (short for "rectified linear unit"),
# the *Heaviside step function* and *softplus*.
#
# | Name | σ(z) | Shape |
# |---|---|---|
# | sigmoid | 1 / (1 + e⁻ᶻ) | a smooth step from 0 to 1 |
# | tanh | (eᶻ − e⁻ᶻ) / (eᶻ + e⁻ᶻ) | a smooth step from −1 to 1 |
# | ReLU | max(0, z) | 0 for negative z, and a rising straight line for positive z |
# | Heaviside | 1 if z > 0, else 0 | a sudden step from 0 to 1 |
# | softplus | ln(1 + eᶻ) | like ReLU, but with a rounded corner |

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
axes[1, 2].set(title="The three most common functions", xlabel="z", ylabel="σ(z)", ylim=(-1.2, 2))
axes[1, 2].grid(alpha=0.3)
axes[1, 2].legend()
show(figure, "03_activations.png")

# %% [markdown]
# ## Learning depends on the slope
#
# In the backward pass, every gradient that passes through a neuron is multiplied by σ′(z). If this
# slope is close to 0, the neuron's weights get very small gradients, so they hardly change during
# training.
#
# Let us compare the slopes of the five functions. `grad(f)` returns the derivative of f as a new
# function, which runs the backward pass for us.

# %%
points = [-20, -2, 0, 2, 20]
print(f"{'slope at z =':<12}" + "".join(f"{z:>11}" for z in points))
for sigma in [sigmoid, tanh, relu, heaviside, softplus]:
    print(f"{sigma.name:<12}" + "".join(f"{grad(sigma)(z):>11.3g}" for z in points))

# %% [markdown]
# The outputs of the sigmoid and tanh stay between two limits, so both curves become almost flat
# when z is far from 0. This flattening is called *saturation*. A saturated neuron learns very
# slowly, because its slope is almost 0.
#
# ReLU has a slope of 1 for every positive z, so it does not saturate on that side. For negative z,
# its slope is 0. At z = 0 its graph has a sharp corner, called a *kink*. There is no derivative at
# a kink, so the library has to choose a slope, and it uses 0. For the Heaviside step function, the
# library's slope is 0 everywhere.
#
# The sigmoid and tanh look similar because they are the same curve, stretched and shifted. We can
# check this numerically:

# %%
gap = max(abs(tanh(z) - (2 * sigmoid(2 * z) - 1)) for z in xs)
print(f"\ntanh(z) and 2*sigmoid(2z) - 1 differ by at most {gap:.1e}, which is only rounding error.")

# %% [markdown]
# The function that `grad` returns can be passed to `grad` again. The result is the second
# derivative, which is 0 at the point where tanh is steepest:

# %%
for z in (-1, 0, 1):
    print(f"tanh at {z:2}: slope {grad(tanh)(z):.3f}, second derivative {grad(grad(tanh))(z):z.3f}")

# %% [markdown]
# ## Writing your own activation function, and checking its gradient
#
# For the autograd engine, an activation function is just another operation, like addition or
# multiplication. You define an operation with `Op`, which takes a name and two functions. The first
# function computes the result y. The second function takes y and the inputs, and returns a tuple
# with one slope for each input. We write the second function with `lambda`, which creates a
# function without a name. For example, `lambda y, z: (2 * z,)` takes y and z, and returns the tuple
# `(2 * z,)`.
#
# Let us add z / √(1 + z²), which is another smooth step. The engine uses whatever slope we give it,
# so a wrong formula does not raise an error. If the wrong slope has the correct sign, the network
# may even train almost as well as with the correct slope. A decreasing loss therefore does not
# prove that the slope is correct.
#
# For this reason, you should always test a slope that you have derived by hand. A *gradient check*
# computes the gradient in two ways: by the backward pass, and by finite differences (the nudging of
# lesson 0). The function `gradcheck` does this, and raises an error if the two results differ.
#
# We check two formulas for the slope. The first is wrong, because it treats the square root as a
# constant. The second is correct.


# %%
def smooth_step(z: float) -> float:
    return z / sqrt(1 + z * z)


wrong = Op("wrong", smooth_step, lambda y, z: (1 / sqrt(1 + z * z),))
correct = Op("correct", smooth_step, lambda y, z: (1 / sqrt(1 + z * z) ** 3,))
print()
for op in (wrong, correct):
    for z in (0, 2):
        try:
            gradcheck(op, z)
            print(f"The {op.name} slope passes the check at z = {z}.")
        except AssertionError as error:
            print(textwrap.fill(f"The {op.name} slope fails the check at z = {z}. {error}", 100))

# %% [markdown]
# At z = 0, the wrong formula happens to give the correct number. So run a gradient check at several
# points, and not only at simple points such as 0.
#
# ## Try it
#
# 1. Plot the random networks with the activation function "relu". What kind of curve do you get?
# 2. You can use any function that is built from the library's operations as an activation function,
#    and the engine will compute its slope. In the plot of the five common functions, replace
#    `softplus` with `lambda z: z * sigmoid(z)`. What does this function do that none of the five
#    does?
# 3. At z = 0, tanh is four times as steep as the sigmoid. Above which value of z is tanh flatter
#    than the sigmoid?
# 4. Call `gradcheck(relu, 0)`. Is the library's slope wrong?
#
# The answers are in `demos/answers/03.md`.
#
# ## Next
#
# Do `demos/exercises/02_new_operation.py`. After that, you are ready to read the library's own
# autograd engine, which consists of three files. They belong to the *core* of the library, the five
# files that a training step runs. A short guide prepares you for them.
#
# In `docs/reading-the-core.md`, read the first two sections, "The Python that the core uses" and
# "One multiplication, forward and backward". The rest of the guide is optional.
#
# In `micrograd_nn/value.py`, read the description at the top of the file, the method `__mul__`, and
# the class `Value`.
#
# In `micrograd_nn/ops.py`, read the description at the top of the file, and the operations under
# the headings "Arithmetic", "Functions" and "Activations". You can skip the class `Op` itself,
# because most of its code handles errors. Also skip `sech`, `_sech`, `_sigmoid` and `_softplus`,
# which are written to avoid problems with very large numbers.
#
# Read all of `micrograd_nn/graph.py`. Look for the two parts of the backward pass that you know
# from lesson 1: putting the nodes in topological order, and applying the chain rule to them in
# reverse.
#
# Then continue with lesson 4, `demos/04_threshold_logic.py`.
#
# Further reading: `tests/test_02_operations.py`, `tests/test_04_activations.py` and
# `tests/test_05_gradcheck.py`.
