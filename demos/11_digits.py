# %% [markdown]
# # Lesson 11: tensors and multiclass classification
#
# **How do we make a neural network with thousands of weights fast?**
#
# A `Value` holds a single number, which is called a *scalar*. Python spends much more time on
# creating each node than on the arithmetic. The solution is to put many numbers into one node. A
# `Tensor` is a node that holds a whole NumPy array, such as a vector or a matrix. In deep learning,
# such an array is called a *tensor*.
#
# Each direction in which you can index a tensor is called an *axis*. The *shape* of a tensor lists
# its size along each axis. For example, a matrix with 2 rows and 3 columns has the shape (2, 3).
#
# The chain rule is the same as before. There are only two new ideas: broadcasting and the matrix
# product.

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
# Arithmetic on tensors is *elementwise*: it is done separately for each entry. If we multiply a
# matrix by a single row, that row is reused for every row of the matrix. This is called
# *broadcasting*. Each entry of the reused row then affects the result along several paths, so its
# gradient is the sum of the contributions from all these paths. In the example below, the gradient
# of `c[j]` is the sum of column j of the matrix.
#
# The backward pass must start from a single number, such as a loss, so we call `.sum()` before
# `.backward()`.

# %%
c = Tensor([1, 1, 1])
(Tensor([[0, 1, 2], [3, 4, 5]]) * c).sum().backward()
print(f"c.grad = {c.grad}")

# %% [markdown]
# ## The matrix product
#
# `A @ x` multiplies the matrix A by the vector x. It computes one weighted sum of x for each row of
# A, so a single operation gives the weighted sums of a whole layer. The entry `x[j]` is used by
# every row i, with the slope `A[i][j]`, so its gradient is also a sum. The slope for each weight is
# the input that the weight multiplies, as in lesson 2.
#
# To find the gradient of x, the backward pass multiplies a vector, the gradient of the result, by
# the matrix of all the slopes. This step is called a *vector-Jacobian product*, because a matrix of
# slopes is called a Jacobian. Lesson 12 returns to this matrix.

# %%
A, x = Tensor([[1, 2], [3, 4]]), Tensor([10, 100])
z = A @ x
z.sum().backward()
print(f"A @ x = {z.data}, x.grad = {x.grad}, A.grad = {A.grad.tolist()}")

# %% [markdown]
# We can also multiply two matrices. Entry `[i][j]` of `P @ Q` is the *dot product* of row i of P
# and column j of Q: multiply their matching entries, and add up the products. With this operation,
# a layer can process a whole mini-batch at once.
#
# As always, X has one example in each row, and we want the result to have one row for each example
# too. We need the dot product of each row of X with each row of A, so we first turn the rows of A
# into columns. The result is the *transpose* of A, written `A.T`. The layer then computes
# `X @ A.T - b`, where the biases b are broadcast to every example. In the code below, the first
# example is the same x as above.

# %%
X = np.array([[10, 100], [1, 0], [0, 1]])
print(f"X @ A.T = {(X @ A.T).data.tolist()}: a row for each example, a column for each neuron")

# %% [markdown]
# ## Softmax and cross-entropy
#
# Our next task is to recognize the digits 0 to 9. Classification with more than two classes is
# called *multiclass classification*. The last layer outputs one logit for each class, so here it
# outputs ten. The *softmax* function turns these logits into probabilities that add up to 1. It
# computes eᶻ for each logit z, and divides each result by the total.
#
# The loss is the cross-entropy, as in lesson 7: it is −ln p, where p is the probability that the
# model gave to the correct class. The function `cross_entropy` applies softmax itself, so we pass
# it the logits. We give it each label as a class number. Textbooks often write a label as a
# *one-hot* vector instead, which has 1 for the correct class and 0 for all the others. In the
# example below, which has three classes, class 1 would be written as (0, 1, 0).

# %%
logits = np.array([2.0, 1.0, -1.0])
print(f"\nsoftmax({logits}) = {softmax(logits).round(3)}")
print("Loss if the true class is 0, 1, 2:", [round(cross_entropy(logits, k), 3) for k in range(3)])

# %% [markdown]
# ## Handwritten digits
#
# Each image has 8 × 8 pixels, so the network has 64 inputs. The pixel values go from 0 to 16, so we
# divide them by 16. The dataset comes with scikit-learn, and is from Alpaydin and Kaynak. We hold
# out a quarter of the images as the test set.
#
# The library has two engines, called *backends*: one computes with Values, and the other with
# Tensors. `TensorMLP` is the version of `MLP` that uses Tensors. To check it, `verify` runs the
# same weights on both backends, and compares the outputs, the loss and every gradient.
#
# After training, we use the model to make predictions for new examples. This is called *inference*.
# The predicted class of an image is the class with the largest logit, which `argmax` finds.

# %%
pixels, digits = load_digits(return_X_y=True)
X, X_test, y, y_test = train_test_split(
    pixels / 16, digits, test_size=0.25, stratify=digits, random_state=seed
)
model = TensorMLP(64, [96, 10], "relu", seed=seed)
print(f"\n{verify(model, X[:64], y[:64], cross_entropy)}")


def train(model: MLP, X: np.ndarray, y: np.ndarray, epochs: int) -> float:
    """Train a model on either backend, and return the time taken in seconds."""
    adam, began = Adam(model.parameters(), lr=0.003, weight_decay=0.0003), time.perf_counter()
    fit(model, X, y, loss=cross_entropy, optimizer=adam, epochs=epochs, batch_size=64, seed=seed)
    return time.perf_counter() - began


seconds = train(model, X, y, epochs=60)
predictions = model.predict(X_test).argmax(axis=1)  # the class with the largest logit in each row
accuracy = np.mean(predictions == y_test)
print(f"\nTrained in {seconds:.2f} s. Accuracy on {len(y_test)} test images: {accuracy:.3f}")

scalar = train(model.to_mlp(), X[:64], y[:64], epochs=3) / 3
tensor = train(TensorMLP.from_mlp(model), X[:64], y[:64], epochs=200) / 200
print(f"One step on 64 images: Values {scalar * 1e3:.0f} ms, Tensors {tensor * 1e3:.2f} ms.")

# %% [markdown]
# Both backends do the same arithmetic, but Tensors are much faster. Is `Tensor` simply a faster
# class than `Value`? If so, it would also be faster on a single number. Let us check.

# %%
v, t = Value(2.0), Tensor(2.0)
scalar = timeit(lambda: (v * v).backward(), number=1000)
tensor = timeit(lambda: (t * t).backward(), number=1000)
print(f"1,000 steps on one number: Values {scalar * 1e3:.0f} ms, Tensors {tensor * 1e3:.0f} ms.")

# %% [markdown]
# On a single number, `Tensor` is slower. So the speed comes from using arrays: Python creates one
# node for a whole array, and NumPy loops over the numbers in fast machine code. Replacing Python
# loops with array operations is called *vectorization*.
#
# Finally, here are some of the network's predictions for the test images.

# %%
figure = plt.figure(figsize=(13, 5))
grid = figure.add_gridspec(2, 1)
for place, is_correct in [(grid[0], True), (grid[1], False)]:
    row = figure.add_subfigure(place)
    chosen = np.flatnonzero((predictions == y_test) == is_correct)
    which = f"{len(chosen)} of {len(y_test)}" + " (the first 8)" * (len(chosen) > 8)
    row.suptitle(f"{'Correct' if is_correct else 'Wrong'} predictions: {which}", fontweight="bold")
    axes = row.subplots(1, 8)
    for ax in axes:
        ax.set_axis_off()
    for i, ax in zip(chosen, axes):
        ax.imshow(X_test[i].reshape(8, 8), cmap="gray_r")
        ax.set_title(f"label {y_test[i]}\npredicted {predictions[i]}", fontsize=12)
show(figure, "11_digits.png")

# %% [markdown]
# ## Try it
#
# 1. `softmax(model.predict(X_test)).max(axis=1)` gives, for each test image, the probability of the
#    predicted class. Print these probabilities for the wrong predictions. Was the network unsure
#    when it made a mistake?
# 2. Change the layers from `[96, 10]` to `[10]`, so that there is no hidden layer. What is the
#    accuracy now?
# 3. Shift every test image one pixel to the right, with `np.roll(X_test, 1, axis=1)`. A person
#    would hardly notice the difference. What happens to the network's accuracy?
#
# The answers are in `demos/answers/11.md`.
#
# ## Next
#
# Do `demos/exercises/11_unbroadcast.py` and `demos/exercises/12_matmul_gradient.py`.
#
# Read all of `tests/test_11_tensors.py`. Most of its tests show the backward pass of one tensor
# operation on a few small numbers. Work out each expected gradient by hand, with the chain rule for
# scalars. The last two tests check that Values and Tensors give the same results.
#
# Read all of `tests/test_12_softmax.py`. Look for two facts. Adding the same number to all the
# logits does not change their softmax. The gradient of cross-entropy with respect to a logit is
# p − 1 for the correct class, and p for every other class.
#
# Go on to lesson 12, `demos/12_forward_mode.py`.
#
# Further reading: the section "Backpropagation in matrix form" of `docs/mathematics.md` derives
# four equations that give the gradients of a whole layer, and `tests/test_15_matrix_form.py` checks
# them. In the library, start with `micrograd_nn/tensor/chain_rule.py`, which implements the chain
# rule for arrays. Then read `micrograd_nn/tensor/tensor.py`, `micrograd_nn/tensor/shapes.py` and
# `micrograd_nn/training/losses.py`.
