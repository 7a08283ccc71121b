# %% [markdown]
# # Lesson 14: a language model
#
# **How can a network write?**
#
# By guessing what comes next. A *language model* is given the start of a text, and gives a
# probability to each letter that could follow. To write, draw a letter with those probabilities,
# put it at the end, and ask again. That is called *sampling*.
#
# Our text is a list of dinosaurs, `demos/dinosaurs.py`, and we want new ones. (A large language
# model wrote that list down from memory, and its spellings have not been checked.) We build three
# models, and judge each on 200 names that it has never seen.

# %%
import math
import random
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from common import show, start
from dinosaurs import NAMES

from micrograd_nn import Adam, cross_entropy, fit, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, TensorModel

seed = start(__name__).seed
random.seed(seed)  # for the layers' first weights
rng = np.random.default_rng(seed)

# %% [markdown]
# ## Names become examples
#
# We number the letters, and let a dot mark both ends of a name. The targets are simply the inputs,
# moved along by one place, so nobody has to label anything:
#
# ```text
# input    . t a l o s
# target   t a l o s .
# ```
#
# The rows of a table must be equally long, so we fill each up to 16 places. The target −1 marks a
# place that is only filling. `np.full` makes a table with one number all over it, and assigning to
# `X[row, :6]` overwrites the first six places of a row.

# %%
LETTERS, LENGTH = ".abcdefghijklmnopqrstuvwxyz", 16


def examples(names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    X, y = np.full((len(names), LENGTH), 0), np.full((len(names), LENGTH), -1)
    for row, name in enumerate(names):
        numbers = [LETTERS.index(letter) for letter in f".{name}."]
        X[row, : len(name) + 1], y[row, : len(name) + 1] = numbers[:-1], numbers[1:]
    return X, y


shuffled = random.sample(NAMES, len(NAMES))
(X, y), (X_test, y_test) = examples(shuffled[200:]), examples(shuffled[:200])
print(f"{len(X)} names to learn from, such as {shuffled[-1]}, and {len(X_test)} held out.")

# %% [markdown]
# ## NumPy: a table of True and False as an index
#
# The filling must not count. `targets >= 0` is a table that is True at the real places. As an
# index, it picks those places, row by row, into one list. If the array holds a vector at each
# place, it picks those vectors.

# %%
targets = np.array([[5, 0, -1], [0, -1, -1]])  # 2 names of 3 places
vectors = np.arange(12).reshape(2, 3, 2)  # np.arange(12) is 0, 1, …, 11
print(f"\ntargets >= 0 is\n{targets >= 0}\nFrom the targets it picks {targets[targets >= 0]}.")
print(f"From {vectors.tolist()} it picks\n{vectors[targets >= 0]}")

# %% [markdown]
# The next letter is one of 27 classes. So a model gives 27 logits at each place, and the loss is
# lesson 11's cross-entropy. Blind guessing gives every letter 1/27, for a loss of ln 27 = 3.30.
# `judge` prints a model's losses, and has it write six names.

# %%
Predict = Callable[[np.ndarray], np.ndarray]  # from letters (N, 16) to logits (N, 16, 27)
results: dict[str, float] = {}


def loss(logits: Any, targets: np.ndarray) -> Any:
    return cross_entropy(logits[targets >= 0], targets[targets >= 0])  # without the filling


def write(predict: Predict, name: str = "") -> str:
    while len(name) < LENGTH - 1:
        logits = predict(examples([name])[0])[0, len(name)]  # those at the last letter so far
        (letter,) = random.choices(LETTERS, weights=softmax(logits).tolist())
        if letter == ".":
            break
        name += letter
    return name


def judge(title: str, predict: Predict) -> None:
    training, results[title] = loss(predict(X), y), loss(predict(X_test), y_test)
    print(f"\n{title}: training loss {training:.3f}, held-out loss {results[title]:.3f}")
    print("  It writes:", ", ".join(write(predict) for _ in range(6)))


# %% [markdown]
# ## First model: count the pairs
#
# How often does each letter follow each other one? Divide each row of that table by its sum, and
# it holds probabilities. Their logarithms serve as logits, since softmax undoes the logarithm.
#
# Every count starts at 0.2. Otherwise a pair that we happen never to have seen would have the
# probability 0, and one held-out name with that pair would make the loss infinite.
#
# To divide each *row* by its sum, the sums must stand in a *column*, which is broadcast sideways.
# `keepdims` leaves them so.

# %%
counts = np.array([[1, 3], [5, 5]])
sums = counts.sum(axis=1, keepdims=True)
print(f"\nThe rows of {counts.tolist()} have the sums\n{sums}\nDivided by them:\n{counts / sums}")

pairs = np.full((27, 27), 0.2)
for letter, following in zip(X[y >= 0], y[y >= 0]):
    pairs[letter, following] += 1
counted = pairs / pairs.sum(axis=1, keepdims=True)
judge("Counting pairs", lambda x: np.log(counted[x]))

# %% [markdown]
# ## Second model: learn the same table
#
# Now start from a table of zeros, and let gradient descent find the logits. Nothing in this code
# counts anything.


# %%
class Table(TensorModel):
    def __init__(self) -> None:
        self.logits = Tensor(np.zeros((27, 27)))

    def forward(self, x: np.ndarray) -> Tensor:
        return self.logits[x]  # row x of the table, for each letter x


def train(model: TensorModel, weight_decay: float) -> None:
    adam, epochs = Adam(model.parameters(), lr=0.02, weight_decay=weight_decay), 60

    def slow_down(epoch: int, training_loss: float) -> None:
        adam.lr -= 0.02 / (epochs + 1)

    fit(model, X, y, loss=loss, optimizer=adam, epochs=epochs, batch_size=32, on_epoch=slow_down)


table = Table()
train(table, weight_decay=0)
judge("Learning pairs", table.predict)

learned = softmax(table.logits.data)
figure, axes = plt.subplots(1, 2, figsize=(12, 5.7))
for ax, chances, title in zip(axes, [counted, learned], ["Counted", "Learned by gradient"]):
    image = ax.imshow(chances, vmin=0, vmax=0.6, cmap="Blues")
    ax.set(title=title, xlabel="next letter", ylabel="letter")
    ax.set_xticks(range(27), list(LETTERS))
    ax.set_yticks(range(27), list(LETTERS))
figure.colorbar(image, label="probability")
show(figure, "14_pairs.png")

# %% [markdown]
# It finds nearly the same table, and the same loss. Both write badly, since they know only the last
# letter: after an s, they cannot tell the start of "saurus" from its end.
#
# We could count longer runs. But each further letter makes the table 27 times as large, and most of
# its rows are then never seen. Gradient descent has no such need for a table. It can train *any*
# formula that gives logits, and so we can choose one that reads the whole name so far.
#
# ## Third model: a transformer
#
# A *transformer* is lesson 13's attention followed by a small MLP, with three additions. We take
# them one at a time.
#
# ### A causal mask: no looking ahead
#
# The target of each place is the input of the next one. If attention could look there, it would
# just copy the answer. So before the softmax we add −10⁹ to the score of every later place. Then e
# to that score is 0, and so is its share. This table of 0 and −10⁹ is the *causal mask*.
#
# A row minus a column broadcasts both ways, into a table of all the differences. Then
# `np.where(test, a, b)` takes a where the test is True, and b elsewhere.

# %%
places = np.arange(LENGTH)
ahead = places - places.reshape(LENGTH, 1)  # ahead[i, j] = j − i
causal = np.where(ahead > 0, -1e9, 0)
print(f"\nFor the first four rows and columns, ahead[:4, :4] is\n{ahead[:4, :4]}")
print("and if all scores are equal, the shares are")
print(softmax(causal)[:4, :4].round(2))

# %% [markdown]
# ### Residual connections: add, do not replace
#
# Where an MLP has `h = layer(h)`, we write `h = h + layer(h)`. This is a *residual connection*. A
# place keeps what it knows, and the layer only adds to it. And since a sum passes its gradient on
# unchanged, the gradient has a path with slope 1 around every layer. Here is how much of it gets
# back through 20 of lesson 9's sigmoid layers:

# %%
layers = [TensorLayer(8, 8, "sigmoid") for _ in range(20)]
first = Tensor(rng.normal(size=8))
replaced = added = first
for layer in layers:
    replaced, added = layer(replaced), added + layer(added)
print()
for form, last in [("h = layer(h)", replaced), ("h = h + layer(h)", added)]:
    first.zero_grad()
    last.sum().backward()
    print(f"With {form}, the largest gradient at the start is {abs(first.grad).max():.1e}.")

# %% [markdown]
# ### Layer norm: keep the numbers at one size
#
# All that adding makes h grow, and large numbers push softmax to where it has no slope. In lesson 7
# we scaled the inputs once. *Layer norm* scales again before each layer: from the vector of each
# place, it subtracts that vector's own mean, and divides by its standard deviation.


# %%
def norm(h: Tensor) -> Tensor:
    centred = h - h.mean(axis=-1, keepdims=True)
    variance = (centred * centred).mean(axis=-1, keepdims=True)
    return centred / (variance + 1e-5) ** 0.5  # the 1e-5 keeps us from dividing by 0


print(f"\nIn those 20 layers, h grew from {abs(first.data).mean():.1f}", end=" ")
print(f"to {abs(added.data).mean():.1f} on average.")
print("Layer norm makes [1, 2, 6] and [100, 200, 600] into:")
print(norm(Tensor([[1, 2, 6], [100, 200, 600]])).data.round(2))

# %% [markdown]
# ### All together
#
# Attention fetches from other places, and then the MLP works on what each place now holds. Those
# two steps are one transformer *block*. The model has nearly 10,000 parameters and only a few
# hundred names, so we train it with lesson 8's weight decay.

# %%
WIDTH = 32


class Transformer(TensorModel):
    def __init__(self, mask: np.ndarray) -> None:
        self.letter = Tensor(rng.normal(0, 0.3, size=(27, WIDTH)))
        self.place = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.query = TensorLayer(WIDTH, WIDTH, "identity")
        self.key = TensorLayer(WIDTH, WIDTH, "identity")
        self.value = TensorLayer(WIDTH, WIDTH, "identity")
        self.mlp = TensorMLP(WIDTH, [2 * WIDTH, WIDTH], "relu")
        self.out = TensorLayer(WIDTH, 27, "identity")
        self.mask = mask  # an array is a constant, and is not trained

    def scores(self, h: Tensor) -> Tensor:
        return self.query(h) @ self.key(h).mT / math.sqrt(WIDTH)  # (N, 16, 16)

    def attend(self, h: Tensor) -> Tensor:
        shares: Tensor = softmax(self.scores(h) + self.mask)
        return shares @ self.value(h)

    def forward(self, x: np.ndarray) -> Tensor:
        h = self.letter[x] + self.place  # (N, 16, 32)
        h = h + self.attend(norm(h))
        h = h + self.mlp(norm(h))
        return self.out(norm(h))  # (N, 16, 27)


model = Transformer(causal)
train(model, weight_decay=0.006)
judge("Transformer", model.predict)

# %% [markdown]
# ## Is it really the attention?
#
# The transformer wins, on names that it has never seen. But before we thank attention, it must meet
# three simpler rivals. Perhaps it wins only because it is larger, and knows how far into the name
# it is. So the first has a mask that lets each place see only itself. The second may look back, but
# with lesson 13's fixed wiring in place of queries and keys.


# %%
class FixedWiring(Transformer):
    def __init__(self, mask: np.ndarray) -> None:
        super().__init__(mask)
        del self.query, self.key
        self.table = Tensor(np.zeros((LENGTH, LENGTH)))

    def scores(self, h: Tensor) -> Tensor:
        return self.table


blinkered, fixed = Transformer(np.where(ahead != 0, -1e9, 0)), FixedWiring(causal)
for title, rival in [("No looking back", blinkered), ("Fixed wiring", fixed)]:
    train(rival, weight_decay=0.006)
    judge(title, rival.predict)

# %% [markdown]
# The third is a plain MLP on the last four letters. Row i of the table `recent` lists places i − 3
# to i, and `x[:, recent]` indexes each name by that table. `np.maximum` lifts the numbers below 0
# to 0, which is the place of the opening dot.

# %%
recent = np.maximum(places.reshape(LENGTH, 1) + np.array([-3, -2, -1, 0]), 0)
print(f"\nrecent[:5] is\n{recent[:5]}")


class LastFour(TensorModel):
    def __init__(self) -> None:
        self.letter = Tensor(rng.normal(0, 0.3, size=(27, 16)))
        self.mlp = TensorMLP(4 * 16, [64, 27], "relu")

    def forward(self, x: np.ndarray) -> Tensor:
        h = self.letter[x[:, recent]]  # (N, 16, 4, 16): at each place, four letters' vectors
        return self.mlp(h.reshape(len(x), LENGTH, -1))


last_four = LastFour()
train(last_four, weight_decay=0.002)
judge("MLP on the last four letters", last_four.predict)

figure, ax = plt.subplots(figsize=(10, 4))
ranking = sorted(results, key=lambda title: results[title])
bars = ax.barh(ranking, [results[title] for title in ranking], color="#0072B2")
ax.bar_label(bars, fmt="%.2f", padding=4)
ax.axvline(np.log(27), color="black", linestyle=":", label="blind guessing")
ax.set(title="Who guesses the next letter best?", xlabel="loss on held-out names (lower is better)")
ax.legend(loc="lower right")
show(figure, "14_losses.png")

# %% [markdown]
# So it is *not* the attention. Looking back matters, since the model that cannot falls well behind.
# But fixed wiring does about as well as the transformer. So does the smaller MLP, which usually
# wins by a little. (Clever counting, which blends runs of several lengths, wins too.)
#
# In a name, the last few letters tell most of what there is to know, so there is no need to decide
# where to look. Attention earns its keep where that depends on the text: in lesson 13, or in a
# story whose "she" is someone from a page ago.
#
# ## Let it write
#
# One unlucky letter can spoil a name. To make unlikely letters rarer still, we divide the logits by
# a number below 1, called the *temperature*. Does the model then invent names, or only recite them?

# %%
TEMPERATURE = 0.6
written = [write(lambda x: model.predict(x) / TEMPERATURE) for _ in range(100)]
new = [name for name in written if name not in NAMES]
print(f"\nOf 100 names that the transformer writes, {len(new)} are not in the list. For example:")
print("  " + ", ".join(new[:6]))

# %% [markdown]
# ## Try it
#
# 1. Have it finish a name for you: `write(model.predict, "micro")`.
# 2. Let it cheat, with `Transformer(0 * causal)`. The loss is wonderful, even on held-out names.
#    What does it write, and why? (Bare commas mean empty names.)
# 3. Set `TEMPERATURE` to 0.1, and then to 3. What is lost each time?
# 4. Train the transformer with no weight decay. Which of its two losses gets better?
# 5. Take the residual connections out of `forward`. Does a single block need them, as 20 layers do?
#
# The answers are in `demos/answers/14.md`.
#
# ## Further reading: the same model in PyTorch
#
# The large language models are this model, scaled up. They read pieces of words in place of
# letters, run several attentions side by side, and stack dozens of blocks. That takes a library
# which can use a graphics card, such as PyTorch. You can already read it:
#
# ```python
# import torch
# from torch import nn
# from torch.nn.functional import scaled_dot_product_attention
#
#
# class Transformer(nn.Module):
#     def __init__(self):
#         super().__init__()
#         self.letter = nn.Parameter(0.3 * torch.randn(27, 32))
#         self.place = nn.Parameter(0.3 * torch.randn(16, 32))
#         self.query, self.key, self.value = (nn.Linear(32, 32) for _ in range(3))
#         self.mlp = nn.Sequential(nn.Linear(32, 64), nn.ReLU(), nn.Linear(64, 32))
#         self.out = nn.Linear(32, 27)
#         self.norm = nn.LayerNorm(32, elementwise_affine=False)
#
#     def attend(self, h):
#         query, key, value = self.query(h), self.key(h), self.value(h)
#         return scaled_dot_product_attention(query, key, value, is_causal=True)
#
#     def forward(self, x):
#         h = self.letter[x] + self.place
#         h = h + self.attend(self.norm(h))
#         h = h + self.mlp(self.norm(h))
#         return self.out(self.norm(h))
# ```
#
# With the same weights, it gives the same logits and gradients as ours. (PyTorch adds its biases,
# so those change sign.) And its `backward()` does what yours did in lesson 1: multiply along a
# path, and add where paths meet.
#
# ## Next
#
# Go on to lesson 15, `demos/15_convolution.py`. Using one small network on a few neighbours, at
# every place, as `LastFour` did, is its subject.
#
# Further reading: `docs/micrograd-and-pytorch.md` lists what differs in PyTorch, and how to move
# weights there.
