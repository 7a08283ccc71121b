"""Lesson 7's chores: loading and preparing its table, scikit-learn's neuron, and two pictures.

The lesson can be followed without reading this.
"""

from pathlib import Path

import numpy as np
from heart import open_heart
from matplotlib.axes import Axes
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def load_patients(heart_file: str | Path | None) -> tuple[np.ndarray, np.ndarray, str, list[int]]:
    """X, y, the name of the disease, and which columns of X are categories."""
    if heart_file:
        X, y, categories = open_heart(heart_file)
        return X, y, "heart disease", categories
    X, is_benign = load_breast_cancer(return_X_y=True)
    y, disease = 1 - is_benign, "a malignant tumour"
    print(f"{len(y)} patients, {sum(y)} with {disease}; {X.shape[1]} measurements of each.")
    return X, y, disease, []


def prepare(
    X_train: np.ndarray, X_test: np.ndarray, categories: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Both tables, ready for a network. All that this needs to know comes from `X_train`.

    A missing cell gets a typical value of its column. A measurement is scaled. A category, such as
    the type of chest pain, becomes one column of 0s and 1s for each type.
    """
    for_categories = make_pipeline(
        SimpleImputer(strategy="most_frequent", keep_empty_features=True),
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    for_numbers = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
    )
    steps = make_column_transformer((for_categories, categories), remainder=for_numbers)
    return steps.fit_transform(X_train), steps.transform(X_test)


def best_neuron(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, weight_decay: float
) -> np.ndarray:
    """The answers of one sigmoid neuron, which statisticians call *logistic regression*."""
    importance = np.full(len(y_train), 1 / (weight_decay * len(y_train)))  # gives that weight decay
    neuron = LogisticRegression().fit(X_train, y_train, sample_weight=importance)
    return np.asarray(neuron.predict_proba(X_test)[:, 1])


def plot_answers(p: np.ndarray, y: np.ndarray, cut: float, trade: Axes, counts: Axes) -> None:
    """What every cut would do, and what this one does."""
    cuts = np.linspace(0, 1, 201)
    found = [(p[y == 1] > c).mean() for c in cuts]
    cleared = [(p[y == 0] <= c).mean() for c in cuts]
    trade.plot(cuts, found, color="#009E73", linewidth=2.5, label="ill found")
    trade.plot(cuts, cleared, "-.", color="#CC79A7", linewidth=2.5, label="well cleared")
    trade.axvline(cut, color="black", linestyle=":", label=f"our cut, {cut}")
    trade.set(title="The MLP, at every cut", xlabel='say "ill" if p is above', ylabel="share")
    trade.grid(alpha=0.3)
    trade.legend(loc="lower center", framealpha=1)

    ConfusionMatrixDisplay.from_predictions(
        y, p > cut, display_labels=["well", "ill"], ax=counts, cmap="Blues", colorbar=False
    )
    counts.set(title="The MLP at our cut, in patients", xlabel="predicted", ylabel="true")
