# %% [markdown]
# # Exercise 14: mini-batch training and test accuracy
#
# Do this after lesson 7, and before you read `micrograd_nn/training/fit.py`.
#
# Will a seed grow into a plant? In the invented dataset below, each row of X describes one
# flowerpot with two features: the amount of water in milliliters, and the fraction of salt in the
# soil. The label in y is 1 if the seed grew, and 0 otherwise. For one row x, `model(x)` returns the
# predicted probability that the seed grows. X and y are Python lists, not NumPy arrays.
#
# **First write `descend`**, which trains a model with mini-batch gradient descent. Do not use the
# library's `fit`. In each epoch, shuffle the rows again, and split them into mini-batches of
# `batch_size` rows. The last mini-batch may be smaller. Take one step for each mini-batch, using
# the loss `bce(outputs, labels)`. You can use `random.shuffle`, but it modifies the list that you
# pass to it, and your function must not modify X or y.
#
# **Then write `held_out_score`.** The list `held_out` contains the row numbers of the test set. All
# the other rows form the training set.
#
# 1. Standardize each feature: subtract its mean, and divide by its standard deviation. The
#    functions `mean` and `pstdev` compute these two numbers from a list.
# 2. Train the model with your `descend`. A learning rate of 0.5, a batch size of 8 and 20 epochs
#    work well.
# 3. Return the accuracy on the test set, as a number from 0 to 1. The model predicts the label 1
#    when its output is above 0.5.
#
# You can trust this accuracy only if there is no data leakage. Treat the test set like seeds that
# have not been planted yet: it must not influence anything that is learned, and the model must not
# see it until training has finished. In which of the three steps could information about the test
# set leak in? The marker tries both of your functions on its own datasets, with a model that
# records every row that it receives.
#
# When both functions are correct, check whether a single neuron beats the baseline that always
# predicts the majority class:
#
# ```python
# held_out = list(range(60, 80))
# print("One neuron:", held_out_score(Neuron(2, "sigmoid"), X, y, held_out))
# majority_class = round(mean(y[:60]))
# print("Baseline:", y[60:].count(majority_class) / 20)
# ```

# %%
import random
from statistics import mean, pstdev  # noqa: F401

from marking import mark

from micrograd_nn import Model, Neuron, bce  # noqa: F401

Rows = list[list[float]]

rng = random.Random(0)
X = [[rng.randint(100, 900), rng.randint(1, 40) / 1000] for _ in range(80)]
y = [int(water + rng.gauss(0, 100) > 25_000 * salt) for water, salt in X]


def descend(model: Model, X: Rows, y: list[int], lr: float, batch_size: int, epochs: int) -> None:
    """Update the parameters of the model. You do not need to return anything."""
    raise NotImplementedError  # replace this line with your answer


def held_out_score(model: Model, X: Rows, y: list[int], held_out: list[int]) -> float:
    """Train this new model on the training set, and return its accuracy on the test set."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(held_out_score)
