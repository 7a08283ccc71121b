# %% [markdown]
# # Lesson 11: the same mathematics on arrays
#
# **How do we make a network with thousands of weights fast?**
#
# A `Value` holds one number, a *scalar*, and Python spends far longer on making the node than on
# the arithmetic. A `Tensor` is a node that holds a whole NumPy *array*: a list, a table or a stack
# of tables of numbers. Its *shape* gives its size along each *axis*, so (2, 3) is 2 rows of 3.
#
# The chain rule is the same, and only two things are new.

# %%
import time
from timeit import timeit

import matplotlib.pyplot as plt
import numpy as np
from common import show, start
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from micrograd_nn import MLP, Adam, Value, cross_entropy, fit, softmax
from micrograd_nn.tensor import Tensor, TensorMLP, verify

seed = start(__name__).seed

# %% [markdown]
# ## Broadcasting
#
# Arithmetic goes entry by entry. If one side is a single row, it is used again for each row of the
# other, which is called *broadcasting*. Each of its entries then has several paths to the result,
# and where paths meet, gradients add. So here c[j] collects the sum of column j. (Gradients are
# those of *one* number, such as a loss, so we call `.sum()` before `.backward()`.)

# %%
c = Tensor([1, 1, 1])
(Tensor([[0, 1, 2], [3, 4, 5]]) * c).sum().backward()
print(f"c.grad = {c.grad}")

# %% [markdown]
# ## The matrix product
#
# `A @ x` gives the weighted sum of x with each row of A: a whole layer in one operation. The entry
# x[j] is used by every row, with the slope `A[i][j]`, so it too collects a sum. And the slope to
# each weight is its input, as in lesson 2.

# %%
A, x = Tensor([[1, 2], [3, 4]]), Tensor([10, 100])
z = A @ x
z.sum().backward()
print(f"A @ x = {z.data}, x.grad = {x.grad}, A.grad = {A.grad.tolist()}")

# %% [markdown]
# Between two tables, entry `[i][j]` of `P @ Q` is the *dot product* of row i of P and column j of
# Q: multiply them entry by entry, and add up. That lets a layer take a whole batch at once.
#
# As always, X has one example in each *row*, and so should the result. We want each row of X with
# each row of A, so we first turn A's rows into columns. That is its *transpose*, `A.T`. The layer
# is then `X @ A.T - b`, where b is broadcast to every example. The first example here is our x.

# %%
X = np.array([[10, 100], [1, 0], [0, 1]])
print(f"X @ A.T = {(X @ A.T).data.tolist()}: a row for each example, a column for each neuron")

# %% [markdown]
# ## Ten classes
#
# For ten digits, the last layer gives ten logits. *Softmax* turns them into probabilities: take eᶻ
# of each logit z, and divide by the total. The loss, *cross-entropy*, is −ln of the probability
# given to the true class. It is lesson 7's loss, for more than two classes. `cross_entropy` does
# the softmax itself, so it is given the logits.

# %%
logits = np.array([2.0, 1.0, -1.0])
print(f"\nsoftmax({logits}) = {softmax(logits).round(3)}")
print("Loss if the true class is 0, 1, 2:", [round(cross_entropy(logits, k), 3) for k in range(3)])

# %% [markdown]
# ## Handwritten digits
#
# Each picture has 8 × 8 pixels, so the network has 64 inputs. A pixel runs from 0 to 16, so we
# divide it by 16. The data, which scikit-learn ships, is from Alpaydin and Kaynak, and we hold out
# a quarter of it.
#
# `TensorMLP` is `MLP` on Tensors. Before we trust it, `verify` runs the same weights on both
# engines, or *backends*, and compares the outputs, the loss and every gradient.

# %%
pixels, digits = load_digits(return_X_y=True)
X, X_test, y, y_test = train_test_split(
    pixels / 16, digits, test_size=0.25, stratify=digits, random_state=seed
)
model = TensorMLP(64, [96, 10], "relu", seed=seed)
print(f"\n{verify(model, X[:64], y[:64], cross_entropy)}")


def train(model: MLP, X: np.ndarray, y: np.ndarray, epochs: int) -> float:
    """The same call for either engine. Returns the seconds that it took."""
    adam, began = Adam(model.parameters(), lr=0.003, weight_decay=0.0003), time.perf_counter()
    fit(model, X, y, loss=cross_entropy, optimizer=adam, epochs=epochs, batch_size=64, seed=seed)
    return time.perf_counter() - began


seconds = train(model, X, y, epochs=60)
answers = model.predict(X_test).argmax(axis=1)  # for each picture, the class with the largest logit
accuracy = np.mean(answers == y_test)
print(f"\nTrained in {seconds:.2f} s. Accuracy on {len(y_test)} held-out digits: {accuracy:.3f}")

scalar = train(model.to_mlp(), X[:64], y[:64], epochs=3) / 3
tensor = train(TensorMLP.from_mlp(model), X[:64], y[:64], epochs=200) / 200
print(f"One step on 64 digits: Values {scalar * 1e3:.0f} ms, Tensors {tensor * 1e3:.2f} ms.")

# %% [markdown]
# The arithmetic is the same. Is `Tensor` simply the faster class? Then it would win on a single
# number too.

# %%
v, t = Value(2.0), Tensor(2.0)
scalar = timeit(lambda: (v * v).backward(), number=1000)
tensor = timeit(lambda: (t * t).backward(), number=1000)
print(f"1,000 steps on one number: Values {scalar * 1e3:.0f} ms, Tensors {tensor * 1e3:.0f} ms.")

# %% [markdown]
# It loses. The gain comes from the arrays: Python works once for each array, and leaves the loop
# over its numbers to NumPy's fast machine code. Here are some of the network's answers.

# %%
figure = plt.figure(figsize=(13, 5))
grid = figure.add_gridspec(2, 1)
for place, is_right in [(grid[0], True), (grid[1], False)]:
    row = figure.add_subfigure(place)
    chosen = np.flatnonzero((answers == y_test) == is_right)
    which = f"{len(chosen)} of {len(y_test)}" + " (the first 8)" * (len(chosen) > 8)
    row.suptitle(f"Read {'rightly' if is_right else 'wrongly'}: {which}", fontweight="bold")
    axes = row.subplots(1, 8)
    for ax in axes:
        ax.set_axis_off()
    for i, ax in zip(chosen, axes):
        ax.imshow(X_test[i].reshape(8, 8), cmap="gray_r")
        ax.set_title(f"{y_test[i]}, read as {answers[i]}", fontsize=12)
show(figure, "11_digits.png")

# %% [markdown]
# ## Try it
#
# 1. `softmax(model.predict(X_test)).max(axis=1)` is the probability that the network gave to each
#    of its answers. Print it for the mistakes. Was the network unsure of them?
# 2. Use the layers `[10]`, with no hidden layer. How much of the accuracy is left?
# 3. Move every test picture one pixel along, with `np.roll(X_test, 1, axis=1)`. You would hardly
#    notice. Does the network?
#
# The answers are in `demos/answers/11.md`.
#
# ## Next
#
# Do `demos/exercises/11_unbroadcast.py` and `demos/exercises/12_matmul_gradient.py`.
#
# Read `tests/test_11_tensors.py` and `tests/test_12_softmax.py`.
#
# Go on to lesson 12, `demos/12_forward_mode.py`.
#
# Further reading: `micrograd_nn/tensor/chain_rule.py` is the chain rule for arrays. Then come
# `micrograd_nn/tensor/tensor.py`, `micrograd_nn/tensor/shapes.py` and
# `micrograd_nn/training/losses.py`.
