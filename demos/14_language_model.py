# %% [markdown]
# # Lesson 14: a transformer language model
#
# **How can a neural network write text?**
#
# It writes by predicting what comes next. A *language model* receives the start of a text, and
# gives a probability to each token that could follow. In this lesson the tokens are letters. To
# generate text, we choose a letter at random with those probabilities, which is called *sampling*.
# We add that letter to the end of the text, and ask the model again.
#
# Our dataset is a list of dinosaur names, `demos/dinosaurs.py`, and we want to generate new names.
# (A large language model wrote the list from memory, and the spellings have not been checked.) We
# build three models, and evaluate each on 200 names that it was not trained on. We use these names
# to compare the models and to choose their weight decay, so they are a validation set, as in
# lesson 8. To report a final score for the best model, we would need a separate test set.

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
random.seed(seed)  # for the initial weights of the layers
rng = np.random.default_rng(seed)

# %% [markdown]
# ## Turning names into training examples
#
# We give each letter a number, and use a dot to mark the start and the end of a name. The target at
# each position is simply the next letter, so nobody has to label the data. This task is called
# *next-token prediction*.
#
# ```text
# input    . t a l o s
# target   t a l o s .
# ```
#
# All rows of a matrix must have the same length, so we extend every name to 16 positions. The extra
# positions are called *padding*. Their input is the dot, and we mark them with the target −1.
#
# `np.full` makes an array in which every entry is the same number. Assigning to `X[row, :6]`
# overwrites the first six entries of a row.

# %%
LETTERS, LENGTH = ".abcdefghijklmnopqrstuvwxyz", 16


def examples(names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    X, y = np.full((len(names), LENGTH), 0), np.full((len(names), LENGTH), -1)
    for row, name in enumerate(names):
        numbers = [LETTERS.index(letter) for letter in f".{name}."]
        X[row, : len(name) + 1], y[row, : len(name) + 1] = numbers[:-1], numbers[1:]
    return X, y


shuffled = random.sample(NAMES, len(NAMES))
(X, y), (X_val, y_val) = examples(shuffled[200:]), examples(shuffled[:200])
print(f"{len(X)} training names, such as {shuffled[-1]}, and {len(X_val)} validation names.")

# %% [markdown]
# ## NumPy: using a boolean array as an index
#
# The padding must not count in the loss. `targets >= 0` is an array of booleans, which is False at
# the padding and True everywhere else. Such an array is called a *mask*. When we use a mask as an
# index, it selects the entries where the mask is True, row by row, and puts them in a
# one-dimensional array. If the indexed array holds a vector at each position, the mask selects
# whole vectors.

# %%
targets = np.array([[5, 0, -1], [0, -1, -1]])  # 2 names with 3 positions each
vectors = np.arange(12).reshape(2, 3, 2)  # np.arange(12) is 0, 1, …, 11
print(f"\ntargets >= 0 is\n{targets >= 0}\nFrom the targets it selects {targets[targets >= 0]}.")
print(f"From {vectors.tolist()} it selects\n{vectors[targets >= 0]}")

# %% [markdown]
# Predicting the next letter is multiclass classification with 27 classes: the 26 letters and the
# dot. A model therefore outputs 27 logits at each position, and we use the cross-entropy loss from
# lesson 11. (PyTorch's `cross_entropy` can leave out the padding for you, with `ignore_index`.)
#
# A model that knows nothing gives every class the probability 1/27, so its loss is ln 27 = 3.30.
# Our models should do better than this uniform guess. The function `write` generates one name by
# sampling. The function `evaluate` prints the training loss and the validation loss of a model, and
# six names that the model has generated.

# %%
Predict = Callable[[np.ndarray], np.ndarray]  # from letters (N, 16) to logits (N, 16, 27)
results: dict[str, float] = {}


def loss(logits: Any, targets: np.ndarray) -> Any:
    return cross_entropy(logits[targets >= 0], targets[targets >= 0])  # leave out the padding


def write(predict: Predict, name: str = "") -> str:
    while len(name) < LENGTH - 1:
        logits = predict(examples([name])[0])[0, len(name)]  # the logits for the next letter
        (letter,) = random.choices(LETTERS, weights=softmax(logits).tolist())
        if letter == ".":
            break
        name += letter
    return name


def evaluate(title: str, predict: Predict) -> None:
    training, results[title] = loss(predict(X), y), loss(predict(X_val), y_val)
    print(f"\n{title}: training loss {training:.3f}, validation loss {results[title]:.3f}")
    print("  Generated names:", ", ".join(write(predict) for _ in range(6)))


# %% [markdown]
# ## First model: counting bigrams
#
# A pair of neighbouring tokens is called a *bigram*. A *bigram model* predicts the next letter from
# the current letter alone. To build one, we count how often each letter follows each other letter,
# and store the counts in a 27 × 27 matrix. Dividing each row by its sum turns the counts into
# probabilities. We use the logarithms of these probabilities as logits, because softmax turns the
# logarithms back into the same probabilities.
#
# Every count starts at 0.2 instead of 0, which is called *smoothing*. Without smoothing, a bigram
# that is missing from the training set would have probability 0. A single validation name with
# that bigram would then make the validation loss infinite.
#
# To divide each row by its sum, we need the sums as a column, so that broadcasting repeats each sum
# along its own row. `keepdims=True` gives the sums this shape.

# %%
counts = np.array([[1, 3], [5, 5]])
sums = counts.sum(axis=1, keepdims=True)
print(f"\nThe rows of {counts.tolist()} have the sums\n{sums}")
print(f"Each row divided by its sum:\n{counts / sums}")

pairs = np.full((27, 27), 0.2)
for letter, following in zip(X[y >= 0], y[y >= 0]):
    pairs[letter, following] += 1
counted = pairs / pairs.sum(axis=1, keepdims=True)
evaluate("Counted bigrams", lambda x: np.log(counted[x]))

# %% [markdown]
# ## Second model: learning the bigrams by gradient descent
#
# The second model is also a bigram model, but its code does not count anything. It starts with a
# 27 × 27 matrix of zeros as its logits, and learns them by gradient descent.


# %%
class Bigram(TensorModel):
    def __init__(self) -> None:
        self.logits = Tensor(np.zeros((27, 27)))

    def forward(self, x: np.ndarray) -> Tensor:
        return self.logits[x]  # each letter in x selects its own row of logits


def train(model: TensorModel, weight_decay: float) -> None:
    adam, epochs = Adam(model.parameters(), lr=0.02, weight_decay=weight_decay), 60

    def decay_lr(epoch: int, training_loss: float) -> None:
        adam.lr -= 0.02 / (epochs + 1)

    fit(model, X, y, loss=loss, optimizer=adam, epochs=epochs, batch_size=32, on_epoch=decay_lr)


bigram = Bigram()
train(bigram, weight_decay=0)
evaluate("Learned bigrams", bigram.predict)

learned = softmax(bigram.logits.data)
figure, axes = plt.subplots(1, 2, figsize=(12, 5.7))
for ax, matrix, title in zip(axes, [counted, learned], ["Counted bigrams", "Learned bigrams"]):
    image = ax.imshow(matrix, vmin=0, vmax=0.6, cmap="Blues")
    ax.set(title=title, xlabel="next letter", ylabel="current letter")
    ax.set_xticks(range(27), list(LETTERS))
    ax.set_yticks(range(27), list(LETTERS))
figure.colorbar(image, label="probability")
show(figure, "14_pairs.png")

# %% [markdown]
# Gradient descent finds almost the same probabilities as counting, and almost the same loss. Both
# models write poor names, because they see only the last letter. After an s, for example, they
# cannot tell whether they are at the start or at the end of "saurus".
#
# We could count longer sequences of letters. But each extra letter makes the matrix of counts 27
# times as large, and most of its rows would never occur in the training set. Gradient descent does
# not need a row for every sequence, because it can train any formula that has gradients and outputs
# logits. So we can choose a formula that reads the whole name so far.
#
# ## Third model: a transformer
#
# A *transformer* uses the attention of lesson 13, followed by a small MLP. As in lesson 13, the
# queries, keys and values all come from the same sequence, and this is called *self-attention*. Our
# transformer has three more parts, which we look at one at a time.
#
# ### The causal mask
#
# The target at each position is the input at the next position. If attention could look ahead, the
# model would simply copy the target from there. To prevent this, we add −10⁹ to the score of every
# later position before we apply softmax. Softmax computes e to the power of each score, which is 0
# for such a negative score. Later positions therefore get an attention weight of 0. The matrix of 0
# and −10⁹ that we add is called the *causal mask*. Unlike a mask of True and False, it is added to
# the scores, and not used as an index.
#
# To build the mask, we subtract a column of positions from a row of positions. Broadcasting repeats
# both of them, and gives a matrix of all the differences. Then `np.where(test, a, b)` takes a where
# the test is True, and b everywhere else.

# %%
positions = np.arange(LENGTH)
ahead = positions - positions.reshape(LENGTH, 1)  # ahead[i, j] = j − i
causal = np.where(ahead > 0, -1e9, 0)
print(f"\nThe first four rows and columns of the matrix ahead are\n{ahead[:4, :4]}")
print("If all scores are equal, the causal mask gives these attention weights:")
print(softmax(causal)[:4, :4].round(2))

# %% [markdown]
# ### Residual connections
#
# An MLP computes `h = layer(h)`, so each layer replaces h. A transformer computes
# `h = h + layer(h)` instead. This is called a *residual connection*, or a *skip connection*. Each
# position keeps the information that it already has, and the layer only adds to it.
#
# Residual connections also help against vanishing gradients. An addition passes its gradient back
# unchanged, so the gradient has a path with slope 1 around every layer. Below we measure how much
# of the gradient gets back through 20 sigmoid layers like those of lesson 9, first without and then
# with residual connections.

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
    print(f"With {form}, the largest gradient at the input is {abs(first.grad).max():.1e}.")

# %% [markdown]
# ### Layer normalization
#
# Each residual connection adds something to h, so the numbers in h grow. Large numbers saturate the
# softmax, and then its gradient is almost 0. In lesson 7 we standardized the inputs once, before
# training. *Layer normalization*, or layer norm, standardizes the numbers again before each layer.
# It treats the vector at each position separately: it subtracts the mean of that vector's entries,
# and divides by their standard deviation.


# %%
def norm(h: Tensor) -> Tensor:
    centred = h - h.mean(axis=-1, keepdims=True)
    variance = (centred * centred).mean(axis=-1, keepdims=True)
    return centred / (variance + 1e-5) ** 0.5  # adding 1e-5 prevents a division by 0


before, after = abs(first.data).mean(), abs(added.data).mean()
print(f"\nOver the 20 residual layers, the mean of |h| grew from {before:.1f} to {after:.1f}.")
print("Layer normalization turns [1, 2, 6] and [100, 200, 600] into:")
print(norm(Tensor([[1, 2, 6], [100, 200, 600]])).data.round(2))

# %% [markdown]
# ### Putting the parts together
#
# First, self-attention copies information from earlier positions. Then the MLP processes the vector
# at each position separately. These two steps, each with its layer normalization and its residual
# connection, form one *transformer block*.
#
# Our model has one block and nearly 10,000 parameters, but the training set has only a few hundred
# names. To reduce overfitting, we train with weight decay, as in lesson 8.

# %%
WIDTH = 32


class Transformer(TensorModel):
    def __init__(self, mask: np.ndarray) -> None:
        self.letter = Tensor(rng.normal(0, 0.3, size=(27, WIDTH)))
        self.position = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.query = TensorLayer(WIDTH, WIDTH, "identity")
        self.key = TensorLayer(WIDTH, WIDTH, "identity")
        self.value = TensorLayer(WIDTH, WIDTH, "identity")
        self.mlp = TensorMLP(WIDTH, [2 * WIDTH, WIDTH], "relu")
        self.out = TensorLayer(WIDTH, 27, "identity")
        self.mask = mask  # a NumPy array is not a parameter, so training does not change it

    def scores(self, h: Tensor) -> Tensor:
        return self.query(h) @ self.key(h).mT / math.sqrt(WIDTH)  # (N, 16, 16)

    def attend(self, h: Tensor) -> Tensor:
        weights: Tensor = softmax(self.scores(h) + self.mask)
        return weights @ self.value(h)

    def forward(self, x: np.ndarray) -> Tensor:
        h = self.letter[x] + self.position  # (N, 16, 32)
        h = h + self.attend(norm(h))
        h = h + self.mlp(norm(h))
        return self.out(norm(h))  # (N, 16, 27)


model = Transformer(causal)
train(model, weight_decay=0.006)
evaluate("Transformer", model.predict)

# %% [markdown]
# ## Does the improvement come from attention?
#
# The transformer has a lower validation loss than both bigram models. Before we conclude that
# attention is the reason, we compare the transformer with three simpler baselines. An experiment
# that removes one part of a model, to see whether that part matters, is called an *ablation*.
#
# Perhaps the transformer is better only because it is larger, and because it knows its position in
# the name. To test this, the first baseline has a mask that lets each position see only itself. The
# second baseline can look at earlier positions, but it uses the fixed wiring of lesson 13 instead
# of queries and keys.


# %%
class FixedWiring(Transformer):
    def __init__(self, mask: np.ndarray) -> None:
        super().__init__(mask)
        del self.query, self.key
        self.table = Tensor(np.zeros((LENGTH, LENGTH)))

    def scores(self, h: Tensor) -> Tensor:
        return self.table


self_only, fixed = Transformer(np.where(ahead != 0, -1e9, 0)), FixedWiring(causal)
for title, baseline in [("No looking back", self_only), ("Fixed wiring", fixed)]:
    train(baseline, weight_decay=0.006)
    evaluate(title, baseline.predict)

# %% [markdown]
# The third baseline is an ordinary MLP that sees only the last four letters. Row i of the matrix
# `recent` lists the positions from i − 3 to i, so `x[:, recent]` selects those four letters at
# every position of every name. Near the start of a name, some of these positions would be negative.
# `np.maximum` replaces them with 0, which is the position of the opening dot.

# %%
recent = np.maximum(positions.reshape(LENGTH, 1) + np.array([-3, -2, -1, 0]), 0)
print(f"\nrecent[:5] is\n{recent[:5]}")


class LastFour(TensorModel):
    def __init__(self) -> None:
        self.letter = Tensor(rng.normal(0, 0.3, size=(27, 16)))
        self.mlp = TensorMLP(4 * 16, [64, 27], "relu")

    def forward(self, x: np.ndarray) -> Tensor:
        h = self.letter[x[:, recent]]  # (N, 16, 4, 16): four embeddings at each position
        return self.mlp(h.reshape(len(x), LENGTH, -1))


last_four = LastFour()
train(last_four, weight_decay=0.002)
evaluate("MLP on the last four letters", last_four.predict)

figure, ax = plt.subplots(figsize=(10, 4))
ranking = sorted(results, key=lambda title: results[title])
bars = ax.barh(ranking, [results[title] for title in ranking], color="#0072B2")
ax.bar_label(bars, fmt="%.2f", padding=4)
ax.axvline(np.log(27), color="black", linestyle=":", label="uniform guess")
ax.set(title="Predicting the next letter", xlabel="validation loss (lower is better)")
ax.legend(loc="lower right")
show(figure, "14_losses.png")

# %% [markdown]
# On this dataset, the improvement does *not* come from attention. Seeing the earlier letters
# matters, because the baseline that cannot look back has a clearly higher loss. But fixed wiring
# does about as well as the transformer. So does the MLP, which is smaller and is usually even
# slightly better. (A more advanced counting model, which combines the counts for sequences of
# several lengths, also beats our transformer.)
#
# The reason is that, in a name, the last few letters give most of the information about the next
# letter. The model can always look at the same nearby positions. Attention is useful when the right
# position to look at depends on the text. That was true for the task "follow" in lesson 13. It is
# also true in a story, where the word "she" may refer to a person who was named a page earlier.
#
# ## Sampling with a temperature
#
# Sampling sometimes picks an unlikely letter, and one such letter can spoil a name. To control how
# often this happens, we divide the logits by a number called the *temperature*. A temperature below
# 1 increases the differences between the logits, so unlikely letters become even less likely. Does
# the model then invent new names, or does it only repeat names from the dataset?

# %%
TEMPERATURE = 0.6
written = [write(lambda x: model.predict(x) / TEMPERATURE) for _ in range(100)]
new = [name for name in written if name not in NAMES]
print(f"\nOf 100 generated names, {len(new)} are not in the dataset. For example:")
print("  " + ", ".join(new[:6]))

# %% [markdown]
# ## Try it
#
# 1. Let the model complete a name that you have started, with `write(model.predict, "micro")`.
# 2. Remove the causal mask, by writing `model = Transformer(0 * causal)`. The loss becomes very
#    low, even on the validation set. What names does the model generate, and why? (If you see
#    only commas, the names between them are empty.)
# 3. Set `TEMPERATURE` to 0.1, and then to 3. What goes wrong with the names in each case?
# 4. Train the transformer with `weight_decay=0`. Which improves, the training loss or the
#    validation loss?
# 5. Remove the residual connections from `forward`. The 20 sigmoid layers needed them. Does a
#    single transformer block need them too?
#
# The answers are in `demos/answers/14.md`.
#
# ## Further reading: the same model in PyTorch
#
# *Large language models* (LLMs) are much larger versions of this model. Their tokens are pieces of
# words instead of letters. They run several attention computations side by side, which is called
# *multi-head attention*, and they stack dozens of transformer blocks. Training them requires a
# library that can use a graphics card (GPU), such as PyTorch. You already know enough to read our
# model in PyTorch:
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
#         self.position = nn.Parameter(0.3 * torch.randn(16, 32))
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
#         h = self.letter[x] + self.position
#         h = h + self.attend(self.norm(h))
#         h = h + self.mlp(self.norm(h))
#         return self.out(self.norm(h))
# ```
#
# With the same weights, this model gives the same logits and gradients as ours. (PyTorch adds its
# biases where we subtract ours, so the biases have the opposite sign.) PyTorch's `backward()` does
# the same as the one that you wrote in lesson 1: it multiplies the slopes along each path, and adds
# the results where paths meet.
#
# ## Next
#
# Continue with lesson 15, `demos/15_convolution.py`. Our model `LastFour` applied the same small
# network to a few neighbouring letters at every position. Lesson 15 uses this idea for images.
#
# Further reading: `docs/micrograd-and-pytorch.md` shows a complete training program in PyTorch,
# lists what is different there, and shows how to copy the weights of a model to PyTorch.
