"""How well the lessons' models do, as the mean over the folds and seeds 0 to 4.

python accuracy.py [processed.cleveland.data]
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "demos"))
SEEDS = range(5)


def diagnosis(name: str, X: Any, y: Any, categories: list[int]) -> None:
    runs = [import_module("07_diagnosis").cross_validate(X, y, categories, seed) for seed in SEEDS]
    for model in runs[0]:
        accuracy, _, _, auc = np.mean([run[model].scores for run in runs], axis=(0, 1))
        print(f"{name}, {model}: accuracy {accuracy:.3f}, ROC AUC {auc:.3f}")


def main() -> None:
    X, y = import_module("07_diagnosis").breast_cancer()
    diagnosis("Breast cancer", X, y, [])
    for path in sys.argv[1:]:
        heart = import_module("heart")
        X, y = heart.read_heart(Path(path))
        diagnosis("Heart disease", X, y, heart.CATEGORIES)

    lesson = import_module("08_regression")
    for name, nouts in lesson.LAYERS.items():
        scores = [lesson.cross_validate(nouts, seed)[1] for seed in SEEDS]
        print(f"Diabetes, {name}: R^2 {np.mean(scores):.3f}")

    lesson = import_module("06_moons")
    scores = [lesson.accuracy_on_fresh_points(lesson.train(seed)[0], seed) for seed in SEEDS]
    print(f"Moons: accuracy {np.mean(scores):.3f}")

    lesson, scores, seconds = import_module("11_digits"), [], []
    for seed in SEEDS:
        (X, X_test, y, y_test), model = lesson.split(seed), lesson.new_model(seed)
        seconds.append(lesson.train(model, X, y, lesson.EPOCHS, seed))
        scores.append(np.mean(model.predict(X_test).argmax(axis=1) == y_test))
    print(f"Digits: accuracy {np.mean(scores):.3f}, trained in {np.mean(seconds):.2f} s")


if __name__ == "__main__":
    main()
