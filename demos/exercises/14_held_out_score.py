# %% [markdown]
# # Exercise 14: from a table to an honest score
#
# Do this after lesson 7, and before you read `micrograd_nn/training/fit.py`.
#
# Will a seed sprout? Each row of the made-up table below holds the water that a pot was given, in
# millilitres, and the share of salt in its soil. Its label is 1 if the seed came up. The model
# gives the probability of that, as `model(x)`.
#
# **First write `descend`**, which is gradient descent in batches, without the library's `fit`. In
# each epoch, shuffle the rows anew, and cut them into batches of `batch_size`. The last batch may
# be smaller. Take one step for each batch, on the loss `bce(outputs, labels)`. `random.shuffle`
# reorders a list in place, but leave X and y themselves unchanged.
#
# **Then write `held_out_score`.** The list `held_out` has the numbers of the rows to test on, and
# all the others are training rows.
#
# 1. Scale each column: subtract its `mean`, and divide by its standard deviation, `pstdev`.
# 2. Train the model with your `descend`. A rate of 0.5, batches of 8 and 20 epochs will do.
# 3. Return its accuracy on the held-out rows, from 0 to 1. An output above ½ counts as label 1.
#
# The score is honest only if the held-out rows are like pots that have yet to be sown: they have no
# say in anything that is learned, and the model meets them only when its training is over. Which of
# the three steps could let them in? The marker tries both functions on tables of its own, with a
# model that notes every row that it is shown.
#
# When they are right, see whether a neuron beats always giving the commoner label:
#
# ```python
# held_out = list(range(60, 80))
# print("One neuron:", held_out_score(Neuron(2, "sigmoid"), X, y, held_out))
# commoner = round(mean(y[:60]))
# print("Baseline:", y[60:].count(commoner) / 20)
# ```

# %%
import random
from statistics import mean, pstdev  # noqa: F401

from marking import mark

from micrograd_nn import Model, Neuron, bce  # noqa: F401

Table = list[list[float]]

rng = random.Random(0)
X = [[rng.randint(100, 900), rng.randint(1, 40) / 1000] for _ in range(80)]
y = [int(water + rng.gauss(0, 100) > 25_000 * salt) for water, salt in X]


def descend(model: Model, X: Table, y: list[int], lr: float, batch_size: int, epochs: int) -> None:
    """Change the model's parameters in place."""
    raise NotImplementedError  # replace this line with your answer


def held_out_score(model: Model, X: Table, y: list[int], held_out: list[int]) -> float:
    """Train this new model on the other rows, and return its accuracy on those held out."""
    raise NotImplementedError  # replace this line with your answer


# %%
mark(held_out_score)
