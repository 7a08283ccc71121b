# %% [markdown]
# # Lesson 8: regression, overfitting and regularization
#
# **If the training loss goes to 0, is the model perfect?**
#
# In this lesson we predict a number instead of a class. This kind of task is called *regression*.
# From ten features of a patient, we predict how far the patient's diabetes has progressed one year
# later. The dataset comes with scikit-learn, and is from Efron, Hastie, Johnstone and Tibshirani
# (2004). This is a lesson, not a medical tool.
#
# We split the patients into three sets. We use the training set to update the weights. We do not
# train on the *validation set*, but we watch its loss to make choices, such as when to stop
# training. We use the test set only once, at the end, so that it cannot influence any of our
# choices. We standardize both the features and the targets.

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
y = (y - y[training].mean()) / y[training].std()  # always predicting 0 now gives a loss near 1


def loss_on(patients: np.ndarray, model: MLP) -> float:
    return float(mse(model.predict(X[patients]), y[patients]))


# %% [markdown]
# ## Overfitting
#
# Our network uses the default activation function, tanh. It has 193 parameters, but only 80
# patients to learn from. We use `on_epoch` to record the loss on the validation set, the
# *validation loss*, after every epoch.

# %%
EPOCHS = 150


def train(layers: list[int], weight_decay: float) -> tuple[MLP, dict[str, list[float]]]:
    model, validation_losses = MLP(10, layers, seed=seed), []
    losses = fit(
        model,
        X[training],
        y[training],
        loss=mse,
        optimizer=Adam(model.parameters(), lr=0.03, weight_decay=weight_decay),
        epochs=EPOCHS,
        on_epoch=lambda epoch, loss: validation_losses.append(loss_on(validation, model)),
    )
    print(f"  training loss {losses[-1]:.3f}, validation loss {validation_losses[-1]:.3f}")
    return model, {"training": losses, "validation": validation_losses}


print(f"After {EPOCHS} epochs:")
overfitted, overfitted_curves = train([16, 1], weight_decay=0)

# %% [markdown]
# The training loss is close to 0, but the validation loss is high, so the model is bad. Part of
# each patient's outcome is random, and no feature can predict it. This random part is called
# *noise*. The network has learned a complicated function that fits the noise in these 80 patients,
# and that function makes poor predictions for other patients. This problem is called *overfitting*.
# The training loss can never reveal overfitting, so we need held-out data to detect it. The
# opposite problem, in which a model fits even its training set poorly, is called *underfitting*.
#
# There is another possible explanation: perhaps the patients in the validation set are just harder
# to predict. In that case, the validation loss would have been high from the start of training. Let
# us check.

# %%
lowest = min(overfitted_curves["validation"])
print(f"  Earlier in training, the validation loss was as low as {lowest:.3f}.")

# %% [markdown]
# The validation loss was much lower earlier, so it was the extra training that made the model
# worse. We will now try three ways to reduce overfitting. All three are forms of regularization.
#
# ## First method: weight decay
#
# To fit noise, the network's output must change sharply between similar patients, and sharp changes
# need large weights. Weight decay adds a penalty of decay · w²/2 to the loss for each parameter w.
# This penalty is also called *L2 regularization*. The gradient of the penalty is decay · w, so each
# update moves every weight a little toward 0. A weight therefore stays large only if it reduces the
# error for many patients.

# %%
print("With weight decay:")
decayed, decayed_curves = train([16, 1], weight_decay=0.1)

# %% [markdown]
# ## Second method: early stopping
#
# A network tends to learn the general pattern first, and the noise later. So we save a copy of the
# model whenever the validation loss is the lowest so far, and we stop training when the validation
# loss has not improved for 20 epochs. This method is called *early stopping*. To make `fit` stop,
# we raise `StopIteration` in `on_epoch`.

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
plot_learning_curves(overfitted_curves, left).set_title("No regularization")
plot_learning_curves(decayed_curves, right).set_title("With weight decay")
left.annotate(
    "kept by early stopping",
    (best_epoch, best_loss),
    (8, 1.3),
    arrowprops={"arrowstyle": "->"},
)
left.set_ylim(0, 1.4 * max(overfitted_curves["validation"][-1], 1))
show(figure, "08_regression.png")

# %% [markdown]
# ## Third method: a smaller model
#
# In lesson 7, a single neuron did as well as the MLP, so we try a single neuron here too. It has
# only 11 parameters and no activation function. Its output is an affine function of the features,
# so it cannot curve to follow the noise. This model is known as *linear regression*.

# %%
print("With a single neuron:")
neuron, _ = train([1], weight_decay=0)

# %% [markdown]
# ## Comparing the models on the test set
#
# We have now made all our choices, so we can use the test set. The baseline always predicts the
# mean target of the training set.

# %%
results = {
    "baseline (mean)": float(np.mean(y[test] ** 2)),
    "no regularization": loss_on(test, overfitted),
    "weight decay": loss_on(test, decayed),
    "early stopping": loss_on(test, best),
    "single neuron": loss_on(test, neuron),
}
print(f"\nLoss on {len(test)} test patients:")
for name, result in results.items():
    print(f"  {name:<19}{result:.3f}")

# %% [markdown]
# All three methods make the training loss *higher*, but they make the test loss lower. The single
# neuron does about as well as the network with weight decay or early stopping. So these two methods
# remove the overfitting that the hidden layer caused, but on this dataset the hidden layer still
# brings no benefit.
#
# ## How much of a score is chance?
#
# A model's test loss can be far from its validation loss, although the model was trained on neither
# set. The difference is due to chance, because we split the patients at random. A few large errors
# make up much of the mean squared error, and a group of 100 patients may happen to include many or
# few of these errors. To see how much this matters, we compute the loss of the network without
# regularization on many other random groups of 100 held-out patients.

# %%
unseen = np.concatenate([validation, test])
squared_errors = (overfitted.predict(X[unseen]) - y[unseen]) ** 2
worst = np.sort(squared_errors)[-len(squared_errors) // 10 :]
fraction = worst.sum() / squared_errors.sum()
print(f"\nThe 10% of patients with the largest errors make up {fraction:.0%} of the loss.")
groups = [rng.choice(squared_errors, 100, replace=False).mean() for _ in range(10_000)]
low, high = np.percentile(groups, [2.5, 97.5])  # without the lowest and the highest 2.5%
print(f"In 95% of random groups of 100 patients, the loss is from {low:.2f} to {high:.2f}.")
ours = loss_on(validation, overfitted)
verdict = "an ordinary split" if low <= ours <= high else "an unusual split"
print(f"On our validation set the loss is {ours:.2f}, so we have {verdict}.")

# %% [markdown]
# Even with an ordinary split, chance can raise or lower the loss by 10% or more. About 5% of splits
# give a loss outside the printed range. The split with the default seed is one of those. Its
# validation set makes the overfitting look worse than it really is. The test set is larger, and it
# confirms that the network overfits. In general, do not trust a small difference between two scores
# that were measured on a small set.
#
# ## Try it
#
# 1. Would more training data prevent the overfitting? Swap the names `training` and `test` in the
#    line that splits the patients, so that the training set has 262 patients. Look at the two
#    learning curves without regularization.
# 2. Change the weight decay from 0.1 to 0.001, and then to 10. What goes wrong in each case?
#
# The answers are in `demos/answers/08.md`.
#
# ## Next
#
# Go on to lesson 9, `demos/09_vanishing_gradients.py`.
