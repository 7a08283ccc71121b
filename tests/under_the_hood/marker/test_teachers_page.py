"""The commands and examples in docs/teachers.md and in the exercises' README work as shown."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import jupytext
import pytest
from marker_tools import (
    ENVIRONMENT,
    EXERCISES,
    FIRST,
    FOLDER,
    README,
    ROOT,
    TEACHERS,
    edited,
    example,
    marks,
    python,
    slow,
    solution,
    table_in,
    write,
)

COMMANDS = "".join(re.findall(r"(?s)```sh\n(.*?)```", README + TEACHERS)).splitlines()
SLOPE = "def softsign_slope(x):\n    return {}\n"
BY_GRAD = "from micrograd_nn import grad\n" + SLOPE.format(
    "grad(lambda v: v / (1 + abs(v)))(x).data"
)


def run(part, cwd, *more):
    """Run the documented command that contains this text."""
    command = next(command for command in COMMANDS if part in command)
    program, *words = command.removeprefix(".venv/bin/").split()
    start = [ROOT / words.pop(0)] if program.startswith("python") else ["-m", program]
    command = [sys.executable, *start, *words, *more]
    activated = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    env = ENVIRONMENT | (activated if program == "nbgrader" else {})
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


def test_no_command_needs_a_unix_shell():
    assert COMMANDS and not re.search(r"[~*\[>&|$='\\]", "".join(COMMANDS))


@slow
def test_the_students_commands(tmp_path):
    assert run("01_chain_rule", tmp_path).stdout.startswith("Not yet. Fill in `gradients`")
    write(tmp_path, {"my_answer.ipynb": [solution(1)]})
    assert run("my_answer", tmp_path).stdout == "Correct.\n"


@slow
def test_the_lecture_repeats_itself_and_its_diagram_shows_a_planted_bug(tmp_path):
    first, second = (run("one_page.py", tmp_path).stdout for _ in range(2))
    assert first and first == second
    shutil.copy(ROOT / "demos/one_page.py", tmp_path)
    write(tmp_path, {"lecture.py": example("y = a * a + 2 * a + 1")})
    assert python("lecture.py", cwd=tmp_path).stdout == "8.0\n"
    assert "but .grad" not in (tmp_path / "graph.svg").read_text("utf-8")
    engine = (tmp_path / "one_page.py").read_text("utf-8")
    write(tmp_path, {"one_page.py": engine.replace("x.grad +=", "x.grad =")})
    assert python("lecture.py", cwd=tmp_path).stdout == "3.0\n"
    assert "grad 8, but .grad is 3" in (tmp_path / "graph.svg").read_text("utf-8")


@slow
def test_the_class_gets_the_table_that_is_shown(tmp_path):
    library = "nodes[-1].backward(); return {n: n.grad for n in nodes}"
    files = {
        "ann/plots.py": "def plot(): pass",
        "bo/homework.pdf": "%PDF",
        "cy/homework.py": edited(4, "+=", "="),
        "di/homework.py": edited(4, FIRST, library),
        "ed/homework.py": f"import my_tools\n{solution(4)}",
    }
    notebook = jupytext.read(EXERCISES[3])
    notebook.cells[1].source += "\n" + solution(4)
    jupytext.write(notebook, write(tmp_path / "submissions", files) / "ann/homework.ipynb")
    done = run("submissions --exercise 4 --seed 7", tmp_path)
    shown = example('"ann/homework.ipynb"').splitlines()
    for got, line in zip((tmp_path / "marks.csv").read_text().splitlines(), shown, strict=True):
        assert got.startswith(line.removesuffix('..."'))
    assert re.findall(r"(?m)^(\d)/6 ", done.stderr) == [*"123456"] and done.stdout == ""


@slow
def test_the_homework_is_marked_like_an_exercise(tmp_path):
    files = {
        "empty.py": "",
        "library.py": BY_GRAD,
        "right.ipynb": ["%pip install x", SLOPE.format("(1 + abs(x)) ** -2")],
        "sign.py": SLOPE.format("(1 + x) ** -2"),
        "square.py": SLOPE.format("1 / (1 + abs(x))"),
    }
    write(
        write(tmp_path, {"softsign.py": example("theirs, right, mistakes")}) / "submissions", files
    )
    tables = []
    for more in ([], ["--seed", "1"]):
        run("--check softsign.py", tmp_path, *more)
        tables.append(table_in((tmp_path / "marks.csv").read_text("utf-8")))
    verdicts, reasons = zip(*tables[0].values())
    assert verdicts == ("not marked", "wrong", "correct", "wrong", "wrong")
    hints = ["`softsign_slope`", "library's `grad`", "", "softsign_slope(-", "must be squared"]
    assert all(hint in reason for hint, reason in zip(hints, reasons)) and tables[0] != tables[1]


@slow
@pytest.mark.parametrize(
    ("body", "expected", "said"),
    [
        ("answer(names, 'softsign_slope', ())(1.0)", "correct", ""),
        ("answer(names, 'softsign_slope', BACKWARD_PASS)(1.0)", "wrong", "library's `grad`"),
        ("answer(names, 'softsign_slope')(1.0, 2.0)", "wrong", "TypeError"),
        ("raise Mistake('Try again.')", "wrong", "Try again."),
        ("assert False, 'No.'", "wrong", "Line 4 of mine.py failed. AssertionError: No."),
        ("compare('', [[]], lambda: [0.50001], lambda: [0.5], digits=4)", "correct", ""),
        ("compare('', [[]], lambda: [0.50001], lambda: [0.5], digits=5)", "wrong", "0.50001"),
        ("compare('', [[]], lambda: 1 + 1e-11, lambda: 1, digits=12)", "wrong", "1.00000000001"),
        ("compare('', [[]], lambda: 2, lambda: 1, digits=1e-6)", "not marked", "whole number"),
        ("return False", "not marked", "Fix the check"),
        ("compar()", "not marked", "The error is in the check"),
    ],
)
def test_a_check_among_the_submissions_can_have_its_own_rules(body, expected, said, tmp_path):
    check = f"from checks import *\nprint('loaded')\ndef check(names):\n    {body}"
    write(tmp_path, {"mine.py": check, "a.py": BY_GRAD})
    ((verdict, reason),) = marks(tmp_path, "--check", tmp_path / "mine.py").values()
    assert verdict == expected and said in reason


@pytest.mark.notebooks
def test_the_nbgrader_recipe_gives_points_for_each_part(tmp_path):
    pytest.importorskip("nbgrader")
    shutil.copytree(FOLDER / "checks", tmp_path / "source/homework/checks")
    for unneeded in tmp_path.glob("source/homework/checks/check_*.py"):
        if unneeded.name != "check_01.py":
            unneeded.unlink()
    write(tmp_path, {"homework.py": example('"grade_id": "part_2"')})
    write(tmp_path, {"nbgrader_config.py": example("c.IgnorePattern")})
    for part in ("jupytext", "generate_assignment"):
        assert (done := run(part, tmp_path)).returncode == 0, done.stderr
    released = (tmp_path / "release/homework/homework.ipynb").read_text("utf-8")
    assert "abs(x)" not in released and (tmp_path / "release/homework/checks/cases.py").exists()

    # Bo's slope passes the visible cases, but not the hidden ones, which include negative numbers.
    for name, slope in [("ann", "(1 + abs(x)) ** -2"), ("bo", "(1 + x) ** -2")]:
        notebook = json.loads(released)
        noisy = edited(1, FIRST, "np.log(0); import pdb; pdb.set_trace()")
        notebook["cells"][1]["source"] = noisy + SLOPE.format(slope)
        write(tmp_path, {f"submitted/{name}/homework/homework.ipynb": json.dumps(notebook)})
    self_check = "\n".join("".join(cell["source"]) for cell in notebook["cells"][2:])
    self_check = solution(1) + SLOPE.format(slope) + self_check
    assert python("-c", self_check, cwd=tmp_path / "release/homework").returncode == 0
    for part in ("autograde", "generate_feedback", "export"):
        assert (done := run(part, tmp_path)).returncode == 0, done.stderr
    rows = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    assert [(row["student_id"], row["score"]) for row in rows] == [("ann", "5.0"), ("bo", "2.0")]
    feedback = (tmp_path / "feedback/bo/homework/homework.html").read_text("utf-8")
    assert "Score: 2.0 / 2.0" in feedback and "Score: 0.0 / 3.0" in feedback
