"""Lesson 8: predict a number, how far diabetes has progressed after a year.

The data, which scikit-learn ships, is from Efron, Hastie, Johnstone and Tibshirani (2004).
This is a lesson, not a medical tool.
"""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from common import command_line, keep
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from micrograd_nn import MLP, Adam, fit, mse

LAYERS = {"linear": [1], "MLP": [8, 1]}  # with one layer, the network is an affine map


def cross_validate(nouts: list[int], seed: int) -> tuple[Any, list[float]]:
    """Each patient's prediction from the fold that held them out, and each fold's R²."""
    X, y = load_diabetes(return_X_y=True)
    predictions, scores = np.zeros(len(y)), []
    for seen, unseen in KFold(5, shuffle=True, random_state=seed).split(X):
        # Scale the targets too: weights start near 1, and would need ages to reach 300.
        scale, centre, spread = StandardScaler().fit(X[seen]), y[seen].mean(), y[seen].std()
        model = MLP(X.shape[1], nouts, "tanh", seed=seed)
        optimizer = Adam(model.parameters(), lr=0.02, weight_decay=0.03)

        def slow_down(epoch: int, loss: float, optimizer: Adam = optimizer) -> None:
            optimizer.lr *= 0.9

        fit(
            model, scale.transform(X[seen]), (y[seen] - centre) / spread,
            loss=mse, optimizer=optimizer, epochs=30, batch_size=16, seed=seed, on_epoch=slow_down,
        )  # fmt: skip
        predictions[unseen] = centre + spread * np.array(model.predict(scale.transform(X[unseen])))
        scores.append(r2_score(y[unseen], predictions[unseen]))
    return predictions, scores


def main() -> None:
    options = command_line(__doc__).parse_args()
    y = load_diabetes().target
    figure, axes = plt.subplots(1, 2, figsize=(11, 5.5), sharey=True)
    print("R^2 on held-out patients, over 5 folds (0 is guessing the mean, 1 is perfect):")
    scores = {}
    for (name, nouts), ax in zip(LAYERS.items(), axes, strict=True):
        predictions, scores[name] = cross_validate(nouts, options.seed)
        print(f"  {name:<7}{np.mean(scores[name]):.3f} +/- {np.std(scores[name], ddof=1):.3f}")
        ax.scatter(y, predictions, s=14, color="#0072B2", alpha=0.6)
        ax.axline((150, 150), slope=1, color="black", linestyle="--", label="perfect")
        title = f"{name}: R² = {np.mean(scores[name]):.3f}"
        ax.set(title=title, xlabel="true progression", ylabel="predicted progression")
        ax.legend()
    better = np.mean(scores["MLP"]) - np.mean(scores["linear"]) > np.std(scores["MLP"], ddof=1)
    verdict = "beats" if better else "does not beat"
    print(f"Notice: the MLP {verdict} the linear model by more than the spread.")
    keep(figure, options.out / "08_regression.png")


if __name__ == "__main__":
    main()
