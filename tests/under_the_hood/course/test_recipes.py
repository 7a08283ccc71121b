"""The manual's complete programs do what their pages say. The tests run the pages' own code."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from sklearn.datasets import load_diabetes

from micrograd_nn import SGD, fit
from micrograd_nn.tensor import TensorMLP

ROOT = Path(__file__).parents[3]
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]


def block(page, *texts):
    """Return the page's first example that contains all the texts."""
    examples = re.findall(
        r"(?s)```py(?:thon)?\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8")
    )
    return next(code for code in examples if all(text in code for text in texts))


def table_block(*texts):
    return block("your-own-table.md", *texts)


def with_seed(code, seed):
    assert code.count("SEED = 0\n") == 1
    return code.replace("SEED = 0\n", f"SEED = {seed}\n")


def run(code, folder, **names):
    """Run the code in this process, starting with the given variables. Return all its variables."""
    with chdir(folder):
        exec(code, names)
    return names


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
    program = block("quickstart.md", "load_wine", "save(")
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


@pytest.mark.parametrize("seed", SEEDS)
def test_the_regression_beats_its_baseline_and_predicts_from_its_files(seed, tmp_path, capsys):
    program = with_seed(block("quickstart.md", "load_diabetes", "save("), seed)
    found = run(program, tmp_path)
    network, baseline, score = map(float, re.findall(r": (.*)", capsys.readouterr().out))
    assert network < 0.9 * baseline
    assert baseline == pytest.approx(66, abs=15)  # the mean distance of all targets from their mean

    X, y = load_diabetes(return_X_y=True, scaled=False)
    line = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0]
    assert score == pytest.approx(line @ [*found["new_patient"], 1], rel=0.15)

    imports = "".join(re.findall(r"(?m)^(?:import|from) .*\n", program))
    run(imports + program[program.index("model = load(") :], tmp_path)
    assert capsys.readouterr().out.endswith(f": {score:.0f}\n")


def orders_of_fit(rows, epochs, seed):
    """Return the order in which `fit` visits the rows in each epoch, by using them as targets."""
    model, visited = TensorMLP(1, [1], seed=0), []

    def loss(outputs, targets):
        visited.append([int(row) for row in targets])
        return outputs.sum()

    settings = {"epochs": epochs, "batch_size": rows, "seed": seed}
    optimizer = SGD(model.parameters(), lr=0.1)
    fit(model, np.zeros((rows, 1)), np.arange(rows), loss=loss, optimizer=optimizer, **settings)
    return visited


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_from_the_same_weights_and_batches_pytorch_has_the_quickstarts_losses(seed, tmp_path):
    torch = pytest.importorskip("torch")
    ours = run(with_seed(block("quickstart.md", "load_wine", "save("), seed), tmp_path)
    plt.close("all")

    program = with_seed(block("micrograd-and-pytorch.md", "load_wine", "state_dict"), seed)
    start = program.index("optimizer = ")
    theirs = run(program[:start], tmp_path)
    initial = TensorMLP(13, [16, 3], seed=seed).matrices()
    for linear, (A, b) in zip(theirs["model"].layers[::2], initial, strict=True):
        linear.load_state_dict({"weight": torch.tensor(A), "bias": -torch.tensor(b)})

    # The page's DataLoader asks its sampler for a new order in each epoch.
    sampler = theirs["train_loader"].batch_sampler
    assert isinstance(sampler.sampler, torch.utils.data.RandomSampler)
    orders = iter(orders_of_fit(len(ours["y_train"]), len(ours["losses"]), seed))

    class SameOrder:
        def __iter__(self):
            return iter(next(orders))

    sampler.sampler = SameOrder()
    with chdir(tmp_path):
        exec(program[start:], theirs)
    assert theirs["losses"] == pytest.approx(ours["losses"], rel=1e-4)  # float32 has 7 digits
    assert theirs["logits"].tolist() == pytest.approx(list(ours["logits"]), abs=1e-4)


def preprocessing(seed):
    return with_seed(table_block("train_test_split(") + table_block("ColumnTransformer("), seed)


def training(seed):
    return preprocessing(seed) + table_block("loss=bce")


def run_on(patients, categories, code, folder):
    return run(code, folder, pd=pd, patients=patients, NUMERIC=["age"], CATEGORICAL=categories)


@pytest.fixture(scope="module", params=SEEDS)
def recipe(request, tmp_path_factory):
    """Run the table recipe until it has saved its file. Return its variables and its folder."""
    code = table_block("default_rng") + training(request.param) + table_block("pickle.dumps")
    folder = tmp_path_factory.mktemp("recipe")
    return run(code, folder) | {"folder": folder}


def standardized(age, recipe):
    """Compute the age feature from the training set, without scikit-learn."""
    ages = recipe["X_train"].age
    median = statistics.median(ages.dropna())
    filled = list(ages.fillna(median))
    return ((median if age is None else age) - statistics.mean(filled)) / statistics.pstdev(filled)


def encoded(recipe, **patient):
    return recipe["preprocessor"].transform(pd.DataFrame([patient])).iloc[0].to_dict()


def test_the_model_learns_the_rule_that_generated_the_data(recipe):
    assert np.mean((recipe["probabilities"] > 0.5) == recipe["y_test"]) > 0.8


def test_patients_who_did_not_answer_are_not_trained_on_as_non_smokers(recipe):
    smoker, features = recipe["X_train"].smoker, recipe["features"]
    assert smoker.isna().any()
    assert list(features.smoker_nan) == list(smoker.isna())
    assert list(features.smoker_no) == list(smoker == "no")
    assert list(features.smoker_yes) == list(smoker == "yes")


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_new_patient_can_have_missing_values(recipe, missing):
    age = standardized(None, recipe)
    expected = {"age": age, "smoker_nan": 1, "smoker_no": 0, "smoker_yes": 0}
    assert encoded(recipe, age=missing, smoker=missing) == pytest.approx(expected)


def through_a_csv_file(table, folder):
    table.to_csv(folder / "patients.csv", index=False)
    return run(table_block('read_csv("patients.csv"'), folder)["patients"]


@pytest.mark.parametrize("with_missing", [False, True])
@pytest.mark.parametrize(
    "load",
    [
        lambda table, _: table,
        through_a_csv_file,
        lambda table, _: table.convert_dtypes(),
        lambda table, _: table.astype(dict.fromkeys(["text", "code", "flag"], "category")),
    ],
    ids=["typed", "CSV", "nullable", "category"],
)
def test_every_kind_of_category_is_encoded_alike_for_training_and_for_a_new_patient(
    load, with_missing, tmp_path
):
    kinds = {"text": ["None", "mild"], "code": [10, 3], "flag": [False, True]}
    rows = [{name: values[i % 2] for name, values in kinds.items()} for i in range(24)]
    if with_missing:
        rows[::3] = [dict.fromkeys(kinds)] * 8
    patients = load(pd.DataFrame(rows).assign(age=range(24), sick=[False, True] * 12), tmp_path)
    found = run_on(patients, kinds, preprocessing(0), tmp_path)

    for i, trained in found["features"].iterrows():
        one_hot = [rows[i][name] == value for name in kinds for value in [*kinds[name], None]]
        assert list(trained)[1:] == one_hot
    examples = found["features"].drop_duplicates(found["features"].columns[1:])
    for i, trained in examples.iterrows():
        assert encoded(found, age=i, **rows[i]) == trained.to_dict()

    assert list(encoded(found, age=1, **dict.fromkeys(kinds)).values())[1:] == [0, 0, 1] * 3
    for mistake in [{"text": "Mild"}, {"code": 4}, {"code": "3"}, {"flag": "true"}]:
        with pytest.raises(ValueError, match="unknown categories"):
            encoded(found, age=1, **rows[1] | mistake)


@pytest.mark.parametrize("rare", ["former", None])
def test_a_category_that_falls_only_in_the_test_set_does_not_stop_the_program(rare, recipe):
    patients = recipe["patients"].fillna({"smoker": "no"})
    patients.loc[recipe["X_test"].index[0], "smoker"] = rare
    categories = {"smoker": ["no", "yes", "former"]}
    found = run_on(patients, categories, training(recipe["SEED"]), recipe["folder"])
    assert set(found["X_train"].smoker) == {"yes", "no"}
    assert np.mean((found["probabilities"] > 0.5) == found["y_test"]) > 0.8


@pytest.mark.parametrize("part", ["X_train", "X_test"])
def test_a_misspelled_category_in_the_dataset_raises_an_error(part, recipe):
    patients = recipe["patients"].copy()
    patients.loc[recipe[part].index[0], "smoker"] = "Yes"
    with pytest.raises(ValueError, match="'Yes'"):
        run_on(patients, recipe["CATEGORICAL"], training(recipe["SEED"]), recipe["folder"])


def test_a_label_in_text_is_converted_and_may_be_missing_but_not_misspelled(tmp_path):
    code = table_block('dropna(subset="diagnosis")')
    found = run(code, tmp_path, patients=pd.DataFrame({"diagnosis": ["sick", None, "healthy"]}))
    assert list(found["patients"].sick) == [1, 0]
    with pytest.raises(ValueError):
        run(code, tmp_path, patients=pd.DataFrame({"diagnosis": ["sick", "Sick"]}))


def test_a_new_process_predicts_for_one_raw_patient_from_the_saved_file(recipe):
    output = run_script(table_block("pickle.loads") + "print(probability)", recipe["folder"])
    verdict, probability = output.split()
    assert verdict == "sick"  # the rule that generated the data: 58 + 20 > 65

    (A1, b1), (A2, b2) = recipe["model"].matrices()
    x = np.array([standardized(58, recipe), 0, 1, 0])
    (logit,) = A2 @ np.tanh(A1 @ x - b1) - b2
    assert float(probability) == pytest.approx(1 / (1 + np.exp(-logit)), abs=1e-12)


def test_a_non_smoker_of_the_same_age_is_predicted_to_be_healthy(recipe):
    patient = recipe["preprocessor"].transform(pd.DataFrame([{"age": 58, "smoker": "no"}]))
    assert recipe["model"].predict(patient)[0] < 0.5  # 58 < 65


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("HEART_DATA"), reason="set HEART_DATA to the Cleveland file")
def test_the_recipe_works_on_the_cleveland_file(tmp_path):
    path = shutil.copy(os.environ["HEART_DATA"], tmp_path / "processed.cleveland.data")
    runs = [run(table_block("read_csv(", path.name) + training(s), tmp_path) for s in range(20)]
    accuracies = [np.mean((found["probabilities"] > 0.5) == found["y_test"]) for found in runs]
    assert np.mean(accuracies) == pytest.approx(0.83, abs=0.03)  # logistic regression has 0.84

    found = runs[0]
    assert found["X"].shape == (303, 13) and found["y"].sum() == 139
    lines = path.read_text("utf-8").splitlines()
    for i, trained in found["features"].iterrows():
        typed = lines[i].replace(".0,", ",").replace("?", "null")  # a person types 4, and not 4.0
        patient = dict(zip(found["NAMES"].split(), json.loads(f"[{typed}]")))
        assert encoded(found, **patient) == trained.to_dict()
