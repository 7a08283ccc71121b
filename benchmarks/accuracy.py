"""How well the lessons' models do, as the mean over seeds 0 to 4. It runs the lessons themselves.

python accuracy.py [processed.cleveland.data]
"""

import io
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

DEMOS = Path(__file__).parents[1] / "demos"
sys.path.insert(0, str(DEMOS))


def runs(lesson: str, *options: str) -> list[dict[str, Any]]:
    """For each seed, the variables that the lesson ends with."""
    results = []
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        for seed in range(5):
            sys.argv[1:] = ["--seed", str(seed), "--out", folder, *options]
            results.append(runpy.run_path(str(DEMOS / lesson), run_name="__main__"))
    return results


def main(heart_files: list[str]) -> None:
    for options in [[], *(["--heart", path] for path in heart_files)]:
        results = runs("07_diagnosis.py", *options)
        for model in results[0]["means"]:
            accuracy, _, _, auc = np.mean([run["means"][model] for run in results], axis=0)
            print(f"{results[0]['disease']}, {model}: accuracy {accuracy:.3f}, AUC {auc:.3f}")
    results = runs("08_regression.py")
    for model in results[0]["results"]:
        print(f"diabetes, {model}: loss {np.mean([run['results'][model] for run in results]):.3f}")
    for lesson in ("06_moons.py", "11_digits.py", "13_attention.py"):
        print(f"{lesson}: accuracy {np.mean([run['accuracy'] for run in runs(lesson)]):.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
