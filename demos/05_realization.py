# %% [markdown]
# # Lesson 5: what a network can compute
#
# **Which functions can a network be?**
#
# First, some shorthand. As in lesson 1, a layer's weights are a table A with one row for each
# neuron (a *matrix*), and its biases are a list b (a *vector*). Then A x is the list of all the
# neurons' weighted sums, and the layer computes σ(A x − b). A whole network is a list of such
# pairs, called Φ ("phi"). With two layers, Φ = ((A₁, b₁), (A₂, b₂)) computes
#
#     A₂ σ(A₁ x − b₁) − b₂
#
# The last layer has no σ, so that the output can be any number. Such a layer is called *affine*.
#
# Φ is only numbers. It becomes a function when we choose σ, and that function is called its
# *realization*. Here is one Φ with three hidden neurons, realized in four ways.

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
# The same weights give steps, a wave, a tent or a bump.
#
# ## Any curve, from straight pieces
#
# The tent shows how to go further. The neuron relu(x − k) is 0 up to the point k, and rises after
# it. So adding c · relu(x − k) to a function changes nothing to the left of k, and changes the
# slope by c from k on. With one neuron for each bend, we can join up any points that we like. No
# training is needed. We try it on sin x.
#
# From here on we use a little *NumPy*, imported as `np`. Its *arrays* are lists of numbers on which
# arithmetic and comparisons go entry by entry:
#
# ```text
# a = np.array([1, 2, 4])
# 2 * a - 1    gives  [1, 3, 7]                 a.mean(), a.max()  give  2.33…, 4
# a / a        gives  [1, 1, 1]                 a[[2, 0]]          gives  [4, 1]
# a > 1        gives  [False, True, True]       a[a > 1]           gives  [2, 4]
# ```
#
# True counts as 1, so `(a > 1).mean()` is the share of entries above 1. An array can also be a
# table X. Then `X[i]` is a row, `X[:, j]` is a column, and `X.mean(axis=0)` is each column's mean.


# %%
def through(xs: list[float], ys: list[float]) -> MLP:
    """A network that joins these points with straight pieces: one hidden neuron for each piece."""
    slopes = np.diff(ys) / np.diff(xs)  # np.diff gives the differences of neighbours
    bends = np.diff(slopes, prepend=0)  # how much the slope changes where each piece begins
    hidden = ([[1] for _ in bends], xs[:-1])
    last = ([bends], [-ys[0]])
    return MLP.from_matrices([hidden, last], "relu")


curve, xs = np.sin, np.linspace(0, 5, 601)
figure, axes = plt.subplots(2, 2, figsize=(9, 7), sharey=True)
print("neurons  largest error")
for width, ax in zip([3, 6, 12, 24], axes.flat):
    knots = np.linspace(0, 5, width + 1)
    outputs = through(list(knots), list(curve(knots))).predict(xs)
    print(f"{width:7}  {abs(outputs - curve(xs)).max():.4f}")
    ax.plot(xs, curve(xs), "k--", label="the curve")
    ax.plot(xs, outputs, color="#D55E00", linewidth=2.5, label="network")
    ax.plot(knots, curve(knots), "o", color="#0072B2", label="ends of the pieces")
    ax.set(title=f"{width} neurons, {width} pieces", xlabel="x", ylabel="output")
axes[0, 0].legend(fontsize=11)
show(figure, "05_pieces.png")

# %% [markdown]
# Twice the neurons leave about a quarter of the error. That pace is owed to the sine's smoothness:
# on √x, which starts straight up, they would leave 0.7 of it. But either error shrinks toward 0.
#
# This is a case of the *universal approximation theorem*: with one hidden layer that is wide
# enough, a network can come as close as we like to any continuous function, on a bounded range of
# inputs. It holds for sigmoid and tanh too, and for any number of inputs.
#
# The theorem says that good weights *exist*. It does not say how to find them from examples,
# which is the subject of the next lesson.
#
# ## Try it
#
# 1. Make `curve` `lambda x: x**3`, and then `np.sqrt`. In which piece is the error largest?
# 2. Plot the 24-neuron network for sin x from −3 to 10. What does it know about sin x out there?
# 3. Change `phi` so that the tent is twice as high and stands at x = 1.
#
# The answers are in `demos/answers/05.md`.
#
# ## Next
#
# Do `demos/exercises/06_realization.py`.
#
# Then read the library's networks. In `micrograd_nn/model.py`, read as far as `zero_grad`. In
# `micrograd_nn/nn.py`, read the opening, and `Neuron`, `Layer` and `MLP`, each as far as the end of
# `forward`. Why is all this longer than the one page? The part "From the page to the core" of
# `docs/architecture.md` shows what each addition mends.
#
# Go on to lesson 6, `demos/06_moons.py`.
#
# Further reading: `tests/test_06_networks.py` has networks to check by hand.
