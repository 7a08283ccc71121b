"""Every lesson runs, as a script and as a notebook, and its conclusions follow from its output.

By default the lessons run in this process, without their slow side experiments. LESSON_SEEDS=10
also runs each as a whole script, on ten seeds. NOTEBOOKS=1 runs the notebooks.
"""

import cProfile
import io
import itertools
import math
import os
import pstats
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import common
import matplotlib
import numpy as np
import pytest
from heart import COLUMNS, open_heart, read_heart

from micrograd_nn import MLP, SGD, Neuron, Value, cross_entropy, fit, mse
from micrograd_nn.tensor import Tensor

DEMOS = Path(__file__).parents[2] / "demos"
LESSONS = sorted(path.name for path in DEMOS.glob("[0-9]*.py"))
RANDOM = ("01", "03", "04", "06", "07", "08", "09", "10", "11", "12", "13", "14")
SEEDS = range(int(os.environ.get("LESSON_SEEDS", 1)))
RUNS = [(name, seed) for seed in SEEDS for name in LESSONS if not seed or name[:2] in RANDOM]
if not os.environ.get("LESSON_SEEDS"):
    RUNS = RUNS[:3]  # the quickest, to try the command line

# For each lesson: a pattern with a # for each figure, and what the lesson says of those figures.
CLAIMS = {
    "00": [("small.*loss #.*right.*loss #.*large.*loss #", lambda a, b, c: b < 0.01 < a < 16 < c)],
    "01": [("step 30: output +#", lambda output: abs(output - 0.8) < 0.01)],
    "02": [("E = #, and", lambda loss: abs(loss - 0.2983711) < 1e-4)],
    "03": [
        ("differ by at most #:", lambda gap: gap < 1e-15),
        (  # (z/√(1 + z²))′ = 5^(−3/2) at 2
            r"hasty slope passes at 0.*hasty slope fails at 2.*differences give #\..*"
            "careful slope passes at 0.*careful slope passes at 2",
            lambda slope: math.isclose(slope, 5**-1.5, rel_tol=1e-5),
        ),
    ],
    "04": [
        (r"\[0.0, 0.0, 0.0\].*AND: right after # .*XOR: still wrong", lambda epochs: epochs < 100),
        (r"a sigmoid: \[#, #, #\]", lambda *gradients: any(gradients)),
        (r"not AND':  0 1 1 0.*1 \+ 1 = # #", lambda carry, digit: (carry, digit) == (1, 0)),
    ],
    "05": [  # h²/8 is the error bound of interpolation
        (" 12  #.* 24  #", lambda a, b: 3.5 < a / b < 4.5 and b < (5 / 24) ** 2 / 8)
    ],
    "06": [
        ("still reaches #.*only #", lambda forgetful, mended: mended < 0.01 * forgetful),
        ("fresh points: #", lambda accuracy: accuracy > 0.97),
        (
            " 20 steps: +# +# +# +#.* 200 steps: +# +# +# +#",
            lambda *losses: min(losses[4:]) < min(losses[:4]) / 2,
        ),
        (
            " 10 times as strongly: +# +# +#",
            lambda plain, *others: max(others) < plain / 10,
        ),
        (
            " 10 times as strongly: +\\S+ +\\S+ +#.*100 times as strongly: +# +# +#",
            lambda before, plain, momentum, adam: adam == before and min(plain, momentum) > 0.5,
        ),
    ],
    "07": [
        (  # by z, the squared error has the gradient 2(p − 1)·p(1 − p), and cross-entropy p − 1
            r" 4 +\S+ +# .* -8 +\S+ +# +#",
            lambda right, wrong, bce: (right, wrong, bce) == (-0.0006, -0.0007, -0.9997),
        ),
        (
            "scikit-learn +#.*?neuron +#.*?MLP +#",
            lambda *a: min(a) > 0.96 and abs(a[0] - a[1]) < 0.015,
        ),
        ("MLP beats the majority.*MLP does not beat the single.*not a medical tool", lambda: True),
    ],
    "08": [
        ("training loss #.*training loss #", lambda free, decayed: free < 0.1 < decayed),
        ("validation loss #.*?as low as #", lambda last, lowest: lowest < 0.8 * last),
        ("make up #%.*from # to #", lambda share, low, high: share > 30 and high > 1.5 * low),
        (
            "mean +#.*remedy +#.*decay +#.*stopping +#",
            lambda mean, free, *remedies: max(remedies) < 0.9 * min(mean, free),
        ),
    ],
    "09": [
        ("tanh +#.*?sigmoid +#.*?weights +#", lambda healthy, *small: max(small) < 1e-3 * healthy),
        (
            r"gives #\..*?tanh +#.*?sigmoid +#.*?weights +#",
            lambda mean, learns, *stalls: learns < mean / 2 and np.allclose(stalls, mean, 0.02),
        ),
        # At nine in ten, fewer than one seed in a million gives 15 or less of 30.
        ("width 2,.*?; # lose", lambda blocked: blocked > 15),
        ("width 12, #%.*; # lose", lambda dead, blocked: 25 < dead < 40 and blocked < 3),
    ],
    "10": [("echoes #%", lambda share: share >= 99)],
    "11": [
        (r"X @ A.T = \[\[#, #\], \[#, #\]", lambda *rows: rows == (10 + 200, 30 + 400, 1, 3)),
        ("held-out digits: #", lambda accuracy: accuracy > 0.96),
    ],
    "12": [
        (
            r"forward mode: \[#, #\].*reverse mode: \[#, #\]",
            lambda *found: np.allclose(found, [1 / 2 + 5, 2 - math.cos(5)] * 2, 1e-14),
        )
    ],
    "13": [
        ("reverse +#%.*?reverse +#%.*?reverse +#%", lambda *shares: min(shares) > 95),
        (
            "Wiring, follow +#%.*Attention, follow +#%.*MLP, follow +#%",
            lambda fixed, attention, mlp: fixed < 10 and mlp < 50 and attention > 99,
        ),
        ("ring in #%", lambda share: share > 99),
    ],
    "14": [
        ("Counting pairs.*?out loss #.*?out loss #", lambda a, b: abs(a - b) < 0.03),
        (r"= layer\(h\).*? is #.*? is #", lambda replaced, added: replaced < 1e-6 < 0.1 < added),
        ("Counting pairs.*?out loss #.*Transformer:.*?out loss #", lambda a, b: b + 0.05 < a),
        ("writes, # are not in the list", lambda new: new > 75),
        ("grew from # to #", lambda first, last: last > 3 * first),
    ],
}

# A piece of text from each slow side experiment's cell, and the claims that need those cells.
SLOW_CELLS = ["show(animate_training", "At 60 times the rate", "cut_off = ", "blinkered = "]
SLOW_CLAIMS = {
    "09": [
        (
            r"gives #\..*the rate:.*sigmoid +#.*weights +#.*two layers +#",
            lambda mean, a, b, shallow: shallow < mean / 2 and np.allclose([a, b], mean, 0.02),
        ),
        (
            r"gives #\..*dead layer +#.*wide +#",
            lambda mean, narrow, wide: narrow >= mean and wide < mean / 2,
        ),
    ],
    "14": [
        (
            "Counting pairs.*?out loss #.*Transformer:.*?out loss #.*?out loss #.*?out loss #",
            lambda pairs, model, *rivals: model + 0.05 < min(rivals) and max(rivals) < pairs,
        ),
    ],
}
ALL_CLAIMS = {number: CLAIMS[number] + SLOW_CLAIMS.get(number, []) for number in CLAIMS}


def check(output, claims):
    for pattern, holds in claims:
        found = re.search(pattern.replace("#", r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)"), output, re.S)
        assert found and holds(*map(float, found.groups())), (pattern, output)


def check_pictures(script, output, folder):
    saved = set(re.findall(r"Saved .*[/\\](.*)", output))
    assert saved == {path.name for path in folder.glob("*")}
    assert saved or script.startswith("01")


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """Runs a lesson once, without its slow cells. Gives its variables, and its `printed` text."""

    @cache
    def lesson(number):
        path = DEMOS / LESSONS[number]
        cells = re.split(r"(?m)^(?=# %%)", path.read_text("utf-8"))
        quick = ["\n" * c.count("\n") if any(s in c for s in SLOW_CELLS) else c for c in cells]
        folder, names = tmp_path_factory.mktemp("lesson"), {"__name__": "__main__"}
        with (
            patch("sys.argv", [str(path), "--out", str(folder)]),
            patch.dict(vars(common.options)),
            matplotlib.rc_context(),
            redirect_stdout(io.StringIO()) as output,
        ):
            exec(compile("".join(quick), path, "exec"), names)
        return names | {"printed": output.getvalue(), "folder": folder}

    return lesson


@pytest.mark.parametrize("script", LESSONS)
def test_the_lessons_main_conclusions_hold(script, lesson):
    found = lesson(int(script[:2]))
    check(found["printed"], CLAIMS[script[:2]])
    check_pictures(script, found["printed"], found["folder"])
    assert found["printed"].replace(str(found["folder"]), "").isascii()


def run(script, folder, *arguments):
    """On a terminal that knows only ASCII, from another folder."""
    settings = {
        "PYTHONPATH": str(DEMOS.parent),
        "PYTHONIOENCODING": "ascii",
        "OMP_NUM_THREADS": "1",
    }
    command = [sys.executable, DEMOS / script, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def started(request, tmp_path_factory):
    """The selected lessons, run two at a time: for each, its folder and its output to come."""
    with ThreadPoolExecutor(2) as pool:
        runs = {}
        for item in request.session.items:
            if getattr(item, "function", None) is test_the_lesson_runs_and_its_conclusions_hold:
                script, seed = item.callspec.params["script"], item.callspec.params["seed"]
                folder = tmp_path_factory.mktemp("lesson")
                options = ["--seed", seed, "--out", "my pictures é"]
                runs[script, seed] = folder, pool.submit(run, script, folder, *options)
        yield runs


@pytest.mark.parametrize(("script", "seed"), RUNS)
def test_the_lesson_runs_and_its_conclusions_hold(script, seed, started):
    folder, output = started[script, seed]
    check(output.result(), ALL_CLAIMS[script[:2]])
    check_pictures(script, output.result(), folder / "my pictures é")


def test_lesson_1_needs_no_installed_package(tmp_path):
    command = [sys.executable, "-S", DEMOS / "01_tiny_engine.py"]
    check(subprocess.check_output(command, cwd=tmp_path, text=True), CLAIMS["01"])


@pytest.mark.parametrize("script", LESSONS)
def test_every_file_that_a_lesson_names_exists(script, project):
    paths = re.findall(r"`(\w+/[\w/.-]+\.\w+)`", (DEMOS / script).read_text("utf-8"))
    assert [path for path in paths if not (project / path).exists()] == []


def test_the_lessons_assign_each_exercise_and_numbered_test_once(project):
    text = "".join((DEMOS / script).read_text("utf-8") for script in LESSONS)
    tests = sorted(f"tests/{path.name}" for path in project.glob("tests/test_*.py"))
    assert re.findall(r"tests/test_\w+\.py", text) == tests  # and in their order
    exercises = sorted(path.name for path in DEMOS.glob("exercises/[0-9]*.py"))
    assert sorted(re.findall(r"exercises/(\d\w+\.py)", text)) == exercises


# The simplest rival explanations, where the lesson itself does not try them


def test_lesson_0s_rates_crawl_and_diverge_by_calculus_and_not_by_the_nudges_error(lesson):
    """With the exact gradient 8(w − 3), each step multiplies w − 3 by 1 − 8·lr."""
    for lr, steps in [(0.01, 6), (0.01, 200), (0.265, 6)]:
        w = 1
        for _ in range(steps):
            w -= lr * lesson(0)["gradient"](w)
        assert w == pytest.approx(3 - 2 * (1 - 8 * lr) ** steps, abs=1e-4)


def test_lesson_1s_engine_needs_its_order_and_not_just_a_visit_to_each_node(lesson):
    """y = u + u² with u = 2x has the gradient 2 + 8x. Of the six orders, only one finds it."""

    def graph():
        x = lesson(1)["Value"](3.0)
        u = x + x
        square = u**2
        return x, [u + square, square, u]

    found = []
    for order in itertools.permutations(range(3)):
        x, nodes = graph()
        nodes[0].grad = 1.0
        for node in (nodes[i] for i in order):
            for source, slope in zip(node.inputs, node.slopes):
                source.grad += slope * node.grad
        found.append(x.grad)
    x, nodes = graph()
    nodes[0].backward()
    assert x.grad == found[0] == 26 and 26 not in found[1:]


def test_in_lesson_2_a_nudge_finds_the_sum_of_both_paths_and_not_the_stronger_one(lesson):
    def halves(h1):
        outputs = lesson(2)["model"].layers[1].predict([[h1, lesson(2)["h2"].data]])[0]
        return (np.array(outputs) - [0.01, 0.99]) ** 2 / 2

    h1 = lesson(2)["h1"]
    paths = (halves(h1.data + 1e-6) - halves(h1.data - 1e-6)) / 2e-6
    assert lesson(2)["E"].gradients()[h1] == pytest.approx(sum(paths)) and min(abs(paths)) > 0.01


def test_lesson_3s_identity_networks_are_straight_and_do_not_just_look_so_at_their_scale(lesson):
    bends = {}
    for name in ("identity", "tanh"):
        model = MLP.from_matrices(lesson(3)["model"].matrices(), name)
        bends[name] = abs(np.diff(model.predict(lesson(3)["xs"]), 2)).max()
    assert bends["identity"] < 1e-12 and bends["tanh"] > 1e-4


@pytest.mark.parametrize("seed", SEEDS)
def test_lesson_3s_wrong_slope_trains_too_so_a_falling_loss_proves_nothing(seed, lesson):
    xs = np.linspace(-1.5, 1.5, 12)
    model, y = MLP(1, [6, 1], lesson(3)["hasty"], seed=seed), np.sin(2 * xs)
    losses = fit(model, xs, y, loss=mse, optimizer=SGD(model.parameters(), 0.1), epochs=300)
    assert losses[-1] < y.var() / 4


def test_in_lesson_4_it_is_xor_that_fails_and_not_the_perceptron_rule(lesson):
    """From one start, the rule learns each of the 14 gates that a straight line can make."""
    rule, gates = lesson(4)["perceptron_rule"], itertools.product([0, 1], repeat=4)
    failed = [gate for gate in gates if "wrong" in rule(Neuron(2, "heaviside", seed=0), gate)]
    assert failed == [(0, 1, 1, 0), (1, 0, 0, 1)]


def test_lesson_5s_error_shrinks_on_a_curve_that_is_not_smooth_too_but_more_slowly(lesson):
    """On a first piece of width h, the chord misses √x by √h / 4, at x = h/4."""
    for width in (6, 12, 24):
        knots, xs = np.linspace(0, 5, width + 1), np.linspace(0, 5, 4 * width + 1)
        outputs = lesson(5)["through"](list(knots), list(knots**0.5)).predict(xs)
        assert abs(outputs - xs**0.5).max() == pytest.approx((5 / width) ** 0.5 / 4)


def test_nine_in_ten_of_lesson_9s_narrow_networks_lose_a_layer(lesson):
    models = [MLP(1, [2] * 10 + [1], "relu", seed=seed) for seed in range(300)]
    blocked = [max(lesson(9)["dead_neurons"](model)) == 1 for model in models]
    assert np.mean(blocked) == pytest.approx(0.9, abs=0.06)  # 3.5 standard deviations


def count_calls(function, *arguments):
    """The work that Python does. Unlike a time, it is the same on a busy machine."""
    with cProfile.Profile() as profile:
        function(*arguments)
    return pstats.Stats(profile).total_calls


def test_lesson_11s_tensors_win_by_working_once_per_array_and_not_by_being_faster_nodes(lesson):
    def step(model, rows):
        X, y = lesson(11)["X"][:rows], lesson(11)["y"][:rows]
        outputs = [model(x) for x in X] if type(model) is MLP else model(X)
        cross_entropy(outputs, y).backward()

    def calls_per_example(model):
        return (count_calls(step, model, 16) - count_calls(step, model, 8)) / 8

    tensors, neurons = lesson(11)["model"], 96 + 10
    assert calls_per_example(tensors) < 1 and calls_per_example(tensors.to_mlp()) > neurons
    value, tensor = (count_calls(lambda x: (x * x).backward(), n(2.0)) for n in (Value, Tensor))
    assert tensor > value


def test_in_lesson_12_four_times_the_weights_are_4_and_16_times_the_work(lesson):
    def calls(mode, n):
        return count_calls(lesson(12)[mode], lesson(12)["neuron_loss"], [0.5] * n)

    for mode, factor in [("reverse_mode", 4), ("forward_mode", 16)]:
        assert calls(mode, 128) / calls(mode, 32) == pytest.approx(factor, rel=0.1)
    assert 1 / 3 < calls("forward_mode", 1) / calls("reverse_mode", 1) < 3


@pytest.fixture(scope="module")
def language_model(lesson):
    return lesson(14)


def test_lesson_14_holds_out_whole_names_and_never_looks_ahead(language_model):
    model, X, X_test = (language_model[name] for name in ("model", "X", "X_test"))
    assert not set(map(tuple, X)) & set(map(tuple, X_test))
    changed = X_test.copy()
    changed[:, 5:] = 26 - changed[:, 5:]
    difference = abs(model.predict(changed) - model.predict(X_test)).max(axis=(0, 2))
    assert max(difference[:5]) == 0 < min(difference[5:])


def test_blended_counts_still_beat_lesson_14s_transformer(language_model):
    """As the lesson admits. This is Kneser and Ney's blend, of runs of up to five letters."""

    def runs(names):
        return [(f"....{name}"[i : i + 4], c) for name in names for i, c in enumerate(f"{name}.")]

    def count(start, letter):
        after[start][letter] += 1
        if start and after[start][letter] == 1:
            count(start[1:], letter)

    def chance(start, letter):
        shorter, seen = chance(start[1:], letter) if start else 1 / 27, after[start]
        kept = max(seen[letter] - 0.85, 0)
        return (kept + 0.85 * len(seen) * shorter) / seen.total() if seen else shorter

    names, after = language_model["shuffled"], defaultdict(Counter)
    for start, letter in runs(names[200:]):
        count(start, letter)
    assert sum(chance("saur", letter) for letter in language_model["LETTERS"]) == pytest.approx(1)
    loss = -np.mean([math.log(chance(*run)) for run in runs(names[:200])])
    assert loss < language_model["results"]["Transformer"]


def test_lesson_14s_pytorch_model_has_the_same_logits_and_gradients(language_model):
    torch = pytest.importorskip("torch")
    text = (DEMOS / "14_language_model.py").read_text("utf-8")
    shown = {}
    exec(re.sub("(?m)^# ?", "", re.search("(?s)```python\n(.*?)# ```", text)[1]), shown)
    ours, theirs = language_model["model"], shown["Transformer"]().double()
    X, y = language_model["X_test"], language_model["y_test"]

    twins = list(zip(ours.parameters(), theirs.parameters(), strict=True))
    for p, twin in twins:
        twin.data = torch.tensor(-p.data if p.ndim == 1 else p.data)  # the biases change sign
    logits = theirs(torch.tensor(X))
    assert np.allclose(logits.detach(), ours.predict(X), rtol=0, atol=1e-10)

    ours.zero_grad()
    language_model["loss"](ours(X), y).backward()
    torch.nn.functional.cross_entropy(logits.mT, torch.tensor(y), ignore_index=-1).backward()
    for p, twin in twins:
        assert np.allclose(twin.grad, -p.grad if p.ndim == 1 else p.grad, rtol=0, atol=1e-10)


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory, project):
    """A copy of demos/, after the README's command that makes the notebooks."""
    folder = tmp_path_factory.mktemp("notebooks")
    shutil.copytree(DEMOS, folder / "demos")
    command = re.search(r"bin/(jupytext .*?) &&", (project / "README.md").read_text("utf-8"))[1]
    subprocess.run(f'"{sys.executable}" -m {command}', shell=True, cwd=folder, check=True)
    return folder / "demos"


@pytest.mark.skipif(not os.environ.get("NOTEBOOKS"), reason="set NOTEBOOKS=1 to run them")
@pytest.mark.parametrize("script", LESSONS)
def test_the_notebook_runs_in_a_kernel_and_shows_each_picture_once(script, notebooks):
    import nbclient
    import nbformat

    notebook = nbformat.read((notebooks / script).with_suffix(".ipynb"), as_version=4)
    nbclient.execute(notebook, cwd=notebooks, kernel_name="python3")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    check("".join(output.get("text", "") for output in outputs), ALL_CLAIMS[script[:2]])
    shown = [set(output["data"]) - {"text/plain"} for output in outputs if "data" in output]
    calls = re.findall(r"(?m)^show\(", (DEMOS / script).read_text("utf-8"))
    assert all(shown) and len(shown) == len(calls)
    assert notebook.cells[0].cell_type == "markdown" and not (notebooks / "pictures").exists()


needs_heart_data = pytest.mark.skipif(
    not os.environ.get("HEART_DATA"), reason="set HEART_DATA to the Cleveland file"
)


@needs_heart_data
@pytest.mark.parametrize("seed", SEEDS)
def test_on_the_cleveland_file_one_neuron_is_as_good_as_the_mlp(seed, tmp_path):
    path = Path(os.environ["HEART_DATA"]).resolve()
    output = run("07_diagnosis.py", tmp_path, "--heart", path, "--seed", seed)
    assert "303 patients, 139 with heart disease; 6 missing cells" in output
    assert "MLP does not beat the single neuron" in output
    pattern = "scikit-learn +#.*?neuron +#.*?MLP +#"
    check(output, [(pattern, lambda *a: min(a) > 0.8 and abs(a[0] - a[1]) < 0.02)])


@needs_heart_data
def test_on_the_swiss_file_nothing_beats_the_majority_class(tmp_path):
    path = Path(os.environ["HEART_DATA"]).resolve().with_name("processed.switzerland.data")
    if not path.exists():
        pytest.skip("needs the Swiss file beside the Cleveland one")
    output = run("07_diagnosis.py", tmp_path, "--heart", path)
    assert output.count("does not beat the majority") == 2 and "chol is wholly missing" in output


# Made-up patients.
ROWS = "".join(f"{40 + i},1,2,120,200,0,1,150,0,0.5,2,?,3,{i % 2 * 3}\n" for i in range(10))


@pytest.mark.parametrize(
    "text",
    [ROWS, "\ufeff" + ROWS.replace("\n", "\r\n") + "\r\n", ",".join(COLUMNS) + "\n" + ROWS,
     ROWS.replace(",", ", "), ROWS.replace("?", ""), ROWS.replace("?", "-9.0"),
     ROWS.replace(",", ";").replace("\n", ";\n"), "sep=,\n" + ROWS,
     "\ufeffsep=;\r\n" + ROWS.replace(",", ";"), '"sep=,"\n' + ROWS],
    ids=["clean", "Windows", "header", "spaces", "empty cells", "minus nine", "semicolons",
         "sep=,", "sep=;", "quoted sep"],
)  # fmt: skip
def test_a_heart_file_as_people_save_it_reads_the_same(text, tmp_path):
    (tmp_path / "h").write_bytes(text.encode())
    X, y = read_heart(tmp_path / "h")
    assert y.tolist() == [0, 1] * 5
    assert np.array_equal(
        X[9], [49, 1, 2, 120, 200, 0, 1, 150, 0, 0.5, 2, np.nan, 3], equal_nan=True
    )


@pytest.mark.parametrize(
    ("words", "content"),
    [
        ("Line 1 has 15 cells.*point", ROWS.replace(",", ";").replace(".", ",").encode()),
        ("Line 1 has 15 cells.*extra columns", ROWS.replace("\n", ",7\n").encode()),
        ("Line 1 has 13 cells.*missing", ROWS.replace("?,", "").encode()),
        ("column thal.*codes", ROWS.replace("?,3", "?,2").encode()),
        ("header", (",".join(COLUMNS).replace("num", "target") + "\n" + ROWS).encode()),
        ("needs a diagnosis", ROWS.replace(",3\n", ",?\n").encode()),
        ("UTF-8", ROWS.encode("utf-16")),
        ("at least 5", b""),
    ],
    ids=["decimal commas", "15", "13", "other codes", "other label", "no label", "UTF-16", "empty"],
)
def test_a_heart_file_in_another_layout_is_explained(words, content, tmp_path):
    (tmp_path / "h").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        read_heart(tmp_path / "h")


def test_a_wholly_missing_column_is_named_and_left_out(tmp_path, capsys):
    (tmp_path / "h").write_text(ROWS)
    X, _, categories = open_heart(tmp_path / "h")
    assert "column ca is wholly missing" in capsys.readouterr().out
    assert X.shape == (10, 12) and X[0, categories].tolist() == [2, 1, 2, 3]
