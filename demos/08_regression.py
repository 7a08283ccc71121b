# %% [markdown]
# # Lesson 8: overfitting
#
# **If the loss goes to 0, is the model perfect?**
#
# This time we predict a number, which is called *regression*: how far a patient's diabetes has
# progressed after a year, from ten measurements. The data, which scikit-learn ships, is from
# Efron, Hastie, Johnstone and Tibshirani (2004). This is a lesson, not a medical tool.
#
# We split the patients in three. The *training set* moves the weights. The *validation set* is
# held out, and we watch it to make choices. The *test set* is looked at only once, at the end, so
# that none of our choices can have been fitted to it.

# %%
import copy
import math

import matplotlib.pyplot as plt
import numpy as np
from common import show, start
from sklearn.datasets import load_diabetes

from micrograd_nn import MLP, Adam, fit, mse
from micrograd_nn.viz import plot_learning_curves

seed = start(__name__).seed
rng = np.random.default_rng(seed)

X, y = load_diabetes(return_X_y=True)
shuffled = rng.permutation(len(y))  # the row numbers, in random order
training, validation, test = shuffled[:80], shuffled[80:180], shuffled[180:]
X = (X - X[training].mean(axis=0)) / X[training].std(axis=0)
y = (y - y[training].mean()) / y[training].std()  # so always answering 0 gives a loss of about 1


def loss_on(patients: np.ndarray, model: MLP) -> float:
    return float(mse(model.predict(X[patients]), y[patients]))


# %% [markdown]
# ## Too much freedom
#
# Our network, with the default activation tanh, has 193 parameters, and only 80 patients to learn
# from. We use `on_epoch` to note the loss on the validation set.

# %%
EPOCHS = 150


def train(layers: list[int], weight_decay: float) -> tuple[MLP, dict[str, list[float]]]:
    model, held_out = MLP(10, layers, seed=seed), []
    losses = fit(
        model,
        X[training],
        y[training],
        loss=mse,
        optimizer=Adam(model.parameters(), lr=0.03, weight_decay=weight_decay),
        epochs=EPOCHS,
        on_epoch=lambda epoch, loss: held_out.append(loss_on(validation, model)),
    )
    print(f"  training loss {losses[-1]:.3f}, validation loss {held_out[-1]:.3f}")
    return model, {"training": losses, "validation": held_out}


print(f"After {EPOCHS} epochs:")
free, free_curves = train([16, 1], weight_decay=0)

# %% [markdown]
# The training loss is close to 0, and yet the model is bad. Part of each patient's outcome is
# chance, which no measurement predicts. The network has bent itself to fit that chance in these 80
# patients, and the bends mislead it on everybody else. This is *overfitting*. The training loss
# can never reveal it; only held-out data can.
#
# Or is it only that the validation patients are harder? If so, their loss would have been high all
# along.

# %%
lowest = min(free_curves["validation"])
print(f"  On the way, the validation loss was as low as {lowest:.3f}.")

# %% [markdown]
# So it was the further training that did the harm.
#
# ## First remedy: weight decay
#
# Sharp bends need large weights. Weight decay adds a price, decay · w²/2 for each parameter, to
# the loss. Its gradient, decay · w, pulls every weight toward 0, so a weight stays large only if
# it helps with many patients.

# %%
print("With weight decay:")
decayed, decayed_curves = train([16, 1], weight_decay=0.1)

# %% [markdown]
# ## Second remedy: early stopping
#
# A network tends to learn the broad pattern first, and the accidents later. So keep a copy of the
# model whenever the validation loss is the best so far, and stop when it has not improved for a
# while. Raising `StopIteration` in `on_epoch` ends `fit`.

# %%
model = MLP(10, [16, 1], seed=seed)
best, best_loss, best_epoch = model, math.inf, 0


def keep_the_best(epoch: int, training_loss: float) -> None:
    global best, best_loss, best_epoch
    loss = loss_on(validation, model)
    if loss < best_loss:
        best, best_loss, best_epoch = copy.deepcopy(model), loss, epoch
    elif epoch - best_epoch >= 20:
        raise StopIteration


optimizer = Adam(model.parameters(), lr=0.03)
losses = fit(
    model,
    X[training],
    y[training],
    loss=mse,
    optimizer=optimizer,
    epochs=EPOCHS,
    on_epoch=keep_the_best,
)
print(f"With early stopping:\n  stopped after {len(losses)} epochs, and kept epoch {best_epoch}")

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.8), sharey=True)
plot_learning_curves(free_curves, left).set_title("No remedy")
plot_learning_curves(decayed_curves, right).set_title("Weight decay")
left.annotate(
    "kept by early stopping",
    (best_epoch, best_loss),
    (8, 1.3),
    arrowprops={"arrowstyle": "->"},
)
left.set_ylim(0, 1.4 * max(free_curves["validation"][-1], 1))
show(figure, "08_regression.png")

# %% [markdown]
# ## Third remedy: a smaller model
#
# Lesson 7 taught us to try a single neuron too. With 11 parameters and no activation, it cannot
# bend at all.

# %%
print("With one affine neuron:")
neuron, _ = train([1], weight_decay=0)

# %% [markdown]
# ## The verdict
#
# Only now do we open the test set.

# %%
results = {
    "always the mean": float(np.mean(y[test] ** 2)),
    "no remedy": loss_on(test, free),
    "weight decay": loss_on(test, decayed),
    "early stopping": loss_on(test, best),
    "one neuron": loss_on(test, neuron),
}
print(f"\nLoss on {len(test)} test patients:")
for name, result in results.items():
    print(f"  {name:<16}{result:.3f}")

# %% [markdown]
# All three remedies make the training loss *worse*, and the model better. And the single neuron
# does about as well as the other two. So weight decay and early stopping undo the harm of the
# hidden layer, but on these patients they get no good out of it.
#
# A model's test loss can be far from its validation loss, although both sets are held out. That is
# luck, since we dealt the patients out at random. A few large misses make up much of a mean of
# squares, and 100 patients may include many of those or few. To see how much it matters, we score
# the model with no remedy on many other groups of 100 held-out patients.

# %%
unseen = np.concatenate([validation, test])
squares = (free.predict(X[unseen]) - y[unseen]) ** 2
worst = np.sort(squares)[-len(squares) // 10 :]
print(f"\nThe worst tenth of the patients make up {worst.sum() / squares.sum():.0%} of its loss.")
groups = [rng.choice(squares, 100, replace=False).mean() for _ in range(10_000)]
low, high = np.percentile(groups, [2.5, 97.5])  # without the lowest and the highest 2.5%
print(f"Of random groups of 100, 19 in 20 score from {low:.2f} to {high:.2f}.")
ours = loss_on(validation, free)
luck = "ordinary luck" if low <= ours <= high else "an unusual split"
print(f"Our validation set scores {ours:.2f}, which is {luck}.")

# %% [markdown]
# Even ordinary luck moves the score by a tenth or more, either way. And one split in twenty falls
# outside that range, as the default seed's does: its validation patients make the overfitting look
# worse than it is. The test set, which is larger, still shows it. So never trust a small difference
# on a small set.
#
# ## Try it
#
# 1. Would more data cure it? Swap the names `training` and `test` where the patients are split, so
#    that 262 are trained on. Watch the two curves with no remedy.
# 2. In place of 0.1, try a weight decay of 0.001, and of 10. What goes wrong each time?
#
# The answers are in `demos/answers/08.md`.
#
# ## Next
#
# Go on to lesson 9, `demos/09_vanishing_gradients.py`.
