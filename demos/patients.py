"""Helper functions for lesson 7: loading and preprocessing the data, a baseline, and two plots.

You do not need to read this file to follow the lesson.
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
    """Return X, y, the name of the disease, and the column numbers of the categorical features."""
    if heart_file:
        X, y, categories = open_heart(heart_file)
        return X, y, "heart disease", categories
    X, is_benign = load_breast_cancer(return_X_y=True)
    y, disease = 1 - is_benign, "a malignant tumour"
    print(f"{len(y)} patients, {sum(y)} with {disease}; {X.shape[1]} features per patient.")
    return X, y, disease, []


def prepare(
    X_train: np.ndarray, X_test: np.ndarray, categories: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Preprocess the training set and the test set, so that a neural network can use them.

    A missing value is replaced by a typical value of its column. A numerical feature is
    standardized. A categorical feature, such as the type of chest pain, becomes one column of 0s
    and 1s for each type, which is called one-hot encoding. To avoid data leakage, the typical
    values, means, standard deviations and types all come from `X_train` only.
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
    """Train scikit-learn's logistic regression, and return its probabilities for `X_test`."""
    # Scaling each example's loss by this number has the same effect as our weight decay.
    importance = np.full(len(y_train), 1 / (weight_decay * len(y_train)))
    neuron = LogisticRegression().fit(X_train, y_train, sample_weight=importance)
    return np.asarray(neuron.predict_proba(X_test)[:, 1])


def plot_predictions(
    p: np.ndarray, y: np.ndarray, threshold: float, curves: Axes, matrix: Axes
) -> None:
    """Plot sensitivity and specificity at every threshold, and the confusion matrix at this one."""
    thresholds = np.linspace(0, 1, 201)
    sensitivity = [(p[y == 1] > t).mean() for t in thresholds]
    specificity = [(p[y == 0] <= t).mean() for t in thresholds]
    curves.plot(thresholds, sensitivity, color="#009E73", linewidth=2.5, label="sensitivity")
    curves.plot(thresholds, specificity, "-.", color="#CC79A7", linewidth=2.5, label="specificity")
    curves.axvline(threshold, color="black", linestyle=":", label=f"our threshold, {threshold}")
    curves.set(
        title="Sensitivity and specificity of the MLP",
        xlabel='threshold (predict "sick" if p is above it)',
        ylabel="fraction classified correctly",
    )
    curves.grid(alpha=0.3)
    curves.legend(loc="lower center", framealpha=1)

    classes = ["healthy", "sick"]
    ConfusionMatrixDisplay.from_predictions(
        y, p > threshold, display_labels=classes, ax=matrix, cmap="Blues", colorbar=False
    )
    matrix.set(title="Confusion matrix of the MLP", xlabel="predicted class", ylabel="true class")
