# %% [markdown]
# # Lesson 13: embeddings and attention
#
# **How can a neural network decide which part of its input to look at?**
#
# In this lesson, the input is a sequence of six digits, each from 0 to 5. The items of a sequence
# are called *tokens*. Our tokens are digits, but they could also be letters or words. The index of
# a token in the sequence is its *position*, and we number the positions from 0 to 5.
#
# We call the input sequence the question, and the output sequence the answer. We study two tasks.
# In both, each position of the answer must copy a digit from some position of the question.
#
# ```text
# position    0 1 2 3 4 5
# question    3 0 5 1 1 2
# reverse     2 1 1 5 0 3
# follow      1 3 2 0 0 5
# ```
#
# In the task "reverse", position 0 always copies from position 5, position 1 from position 4, and
# so on. In the task "follow", the digit at each position says which position to copy from. For
# example, the digit at position 0 is 3, so position 0 copies from position 3, where it finds a 1.
# In this second task, the right position to look at depends on the question.
#
# We do not tell the models either rule. They must learn it from examples of questions and answers.

# %%
import itertools
import math
import random
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from common import show, start

from micrograd_nn import Adam, cross_entropy, fit, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, TensorModel

seed = start(__name__).seed
random.seed(seed)  # for the initial weights of the layers
rng = np.random.default_rng(seed)  # NumPy's random number generator, which fills whole arrays

# %% [markdown]
# ## NumPy: using an array as an index
#
# We can compute the correct answers for both tasks by indexing. `[::-1]` reverses an array, just as
# it reverses a list. If the index is itself an array of integers, each integer selects one entry,
# and the same entry may be selected more than once. NumPy calls this *advanced indexing*.

# %%
question = np.array([3, 0, 5, 1, 1, 2])
print("question[::-1]      =", question[::-1])
print("question[[2, 0, 2]] =", question[[2, 0, 2]])
print("question[question]  =", question[question])


def reverse(X: np.ndarray) -> np.ndarray:
    return X[:, ::-1]  # keep the order of the rows, and reverse each row


def follow(X: np.ndarray) -> np.ndarray:
    return np.array([row[row] for row in X])


# %% [markdown]
# If we index a matrix in this way, each integer selects a whole row. The index can also be a
# matrix. To work out the result, replace each integer in the index with the row that it selects.
# The result is a *stack* of matrices, which is an array with three axes. The first axis chooses the
# matrix, the second chooses the row, and the third chooses the column.

# %%
table = np.array([[1, 2], [10, 20], [100, 200]])
index = np.array([[2, 0, 2], [1, 1, 0]])
stack = table[index]
print(f"\ntable[index] has the shape {stack.shape}:\n{stack}")

# %% [markdown]
# The matrix operations of lesson 11 also work on a stack: NumPy applies them to each matrix of the
# stack in turn. If the other operand is a single matrix, it is broadcast, which means that it is
# reused for every matrix of the stack. This is true for both `+` and `@`. (PyTorch calls `@` on
# stacks a *batched matrix multiplication*.) In the example below, `@` computes a weighted average
# of the rows of each matrix: half of row 0 plus half of row 1.

# %%
print(f"\nstack + table =\n{stack + table}")
print(f"\n[[0.5, 0.5, 0]] @ stack =\n{np.array([[0.5, 0.5, 0]]) @ stack}")

# %% [markdown]
# ## Embeddings, and a model that copies between positions
#
# Our model first turns each digit into a vector of 16 numbers. It looks up this vector in a matrix
# that has one row for each possible digit. A vector that represents a token in this way is called
# an *embedding*. The entries of the matrix are parameters, so the embeddings are learned in
# training. (In PyTorch, this lookup is the layer `nn.Embedding`.)
#
# A second matrix holds a vector for each position, called a *position embedding*. At each position
# we add the two embeddings. Their sum h describes both which digit is there and where it is.
#
# The model then moves information between the positions, in three steps:
#
# 1. Each position uses its vector h to compute a *value*, which is the vector that other positions
#    can copy from it. (This standard name has nothing to do with our class `Value`.)
# 2. Position i has a *score* for every position j, which says how much i wants to copy from j.
#    Softmax turns the six scores of position i into six positive numbers that add up to 1. These
#    numbers are called *attention weights*.
# 3. Position i receives the weighted average of the six values, computed with its attention
#    weights.
#
# Why take an average, instead of simply copying from the position with the highest score? A
# weighted average changes smoothly when the scores change. It therefore gives the scores a useful
# gradient, and so gradient descent can learn where to look.
#
# This model is not an MLP, so we write a class for it. We inherit from `TensorModel`, store the
# parameters in attributes, and write the forward pass in a method called `forward`. The base class
# finds the parameters, and the autograd engine does the backward pass. In PyTorch you do the same
# with the base class `nn.Module`.
#
# A `TensorLayer` is one fully connected layer, like those in a `TensorMLP`. It is applied to the
# vector of each position separately. With the activation `"identity"` it has no nonlinearity, like
# PyTorch's `nn.Linear`. `rng.normal` draws random numbers around 0. The comments give the shapes of
# the arrays for a mini-batch of N questions.

# %%
LENGTH, WIDTH = 6, 16


class Fetcher(TensorModel):
    def __init__(self) -> None:
        self.digit = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.position = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.value = TensorLayer(WIDTH, WIDTH, "identity")
        self.out = TensorLayer(WIDTH, LENGTH, "identity")

    def scores(self, h: Tensor) -> Tensor:
        raise NotImplementedError  # each of the two subclasses below defines its own scores

    def embed(self, x: np.ndarray) -> Tensor:
        return self.digit[x] + self.position  # (N, 6, 16): digit embedding + position embedding

    def forward(self, x: np.ndarray) -> Tensor:
        h = self.embed(x)
        fetched = softmax(self.scores(h)) @ self.value(h)  # (N, 6, 16)
        return self.out(fetched)  # (N, 6, 6): at each position, one logit for each digit


# %% [markdown]
# ## A baseline with fixed wiring
#
# We still have to decide where the scores come from. The simplest choice is a 6 × 6 matrix of
# parameters. After training, such a model looks at the same positions for every question. In this
# course we call that *fixed wiring*.


# %%
class FixedWiring(Fetcher):
    def __init__(self) -> None:
        super().__init__()
        self.table = Tensor(np.zeros((LENGTH, LENGTH)))

    def scores(self, h: Tensor) -> Tensor:
        return self.table  # the scores do not depend on h


# %% [markdown]
# ## NumPy: working along one axis
#
# To check the answers, we need to find the largest logit at each position, and then to test whether
# all positions of an answer are correct. The methods `argmax` and `all` do these two jobs. Each
# works along the `axis` that we give it, and removes that axis from the shape of the result. As
# with the index of a list, −1 means the last axis.

# %%
logits = np.array([[[9, 0], [0, 9], [9, 0]], [[0, 9], [0, 9], [9, 0]]])
chosen = logits.argmax(axis=-1)  # 2 questions, 3 positions, 2 logits at each position
print(f"\nargmax(axis=-1) turns the shape {logits.shape} into {chosen.shape}:\n{chosen}")
print("Which rows are equal to [0, 1, 0]?", (chosen == [0, 1, 0]).all(axis=1), end="\n\n")

# %% [markdown]
# ## Can fixed wiring learn the tasks?
#
# There are 6⁶ = 46,656 possible questions. We list them all, and shuffle them with
# `rng.permutation`. We use 640 questions as the training set, and 1,000 other questions as the test
# set. An answer counts as correct only if all six of its digits are correct.

# %%
questions = rng.permutation(list(itertools.product(range(LENGTH), repeat=LENGTH)))
X, X_test = questions[:640], questions[640:1640]
accuracies: dict[str, float] = {}


def train(model: TensorModel, task: Callable[[np.ndarray], np.ndarray]) -> None:
    adam = Adam(model.parameters(), lr=0.01)
    fit(model, X, task(X), loss=cross_entropy, optimizer=adam, epochs=40, batch_size=64, seed=seed)
    answers = model.predict(X_test).argmax(axis=-1)
    title = f"{type(model).__name__}, {task.__name__}"
    accuracies[title] = (answers == task(X_test)).all(axis=1).mean()
    size = sum(p.data.size for p in model.parameters())  # size is the number of entries
    print(f"{title:<21}{accuracies[title]:7.1%} correct, with {size:,} parameters")


fixed = FixedWiring()
train(FixedWiring(), reverse)
train(fixed, follow)

# %% [markdown]
# The model learns "reverse", which shows that our model and our training code work. But it cannot
# learn "follow", because no single matrix of scores is right for all questions.
#
# ## Attention
#
# The solution is to compute the scores from the question. Each position uses its vector h to
# compute two more vectors:
#
# - a *query*, which describes what this position is looking for;
# - a *key*, which describes what this position contains, so that a query can find it.
#
# The score of position i for position j is the dot product of the query of i and the key of j. The
# dot product is large when the two vectors match, that is, when they are positive in the same
# entries and negative in the same entries.
#
#     score = (query · key) / √16
#
# Here 16 is the number of entries in each vector. Dividing by √16 keeps the scores small at the
# start of training. Large scores would saturate the softmax, and its gradient would be almost 0.
#
# This way of choosing where to look is called *attention*, and it is the main idea in today's
# programs that write text. Its full name, which PyTorch also uses, is *scaled dot-product
# attention*. The rest of our model stays the same.
#
# In lesson 11, `X @ A.T` gave the dot product of each row of X with each row of A. For a stack we
# write `.mT` instead of `.T`, because `.mT` transposes each matrix of the stack separately.

# %%
queries, keys = np.array([[[1, 0], [0, 1]]]), np.array([[[1, 2], [3, 4], [5, 6]]])
print(f"\n.mT turns the shape {keys.shape} into {keys.mT.shape}.")
print("The dot products of 2 queries (rows) with 3 keys (columns):")
print(queries @ keys.mT, end="\n\n")


# %%
class Attention(Fetcher):
    def __init__(self) -> None:
        super().__init__()
        self.query = TensorLayer(WIDTH, WIDTH, "identity")
        self.key = TensorLayer(WIDTH, WIDTH, "identity")

    def scores(self, h: Tensor) -> Tensor:
        products = self.query(h) @ self.key(h).mT  # (N, 6, 6): all query-key dot products
        return products / math.sqrt(WIDTH)


attention = Attention()
train(Attention(), reverse)
train(attention, follow)

# %% [markdown]
# The attention model learns both tasks. However, it also has more parameters than the model with
# fixed wiring. Could that be the real reason for its success? To find out, we train an MLP with
# more than ten times as many parameters as the attention model. An MLP also has fixed wiring,
# because its connections have the same weights for every question.
#
# The input of the MLP is one long vector, made by joining the embeddings of the six digits. We
# build this vector with `reshape`, which reads the numbers of an array row by row and arranges them
# in a new shape. If we give −1 as the size of one axis, NumPy works out that size for us.

# %%
print(f"\nstack.reshape(2, 6) =\n{stack.reshape(2, 6)}")
print(f"stack.reshape(-1) = {stack.reshape(-1)}\n")


# %%
class LargeMLP(TensorModel):
    def __init__(self) -> None:
        self.digit = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.mlp = TensorMLP(LENGTH * WIDTH, [96, LENGTH * LENGTH], "relu")

    def forward(self, x: np.ndarray) -> Tensor:
        logits = self.mlp(self.digit[x].reshape(len(x), LENGTH * WIDTH))
        return logits.reshape(len(x), LENGTH, LENGTH)


train(LargeMLP(), reverse)
train(LargeMLP(), follow)

# %% [markdown]
# The large MLP also fails on "follow", so more parameters are not enough. Lesson 5 showed that an
# MLP can approximate any continuous function. But nothing in the structure of an MLP helps it to
# copy from a chosen position, and 640 examples are too few for it to learn this without help.
#
# ## Plotting the attention weights
#
# We now plot the attention weights of the two small models that were trained on "follow", for three
# questions from the test set. In each plot, row i shows the attention weights that position i gives
# to the six positions. A ring marks the correct position to copy from.

# %%
figure, axes = plt.subplots(2, 3, figsize=(12, 7.8))
for model, row in zip([fixed, attention], axes):
    for question, ax in zip(X_test, row):
        weights = softmax(model.scores(model.embed(np.array([question])))).reshape(LENGTH, LENGTH)
        image = ax.imshow(weights.data, vmin=0, vmax=1, cmap="Blues")
        ax.plot(question, range(LENGTH), "o", color="#E69F00", fillstyle="none", ms=18, mew=3)
        ax.set(xlabel="position in the question", ylabel="position in the answer")
        ax.set(title=f"{type(model).__name__}, {question}", xticks=range(LENGTH))
figure.colorbar(image, ax=axes, label="attention weight")
show(figure, "13_attention.png")

looks_at = attention.scores(attention.embed(X_test)).data.argmax(axis=-1)
matches = (looks_at == X_test).mean()
print(f"\nThe largest attention weight is at the ring in {matches:.1%} of all rows.")

# %% [markdown]
# With fixed wiring (top row), the attention weights are the same for every question. The attention
# model (bottom row) computes new attention weights for each question, and they match the rings. We
# never told the model that a digit refers to a position. It learned this from the examples.
#
# Compare attention with the recurrent neural network (RNN) of lesson 10. An RNN has to carry
# information through every time step in its small hidden state. With attention, any position can
# read from any other position in a single step.
#
# ## Try it
#
# 1. Remove the position embeddings, by deleting `+ self.position` in `embed`. Why does the
#    attention model now fail on both tasks?
# 2. Train the model `attention` on "reverse" instead of "follow". Then train it to rotate the
#    digits, with a task that returns `np.roll(X, 1, axis=1)`. Each time, predict the plots of its
#    attention weights before you look. (Ignore the rings, which still mark the positions for
#    "follow".)
# 3. Train on 6,400 questions, and test on 1,000 others. Fixed wiring and the large MLP both failed
#    on "follow". Which of them learns the task now?
#
# The answers are in `demos/answers/13.md`.
#
# ## Next
#
# Read all of `tests/test_14_your_own_model.py`. It shows how to write a model class of your own.
# Look for how a model finds its parameters, and for what happens to the gradient of a weight that
# is used twice.
#
# Continue with lesson 14, `demos/14_language_model.py`, which uses attention to generate text.
#
# Further reading: `docs/your-own-model.md` gives the rules for writing your own models.
