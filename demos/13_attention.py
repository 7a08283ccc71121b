# %% [markdown]
# # Lesson 13: a model of your own, with attention
#
# **How can a network decide for itself where to look?**
#
# Here are two tasks on six digits, each from 0 to 5. We number their places from 0 to 5 too. In
# both tasks, each place of the answer must fetch a digit from some place of the question.
#
# ```text
# place       0 1 2 3 4 5
# question    3 0 5 1 1 2
# reverse     2 1 1 5 0 3
# follow      1 3 2 0 0 5
# ```
#
# To *reverse*, place 0 always fetches from place 5. To *follow*, it reads its own digit as a
# signpost: that digit is 3, so it fetches from place 3, and finds a 1. Where to look now depends on
# the question. The models are told neither rule, and see only questions and answers.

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
random.seed(seed)  # for the layers' first weights
rng = np.random.default_rng(seed)  # NumPy's `random`, which draws whole arrays at once

# %% [markdown]
# ## NumPy: an array as an index
#
# Both tasks are indexing. `[::-1]` walks backward, as in a list. An *array* in the brackets picks
# one entry for each of its numbers, and may pick the same one twice.

# %%
question = np.array([3, 0, 5, 1, 1, 2])
print("question[::-1]      =", question[::-1])
print("question[[2, 0, 2]] =", question[[2, 0, 2]])
print("question[question]  =", question[question])


def reverse(X: np.ndarray) -> np.ndarray:
    return X[:, ::-1]  # every row, with its columns backward


def follow(X: np.ndarray) -> np.ndarray:
    return np.array([row[row] for row in X])


# %% [markdown]
# Index a *table* in that way, and each number picks a whole row. The index may be a table too. Just
# replace each of its numbers by the row that it picks. That gives a *stack* of tables, with three
# axes: which table, which row, and which column.

# %%
table = np.array([[1, 2], [10, 20], [100, 200]])
index = np.array([[2, 0, 2], [1, 1, 0]])
stack = table[index]
print(f"\ntable[index] has the shape {stack.shape}:\n{stack}")

# %% [markdown]
# What lesson 11 did with a table, NumPy does with each table of a stack in turn. A single table is
# broadcast: it is used again for each. That holds for `+`, and for `@`. Here `@` mixes the rows of
# each table, taking half of row 0 and half of row 1.

# %%
print(f"\nstack + table =\n{stack + table}")
print(f"\n[[0.5, 0.5, 0]] @ stack =\n{np.array([[0.5, 0.5, 0]]) @ stack}")

# %% [markdown]
# ## A model that fetches
#
# First, each digit becomes a vector of 16 numbers, looked up in a table. Such a table is called an
# *embedding*, and its entries are parameters like any others. A second table has a vector for each
# place. Their sum h says *what* stands *where*.
#
# From its h, each place computes a *value*: the vector that it offers to the others. (This has
# nothing to do with our class `Value`.) Place i has a *score* for every place j. Softmax turns its
# six scores into *shares* that add up to 1, and place i receives that mix of the values. Since the
# choice is a smooth mix, it has a gradient, and so it can be learned.
#
# It is no MLP, so we write it ourselves. Subclass `TensorModel`, keep the parameters in attributes,
# and write `forward`. The base class finds the parameters, and nobody writes a backward pass. A
# `TensorLayer` is one layer of a `TensorMLP`, and works on each place's vector separately. The
# comments give shapes, for a batch of N questions. `rng.normal` draws random numbers around 0.

# %%
LENGTH, WIDTH = 6, 16


class Fetcher(TensorModel):
    def __init__(self) -> None:
        self.digit = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.place = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.value = TensorLayer(WIDTH, WIDTH, "identity")
        self.out = TensorLayer(WIDTH, LENGTH, "identity")

    def scores(self, h: Tensor) -> Tensor:
        raise NotImplementedError  # we shall try two ways, in two subclasses

    def embed(self, x: np.ndarray) -> Tensor:
        return self.digit[x] + self.place  # (N, 6, 16): row x of the table, for each digit x

    def forward(self, x: np.ndarray) -> Tensor:
        h = self.embed(x)
        fetched = softmax(self.scores(h)) @ self.value(h)  # (N, 6, 16)
        return self.out(fetched)  # (N, 6, 6): for each place, a logit for each digit


# %% [markdown]
# ## Fixed wiring
#
# The simplest scores are a 6 × 6 table of parameters. Once trained, such a model looks at the same
# places whatever the question, so we say that its wiring is fixed.


# %%
class FixedWiring(Fetcher):
    def __init__(self) -> None:
        super().__init__()
        self.table = Tensor(np.zeros((LENGTH, LENGTH)))

    def scores(self, h: Tensor) -> Tensor:
        return self.table  # whatever h is


# %% [markdown]
# ## NumPy: along one axis
#
# To mark the answers, we need the largest logit of each place, and whether all places are right.
# Such a method works along the `axis` that it is given, and that axis is gone from its result. As
# in a list, −1 means the last.

# %%
logits = np.array([[[9, 0], [0, 9], [9, 0]], [[0, 9], [0, 9], [9, 0]]])
chosen = logits.argmax(axis=-1)  # 2 questions of 3 places, with 2 logits each
print(f"\nargmax(axis=-1) turns the shape {logits.shape} into {chosen.shape}:\n{chosen}")
print("Which rows are 0, 1, 0 throughout?", (chosen == [0, 1, 0]).all(axis=1), end="\n\n")

# %% [markdown]
# ## Can fixed wiring learn the tasks?
#
# There are 6⁶ = 46,656 questions. We list them all, and shuffle them with `rng.permutation`. We
# train on 640, and test on 1,000 others. An answer counts only if all its six digits are right.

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
    size = sum(p.data.size for p in model.parameters())  # an array's size counts its entries
    print(f"{title:<21}{accuracies[title]:7.1%} right, with {size:,} parameters")


fixed = FixedWiring()
train(FixedWiring(), reverse)
train(fixed, follow)

# %% [markdown]
# It learns to reverse, so the model and its training work. But it cannot follow: no one table is
# right for all questions.
#
# ## Attention
#
# So let the scores be *computed* from the question. From its h, each place makes two more vectors:
#
# - a *query*: what am I looking for?
# - a *key*: what can I be found by?
#
# The score of place i for place j is the dot product of i's query and j's key. It is large when the
# two are positive in the same entries, and negative in the same entries.
#
#     score = (query · key) / √16
#
# Dividing by √16 keeps the first scores small, where softmax still has a slope. This is
# *attention*, the idea at the heart of language models. The rest of the model stays as it was.
#
# In lesson 11, `X @ A.T` gave the dot product of each row of X with each row of A. For stacks we
# write `.mT`, which transposes each table by itself.

# %%
queries, keys = np.array([[[1, 0], [0, 1]]]), np.array([[[1, 2], [3, 4], [5, 6]]])
print(f"\n.mT turns the shape {keys.shape} into {keys.mT.shape}. Each of 2 queries with 3 keys:")
print(queries @ keys.mT, end="\n\n")


# %%
class Attention(Fetcher):
    def __init__(self) -> None:
        super().__init__()
        self.query = TensorLayer(WIDTH, WIDTH, "identity")
        self.key = TensorLayer(WIDTH, WIDTH, "identity")

    def scores(self, h: Tensor) -> Tensor:
        products = self.query(h) @ self.key(h).mT  # (N, 6, 6): every query with every key
        return products / math.sqrt(WIDTH)


attention = Attention()
train(Attention(), reverse)
train(attention, follow)

# %% [markdown]
# Attention learns both. But it also has more parameters. Is that the real reason? An MLP has fixed
# wiring too, so we give the tasks to one with ten times as many again. Its input is the six digits'
# vectors, laid end to end. That is a job for `reshape`, which reads an array's numbers row by row,
# and pours them into a new shape. A size of −1 means "whatever fits".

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
# Size does not do it. An MLP can come close to any function, as lesson 5 showed, but nothing in
# its build helps it to fetch, and 640 examples are too few to learn that from scratch.
#
# ## Where does it look?
#
# Here are the models that were trained to follow. Row i of a square shows the shares that place i
# gives to the six places, and a ring marks the place that its digit points to.

# %%
figure, axes = plt.subplots(2, 3, figsize=(12, 7.8))
for model, row in zip([fixed, attention], axes):
    for question, ax in zip(X_test, row):
        shares = softmax(model.scores(model.embed(np.array([question])))).reshape(LENGTH, LENGTH)
        image = ax.imshow(shares.data, vmin=0, vmax=1, cmap="Blues")
        ax.plot(question, range(LENGTH), "o", color="#E69F00", fillstyle="none", ms=18, mew=3)
        ax.set(xlabel="looks at this place", ylabel="place of the answer")
        ax.set(title=f"{type(model).__name__}, {question}", xticks=range(LENGTH))
figure.colorbar(image, ax=axes, label="share")
show(figure, "13_attention.png")

looks_at = attention.scores(attention.embed(X_test)).data.argmax(axis=-1)
print(f"\nAttention looks most at the ring in {(looks_at == X_test).mean():.1%} of all rows.")

# %% [markdown]
# The fixed wiring is the same for every question, while attention rewires itself for each. Nobody
# told it that a digit names a place. And unlike in lesson 10, any place reaches any other in a
# single step, so nothing has to be carried along in a small memory.
#
# ## Try it
#
# 1. Take `+ self.place` out. Why can attention now learn neither task?
# 2. Train `attention` to reverse, or to rotate with `np.roll(X, 1, axis=1)`. Guess its squares
#    before you look. (The rings still mark the signposts, which it now ignores.)
# 3. Train on 6,400 questions, and test on 1,000 others. Which of the two that failed catches up?
#
# The answers are in `demos/answers/13.md`.
#
# ## Next
#
# Read `tests/test_14_your_own_model.py`.
#
# Go on to lesson 14, `demos/14_language_model.py`, which uses attention to write.
#
# Further reading: `docs/your-own-model.md` has the rules for models of your own.
