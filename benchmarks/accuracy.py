"""Run the lessons with seeds 0 to 4, and print the mean score of each of their models.

Usage: python3 benchmarks/accuracy.py [processed.cleveland.data]
"""

import io
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

DEMOS = Path(__file__).parents[1] / "demos"
sys.path.insert(0, str(DEMOS))


def runs(lesson: str, *options: str) -> list[dict[str, Any]]:
    """Run the lesson once per seed, and return the global variables from each run."""
    results = []
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        for seed in range(5):
            sys.argv[1:] = ["--seed", str(seed), "--out", folder, *options]
            results.append(runpy.run_path(str(DEMOS / lesson), run_name="__main__"))
    return results


def auc(run: dict[str, Any], model: str) -> float:
    """Return the area under the ROC curve, averaged over the folds of lesson 7."""
    y, p = run["y"], run["p"][model]
    return float(np.mean([roc_auc_score(y[rows], p[rows]) for _, rows in run["folds"]]))


def main(heart_files: list[str]) -> None:
    for options in [[], *(["--heart", path] for path in heart_files)]:
        results = runs("07_diagnosis.py", *options)
        for model in results[0]["means"]:
            accuracy = np.mean([run["means"][model][0] for run in results])
            area = np.mean([auc(run, model) for run in results])
            print(f"{results[0]['disease']}, {model}: accuracy {accuracy:.3f}, AUC {area:.3f}")
    for lesson in ("06_moons.py", "11_digits.py"):
        print(f"{lesson}: accuracy {np.mean([run['accuracy'] for run in runs(lesson)]):.3f}")
    for lesson, variable, measure in [
        ("08_regression.py", "results", "loss"),
        ("13_attention.py", "accuracies", "accuracy"),
        ("14_language_model.py", "results", "loss"),
    ]:
        tables = [run[variable] for run in runs(lesson)]
        for model in tables[0]:
            print(f"{lesson}, {model}: {measure} {np.mean([t[model] for t in tables]):.3f}")
    tables = [run["accuracies"] for run in runs("15_convolution.py")]
    for model in tables[0]["centred"]:
        scores = [f"{kind} {np.mean([t[kind][model] for t in tables]):.3f}" for kind in tables[0]]
        print(f"15_convolution.py, {model}: accuracy", *scores)


if __name__ == "__main__":
    main(sys.argv[1:])
