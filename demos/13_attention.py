# %% [markdown]
# # Lesson 13: a model of your own, with attention
#
# **How can a network decide for itself where to look?**
#
# The task is to reverse six digits: 3 1 4 1 5 9 becomes 9 5 1 4 1 3. Each place of the answer must
# fetch a digit from another place, and nobody tells it which. *Attention*, the idea at the heart of
# language models, learns that. It is no MLP, so we write the model ourselves.

# %%
import random

import matplotlib.pyplot as plt
import numpy as np
from common import show, start

from micrograd_nn import Adam, cross_entropy, fit, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, TensorModel
from micrograd_nn.viz import plot_learning_curves

seed = start(__name__).seed
random.seed(seed)  # for the layers' first weights
rng = np.random.default_rng(seed)

LENGTH, WIDTH = 6, 16

# %% [markdown]
# ## The idea
#
# First, each digit becomes a vector of 16 numbers, looked up in a table. Such a table is called an
# *embedding*, and its entries are parameters like any others. A second table has a vector for each
# place. Their sum h says *what* stands *where*.
#
# From its h, each place computes three more vectors, with three affine layers:
#
# - a *query*: what am I looking for?
# - a *key*: what can I be found by?
# - a *value*: what do I hand over? (This has nothing to do with our class `Value`.)
#
# Place i compares its query with the key of every place j. The score is their dot product, which is
# large when the two are positive in the same entries, and negative in the same entries. Softmax
# turns the scores into shares that add up to 1, and place i receives that mix of the values:
#
#     shares = softmax(query · key / √16)        result = Σ share · value
#
# Dividing by √16 keeps the first scores small, where softmax still has a slope. Because the choice
# is a smooth mix, it has a gradient, and so it can be learned.
#
# ## The model
#
# Subclass `TensorModel`, keep the parameters in attributes, and write `forward`. The base class
# finds the parameters, and nobody writes a backward pass. The comments give shapes, for a batch of
# N sequences.


# %%
class Reverser(TensorModel):
    def __init__(self) -> None:
        self.digit = Tensor(rng.normal(0, 0.3, size=(10, WIDTH)))
        self.place = Tensor(rng.normal(0, 0.3, size=(LENGTH, WIDTH)))
        self.query = TensorLayer(WIDTH, WIDTH, "identity")
        self.key = TensorLayer(WIDTH, WIDTH, "identity")
        self.value = TensorLayer(WIDTH, WIDTH, "identity")
        self.out = TensorLayer(WIDTH, 10, "identity")

    def embed(self, x: np.ndarray) -> Tensor:
        return self.digit[x] + self.place  # (N, 6, 16): row x of the table, for each digit x

    def shares(self, h: Tensor) -> Tensor:
        keys = self.key(h).swapaxes(1, 2)  # (N, 16, 6): each key as a column
        scores = self.query(h) @ keys / WIDTH**0.5  # (N, 6, 6): every query with every key
        shares: Tensor = softmax(scores)
        return shares

    def forward(self, x: np.ndarray) -> Tensor:
        h = self.embed(x)
        fetched = self.shares(h) @ self.value(h)  # (N, 6, 16)
        return self.out(fetched)  # (N, 6, 10): ten logits for each place


# %% [markdown]
# ## Train it
#
# There are a million sequences of six digits. We train on 640, in 10 batches, for 30 epochs: 300
# steps in all. Then we test on 1,000 fresh ones, and count a sequence only if all six are right.


# %%
def task(X: np.ndarray) -> np.ndarray:
    return X[:, ::-1]  # each row, reversed


X, X_fresh = rng.integers(10, size=(640, LENGTH)), rng.integers(10, size=(1000, LENGTH))
model = Reverser()
before = model.shares(model.embed(X_fresh)).data.mean(axis=0)

y, adam = task(X), Adam(model.parameters(), lr=0.01)
losses = fit(model, X, y, loss=cross_entropy, optimizer=adam, epochs=30, batch_size=64, seed=seed)

answers = model.predict(X_fresh).argmax(axis=-1)
for question, answer in zip(X_fresh[:3], answers):
    print(question, "->", answer)
accuracy = (answers == task(X_fresh)).all(axis=1).mean()
print(f"Wholly right, of 1,000 fresh sequences: {accuracy:.1%}")

# %% [markdown]
# ## Where does it look?
#
# Row i of each square shows the shares that place i gives to the six places, averaged over the
# fresh sequences.

# %%
after = model.shares(model.embed(X_fresh)).data.mean(axis=0)
print(f"The places {list(range(LENGTH))} look most at {after.argmax(axis=1).tolist()}.")

figure, (left, *squares) = plt.subplots(1, 3, figsize=(15, 4.6))
plot_learning_curves(losses, left).set_title("Training")
for ax, shares, title in zip(squares, [before, after], ["Before training", "After training"]):
    image = ax.imshow(shares, vmin=0, vmax=1, cmap="Blues")
    ax.set(title=title, xlabel="looks at this place of the input", ylabel="place of the answer")
figure.colorbar(image, label="share of attention")
show(figure, "13_attention.png")

# %% [markdown]
# We only told it the right answers, and it found the mirror by itself. Unlike in lesson 10, any
# place reaches any other in a single step, so distance does not make the gradient vanish.
#
# A language model is many such blocks, with MLPs between them, trained to predict the next word.
# Its gradients come from the loop that you read in lesson 1.
#
# ## Try it
#
# 1. Take `+ self.place` out. Why can it no longer learn to reverse?
# 2. Make the task to rotate the digits, with `np.roll(X, 1, axis=1)`. Guess the picture first.
# 3. Write a model of your own: docs/your-own-model.md has the rules.
