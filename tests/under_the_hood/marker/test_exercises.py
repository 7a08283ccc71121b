"""Tests the task of each exercise, and `mark` as a student uses it in a script or a notebook."""

import random
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import jupytext
import pytest
from marker_tools import (
    EXERCISES,
    FOLDER,
    README,
    ROOT,
    edited,
    example,
    hand_in,
    python,
    solution,
)


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(FOLDER), *sys.path])
    monkeypatch.delattr(sys, "ps1", raising=False)


@pytest.fixture
def run(monkeypatch, capsys):
    """Return a function that runs a script and returns its exit status and its output."""

    def run(script, *options):
        monkeypatch.setattr(sys, "argv", [str(script), *map(str, options)])
        with pytest.raises(SystemExit) as end:
            runpy.run_path(str(script), run_name="__main__")
            sys.exit(0)
        return end.value.code, capsys.readouterr().out

    return run


# The exercises


def slow_after_the_first(exercise):
    is_quick = exercise == EXERCISES[0]
    return pytest.param(exercise, marks=[] if is_quick else [pytest.mark.slow], id=exercise.stem)


@pytest.mark.parametrize("exercise", [*map(slow_after_the_first, EXERCISES)])
def test_the_blank_fails_and_the_solution_passes(exercise, run):
    status, said = run(exercise)
    assert status == 1 and said.startswith("Not yet.")
    if exercise.name[:2] in ("11", "12", "15"):
        assert run(exercise, "--solution") == (0, "Correct.\n")
    else:  # -S hides the installed packages, and -X importtime lists every attempted import
        done = python("-S", "-X", "importtime", exercise, "--solution", PYTHONPATH="")
        assert (done.returncode, done.stdout) == (0, "Correct.\n")
        assert not re.search("numpy|matplotlib", done.stderr)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
def test_an_exercise_opens_with_its_task_and_names_its_lesson(exercise):
    task = jupytext.read(exercise).cells[0]
    assert task.cell_type == "markdown"
    assert task.source.startswith(f"# Exercise {int(exercise.name[:2])}: ")
    syllabus = (ROOT / "demos/README.md").read_text("utf-8")
    (lesson,) = re.findall(rf"(?m)^\| \[(\d+)\. .*\(exercises/{exercise.name}\)", syllabus)
    assert re.search(rf"(?i)lesson\s+{lesson}\b", task.source)


@pytest.mark.slow
@pytest.mark.parametrize("number", [2, 9, 10, 14, 15])
def test_the_example_in_a_task_runs_once_the_exercise_is_solved(number, capsys):
    task, code, _ = jupytext.read(EXERCISES[number - 1]).cells
    examples = re.findall(r"(?s)```python\n(.*?)```", task.source)
    random.seed(0)
    exec("\n".join([code.source, solution(number), *examples]), {})
    if number == 14:
        neuron, baseline = map(float, re.findall(r": (.*)", capsys.readouterr().out))
        assert neuron > baseline + 0.1


@pytest.mark.slow
def test_exercise_10_shows_the_training_that_the_marker_does():
    from checks import check_10

    exec(jupytext.read(EXERCISES[9]).cells[1].source, shown := {})
    theirs, ours = [shown["MLP"](1, [2, 1], seed=0) for _ in range(2)]
    all_steps, until_the_goal = shown["train"](theirs), check_10.train(ours)
    assert until_the_goal == all_steps[: len(until_the_goal)]
    assert min(until_the_goal[:-1]) >= 0.1 > until_the_goal[-1]


# What is marked


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def slope(y, x): return (0,)\nmark(slope)", "Not yet. `mark` was given `slope`"),
        ("mark(gradients(1, 2))", "Not yet. `mark` was given `(18, 6)`"),
        ("mark(None)", "Not yet. `mark` was given `None`"),
        ("slopes = lambda y, x: (0,)\nmark(slopes)", "Case: slopes("),
        ("def f():\n    def gradients(a, b): return 0, 0\n    mark(gradients)\nf()", "Not yet."),
        ("mark(globals())", "It takes one of: gradients, "),
        ("def slopes(y, x): return (0,)\nmark(gradients)", "Correct."),
    ],
)
def test_beside_a_right_answer_mark_judges_only_what_it_is_given(code, said, capsys):
    exec(f"from marking import mark\n{solution(1)}{code}", {"__name__": "__main__"})
    assert said in capsys.readouterr().out


def test_a_right_answer_does_not_end_a_script_before_a_wrong_one_is_marked(run, tmp_path):
    text = f"{solution(1)}{edited(8, '+ grad', '- grad')}mark(gradients)\nmark(update)"
    (tmp_path / "two.py").write_text(f"from marking import mark\n{text}", "utf-8")
    status, said = run(tmp_path / "two.py")
    assert status == 1 and said.startswith("Correct.\nNot yet.")


@pytest.mark.slow
def test_a_copy_without_solutions_still_marks_and_says_that_it_has_none(tmp_path):
    shutil.copytree(FOLDER, copy := tmp_path / "a/b", ignore=shutil.ignore_patterns("solutions"))
    (copy / "mine.py").write_text(
        f"from marking import mark\n{solution(1)}mark(gradients)", "utf-8"
    )
    assert python(copy / "mine.py").stdout == "Correct.\n"
    done = python(copy / EXERCISES[0].name, "--solution")
    assert done.returncode == 1 and "This copy of the course has no solutions" in done.stdout


def test_mark_imports_nothing_that_a_browser_lacks():
    # A module that is None in sys.modules cannot be imported. We import runpy before that,
    # because in some versions of Python 3.11 runpy itself imports threading.
    program = """
import runpy, sys
sys.modules |= dict.fromkeys(["subprocess", "threading", "concurrent", "resource", "IPython"])
runpy.run_path(sys.argv[1], run_name="__main__")
del sys.modules["threading"]  # because Python looks it up when it exits
"""
    done = python("-S", "-c", program, EXERCISES[3], "--solution", cwd=FOLDER)
    assert (done.stdout, done.stderr) == ("Correct.\n", "")


# In a kernel


def printed_in_a_kernel(notebook, folder):
    import nbclient

    nbclient.execute(notebook, cwd=folder, kernel_name="python3")
    outputs = [cell.outputs for cell in notebook.cells if cell.get("outputs")]
    assert {output.get("name") for cell in outputs for output in cell} == {"stdout"}
    return ["".join(output.text for output in cell) for cell in outputs]


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    """Copy the exercises, and convert them to notebooks with the command from the README."""
    folder = tmp_path_factory.mktemp("notebooks")
    shutil.copytree(FOLDER, folder / "demos/exercises")
    command = re.search(r"(?m)^\.venv/bin/(jupytext .*)", (ROOT / "README.md").read_text("utf-8"))
    subprocess.run([sys.executable, "-m", *shlex.split(command[1])], cwd=folder, check=True)
    return folder / "demos/exercises"


@pytest.mark.notebooks
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
def test_run_all_marks_the_notebook_and_it_can_be_handed_in(exercise, notebooks):
    from nbformat.v4 import new_code_cell

    number, file = int(exercise.name[:2]), notebooks / f"{exercise.stem}.ipynb"
    notebook = jupytext.read(file)
    loaded = "import sys; print('numpy' in sys.modules, 'matplotlib' in sys.modules)"
    notebook.cells += map(new_code_cell, [solution(number), notebook.cells[-1].source, loaded])
    blank, solved, imported = printed_in_a_kernel(notebook, notebooks)
    assert blank.startswith("Not yet.") and solved == "Correct.\n"
    assert imported == f"{number in (11, 12, 15)} False\n"
    jupytext.write(notebook, file)
    assert hand_in(file).stdout.endswith("Correct.\n")


@pytest.mark.notebooks
def test_the_snippet_works_in_a_notebook_in_the_projects_folder():
    from nbformat.v4 import new_code_cell, new_notebook

    cells = [
        example("return b + 1, a", README),
        solution(1) + "mark(gradients)",
        "def slope(y, x):\n    return (0,)\nmark(slope)",
        "def order(root):\n    return nodes\nmark(order)",
        solution(13).replace("def train", "def unfinished") + "mark(Value)",
    ]
    said = printed_in_a_kernel(new_notebook(cells=[*map(new_code_cell, cells)]), ROOT)
    hints = ["slopes of u", "Correct.", "given `slope`", "Line 2 failed", "passed stage 6 of 8"]
    assert all(hint in text for hint, text in zip(hints, said, strict=True)), said
