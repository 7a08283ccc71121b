"""Lesson 11: the same mathematics on NumPy arrays, fast enough to read handwriting.

The digits, which scikit-learn ships, are from Alpaydin and Kaynak.
"""

import time
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from common import command_line, keep
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from micrograd_nn import MLP, Adam, cross_entropy, fit
from micrograd_nn.tensor import TensorMLP, verify

BATCH, EPOCHS = 64, 60


def split(seed: int) -> Any:
    X, y = load_digits(return_X_y=True)
    return train_test_split(X / 16, y, test_size=0.25, stratify=y, random_state=seed)


def train(model: MLP, X: Any, y: Any, epochs: int, seed: int) -> float:
    """The same call for either backend. Returns the seconds that it took."""
    optimizer = Adam(model.parameters(), lr=0.003, weight_decay=0.0003)
    start = time.perf_counter()
    fit(
        model,
        X,
        y,
        loss=cross_entropy,
        optimizer=optimizer,
        epochs=epochs,
        batch_size=BATCH,
        seed=seed,
    )
    return time.perf_counter() - start


def new_model(seed: int) -> TensorMLP:
    return TensorMLP(64, [96, 10], "relu", seed=seed)


def main() -> None:
    options = command_line(__doc__).parse_args()
    X, X_test, y, y_test = split(options.seed)
    model = new_model(options.seed)
    print(f"{model}\n{verify(model, X[:BATCH], y[:BATCH], cross_entropy)}\n")

    seconds = train(model, X, y, EPOCHS, options.seed)
    answers = model.predict(X_test).argmax(axis=1)
    wrong = np.flatnonzero(answers != y_test)
    print(f"Trained in {seconds:.2f} s. Accuracy on {len(y_test)} held-out digits: ", end="")
    print(f"{1 - len(wrong) / len(y_test):.3f}\n")

    batch = X[:BATCH], y[:BATCH]
    scalar = train(model.to_mlp(), *batch, 5, options.seed) / 5
    tensor = train(TensorMLP.from_mlp(model), *batch, 200, options.seed) / 200
    print(f"One step on {BATCH} digits: scalar {scalar * 1e3:.0f} ms, NumPy {tensor * 1e3:.2f} ms.")
    print(
        "Notice: the arithmetic is the same. Python's overhead is paid per array, not per number."
    )

    shown = wrong[:18]
    rows = max(1, -(-len(shown) // 6))
    figure, axes = plt.subplots(rows, 6, figsize=(12, 2.3 * rows + 0.6))
    figure.suptitle(f"{len(shown)} of its {len(wrong)} mistakes on {len(y_test)} held-out digits")
    for ax in axes.flat:
        ax.set_axis_off()
    for i, ax in zip(shown, axes.flat, strict=False):
        ax.imshow(X_test[i].reshape(8, 8), cmap="gray_r")
        ax.set_title(f"{y_test[i]}, read as {answers[i]}")
    keep(figure, options.out / "11_digits.png")


if __name__ == "__main__":
    main()
