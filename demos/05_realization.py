# %% [markdown]
# # Lesson 5: universal approximation
#
# **Which functions can a neural network compute?**
#
# We first need a short notation for networks. As in lesson 2, we write the weights of a layer as a
# *matrix* A, a table of numbers with one row for each neuron. The biases of the layer form a list
# b, and a list of numbers is called a *vector*. The product A x is the vector of the weighted sums
# of all the neurons, so the layer computes σ(A x − b).
#
# A whole network is described by a list with one pair (A, b) for each layer. We call this list Φ
# ("phi"). For example, the two-layer network Φ = ((A₁, b₁), (A₂, b₂)) computes
#
#     A₂ σ(A₁ x − b₁) − b₂
#
# The last layer has no activation function σ, so that the output can be any number. A layer that
# only computes A x − b is called *affine*. (PyTorch calls it a linear layer.)
#
# Φ contains only numbers. It defines a function once we also choose σ, and this function is called
# the *realization* of Φ. The code below takes one Φ with three hidden neurons, and plots its
# realizations for four different activation functions.

# %%
import matplotlib.pyplot as plt
import numpy as np
from common import show, start

from micrograd_nn import MLP

options = start(__name__)

phi = [([[3], [3], [3]], [-3, 0, 3]), ([[1, -2, 1]], [0])]
xs = np.linspace(-3, 3, 601)
figure, axes = plt.subplots(2, 2, figsize=(9, 7))
for sigma, ax in zip(["heaviside", "tanh", "relu", "softplus"], axes.flat):
    ax.plot(xs, MLP.from_matrices(phi, sigma).predict(xs), color="#0072B2", linewidth=2.5)
    ax.set(title=f"Φ with {sigma}", xlabel="x", ylabel="output")
show(figure, "05_realization.png")

# %% [markdown]
# Depending on the activation function, the same weights produce steps, a wave, a triangle or a
# smooth bump.
#
# ## Approximating a curve with straight pieces
#
# With ReLU, we got a triangle. A function like this, whose graph consists of straight pieces, is
# called *piecewise linear*. With more neurons we can make more pieces, and use them to follow any
# curve.
#
# The neuron relu(x − k) outputs 0 up to the point k, and then rises with a slope of 1. Suppose that
# we add c · relu(x − k) to a function. To the left of k nothing changes, and to the right of k the
# slope changes by c. So with one neuron for each change of slope, we can connect any points that we
# like, from left to right. This is called *linear interpolation*. We can calculate the weights
# directly, without training.
#
# ## NumPy arrays
#
# For this calculation we use the library *NumPy*, which is imported as `np`. A *NumPy array* is
# like a list of numbers, except that arithmetic and comparisons are applied to each entry
# separately:
#
# ```text
# a = np.array([1, 2, 4])
# 2 * a - 1    gives  [1, 3, 7]                 a.mean(), a.max()  give  2.33…, 4
# a / a        gives  [1, 1, 1]                 a[[2, 0]]          gives  [4, 1]
# a > 1        gives  [False, True, True]       a[a > 1]           gives  [2, 4]
# ```
#
# True counts as 1 and False as 0, so `(a > 1).mean()` is the fraction of the entries that are
# larger than 1. An array can also be a matrix X. In that case, `X[i]` is row i, `X[:, j]` is column
# j, and `X.mean(axis=0)` contains the mean of each column (`axis=0` means "down the rows").
#
# ## An example with three points
#
# Let us connect the points (0, 1), (1, 3) and (3, 2). In the code, that means `xs = [0, 1, 3]` and
# `ys = [1, 3, 2]`. There are two pieces, so we need two hidden neurons.
#
# **The slopes.** `np.diff` subtracts each entry from the next one. Here `np.diff(ys)` is `[2, -1]`
# and `np.diff(xs)` is `[1, 2]`. Dividing the first array by the second gives the slopes of the two
# pieces, `[2, -0.5]`.
#
# **The weights of the last layer** are the changes of slope. To the left of the first point, both
# hidden neurons output 0, so the slope there is 0. The slope therefore goes from 0 to 2, and then
# from 2 to −0.5. The option `prepend=0` puts that first 0 in front of the slopes, so
# `np.diff(slopes, prepend=0)` takes the differences of `[0, 2, -0.5]`, which are `[2, -2.5]`.
#
# **The hidden neurons** each have the weight 1, and their biases are the values of x at which the
# pieces begin. These are `xs[:-1]`, which means all entries except the last: `[0, 1]`.
#
# **The bias of the last layer** sets the starting height. At the first point, both hidden neurons
# still output 0, but the network must output `ys[0]`, which is 1. A neuron subtracts its bias, so
# the bias must be −1. That is why the layer's list of biases is `[-ys[0]]`.
#
# The complete network computes
#
#     2 · relu(x − 0) − 2.5 · relu(x − 1) + 1
#
# For x = 3, this gives 6 − 5 + 1 = 2, as it should. The function `through` carries out these steps
# for any number of points.


# %%
def through(xs: list[float], ys: list[float]) -> MLP:
    """Build a network that connects the points by straight pieces, one per hidden neuron."""
    slopes = np.diff(ys) / np.diff(xs)  # the slope of each piece
    slope_changes = np.diff(slopes, prepend=0)  # the change at the start of each piece
    hidden = ([[1] for _ in slopes], xs[:-1])  # each layer is a pair (weights, biases)
    last = ([slope_changes], [-ys[0]])
    return MLP.from_matrices([hidden, last], "relu")


example = through([0, 1, 3], [1, 3, 2])
print(f"The network through three points: phi = {example.matrices()}")
print(f"Its outputs for x = 0, 1 and 3: {example.predict([0, 1, 3])}")

# %% [markdown]
# ## Approximating the sine
#
# Now we choose evenly spaced points on the curve sin x, and connect them with 3, 6, 12 and 24
# pieces. For each network, we measure the largest error between its output and the true curve.

# %%
curve, xs = np.sin, np.linspace(0, 5, 601)
figure, axes = plt.subplots(2, 2, figsize=(9, 7), sharey=True)
print("\nneurons  largest error")
for width, ax in zip([3, 6, 12, 24], axes.flat):
    knots = np.linspace(0, 5, width + 1)  # the values of x at the ends of the pieces
    outputs = through(list(knots), list(curve(knots))).predict(xs)
    print(f"{width:7}  {abs(outputs - curve(xs)).max():.4f}")
    ax.plot(xs, curve(xs), "k--", label="true curve")
    ax.plot(xs, outputs, color="#D55E00", linewidth=2.5, label="network")
    ax.plot(knots, curve(knots), "o", color="#0072B2", label="ends of the pieces")
    ax.set(title=f"{width} neurons, {width} pieces", xlabel="x", ylabel="output")
axes[0, 0].legend(fontsize=11)
show(figure, "05_pieces.png")

# %% [markdown]
# Each time we double the number of neurons, the error drops to about a quarter of its previous
# size. The error shrinks this quickly because the sine is smooth. For √x, whose graph is vertical
# at 0, doubling the neurons only multiplies the error by about 0.7. In both cases, however, the
# error approaches 0.
#
# This is an example of the *universal approximation theorem*: a network with one hidden layer can
# approximate any continuous function as closely as we like, if that layer has enough neurons. The
# inputs must stay within a fixed range, such as 0 to 5 in our example. The theorem also holds for
# the sigmoid and tanh, and for any number of inputs.
#
# The theorem only says that good weights exist. It does not say how to learn them from examples,
# which is the subject of the next lesson.
#
# ## Try it
#
# 1. Set `curve` to `lambda x: x**3`, and then to `np.sqrt`. For each curve, in which piece is the
#    error largest?
# 2. Take the network with 24 neurons that approximates sin x, and plot it from −3 to 10. Does it
#    follow sin x outside the range from 0 to 5? Predicting outside the range of the data is called
#    *extrapolation*.
# 3. Change `phi` so that the triangle is twice as high and has its peak at x = 1.
#
# The answers are in `demos/answers/05.md`.
#
# ## Next
#
# Do `demos/exercises/06_realization.py`.
#
# In `micrograd_nn/nn.py`, read the description at the top of the file. Then read the classes
# `Neuron`, `Layer` and `MLP`, each as far as the end of its method `forward`. In `Neuron`, also
# read `pre_activation` and the docstring of `sum_and_bias`, which it calls. If you wonder why this
# code is longer than the network on one page that you read after lesson 1, the optional part of the
# guide to the core explains which problem each addition solves.
#
# Then continue with lesson 6, `demos/06_moons.py`.
#
# Further reading: `micrograd_nn/model.py`, as far as the method `zero_grad`, and
# `tests/test_06_networks.py`, which has small networks that you can check by hand.
