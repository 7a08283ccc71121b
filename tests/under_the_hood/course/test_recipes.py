"""The programs in the quickstart and in "Training on your own table" do what their pages say."""

import json
import os
import re
import statistics
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt

ROOT = Path(__file__).parents[3]
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]


def blocks(page):
    return re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))


def with_seed(code, seed):
    assert code.count("SEED = 0\n") == 1
    return code.replace("SEED = 0\n", f"SEED = {seed}\n")


def run_script(code, folder):
    """Run the code in a new process, which shares no variables with the test. Return its output."""
    (folder / "program.py").write_text(code, "utf-8")
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths, "MPLBACKEND": "Agg"}
    done = subprocess.run(
        [sys.executable, "program.py"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("seed", SEEDS)
def test_the_quickstart_runs_as_a_script_in_an_empty_folder(seed, tmp_path):
    (program,) = blocks("quickstart.md")
    output = run_script(with_seed(program, seed), tmp_path)
    network, baseline, new_wine = (line.split(": ")[1] for line in output.splitlines())
    assert float(network) >= 0.91  # the lowest accuracy that the page reports
    assert baseline == f"{71 / 178:.2f}"  # 71 of the 178 wines are in the largest class
    assert new_wine == "class_0"  # its proline is 1180, and the other classes stay below 1000

    files = {path.name for path in tmp_path.iterdir()}
    assert files == {"program.py", "learning_curve.png", "model.json", "preprocessing.pkl"}
    assert plt.imread(tmp_path / "learning_curve.png").std() > 0
    layers = json.loads((tmp_path / "model.json").read_text("utf-8"))["phi"]
    assert [np.shape(layer["A"]) for layer in layers] == [(16, 13), (3, 16)]


@pytest.fixture(scope="module", params=SEEDS)
def recipe(request, tmp_path_factory):
    """Run the table recipe until it has saved its file. Return its variables and its folder."""
    code, _, _ = "".join(blocks("your-own-table.md")).partition(reloading_block())
    names = {"folder": tmp_path_factory.mktemp("recipe")}
    with chdir(names["folder"]):
        exec(with_seed(code, request.param), names)
    return names


def reloading_block():
    (block,) = (code for code in blocks("your-own-table.md") if "pickle.loads" in code)
    return block


def standardized(age, recipe):
    """Compute the age feature from the training set, without scikit-learn."""
    ages = recipe["X_train"].age
    median = statistics.median(ages.dropna())
    filled = list(ages.fillna(median))
    return ((median if age is None else age) - statistics.mean(filled)) / statistics.pstdev(filled)


def encoded(recipe, **patient):
    return recipe["preprocessor"].transform(pd.DataFrame([patient])).iloc[0].to_dict()


def test_patients_who_did_not_answer_are_not_trained_on_as_non_smokers(recipe):
    smoker, features = recipe["X_train"].smoker, recipe["features"]
    assert smoker.isna().any()
    assert list(features.smoker_missing) == list(smoker.isna())
    assert list(features.smoker_no) == list(smoker == "no")
    assert list(features.smoker_yes) == list(smoker == "yes")


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_new_patient_can_have_missing_values(recipe, missing):
    age = standardized(None, recipe)
    expected = {"age": age, "smoker_missing": 1, "smoker_no": 0, "smoker_yes": 0}
    assert encoded(recipe, age=None, smoker=missing) == pytest.approx(expected)


def test_an_unseen_category_gives_a_warning_and_matches_no_known_category(recipe):
    with pytest.warns(UserWarning, match="unknown categories"):
        row = encoded(recipe, age=58, smoker="former")
    assert row["smoker_missing"] == row["smoker_no"] == row["smoker_yes"] == 0


def test_a_new_process_predicts_for_one_raw_patient_from_the_saved_file(recipe):
    output = run_script(reloading_block() + "print(probability)", recipe["folder"])
    verdict, probability = output.split()
    assert verdict == "sick"  # the rule that generated the data: 58 + 20 > 65

    (A1, b1), (A2, b2) = recipe["model"].matrices()
    x = np.array([standardized(58, recipe), 0, 0, 1])
    (logit,) = A2 @ np.tanh(A1 @ x - b1) - b2
    assert float(probability) == pytest.approx(1 / (1 + np.exp(-logit)), abs=1e-12)


def test_a_non_smoker_of_the_same_age_is_predicted_to_be_healthy(recipe):
    patient = recipe["preprocessor"].transform(pd.DataFrame([{"age": 58, "smoker": "no"}]))
    assert recipe["model"].predict(patient)[0] < 0.5  # 58 < 65
