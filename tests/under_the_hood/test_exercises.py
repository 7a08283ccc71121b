"""Each exercise fails when blank, hints at a typical mistake, and passes with its solution."""

import runpy
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "demos" / "exercises"
EXERCISES = sorted(FOLDER.glob("[0-9]*.py"))
# For each exercise: what a student might write in place of what, and the hint that it earns.
MISTAKES = {
    "01": ("(b + 1)", "b", "two paths"),
    "02": ("sigmoid(x) + y", "y", "two terms"),
    "03": ("if node not in seen", "if node not in nodes", "look nodes up in a set"),
    "04": ("+=", "=", "must add up"),
    "05": ("[0.5])", "[1])", "must pass b"),
    "06": ("z if l == len(phi) else ", "", "last layer is affine"),
    "07": ("model.zero_grad()", "pass", "until you zero them"),
    "08": ("lr * v,", "lr * grad,", "new velocity"),
    "09": ("sum(weights)", "sum(weights).detach()", "graph is cut"),
    "10": ('"tanh"', '"sigmoid"', "a slope and a weight"),
}


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
@pytest.mark.parametrize(
    ("flags", "code", "reply"), [([], 1, "Not yet."), (["--solution"], 0, "Correct.")]
)
def test_the_blank_fails_and_the_solution_passes(exercise, flags, code, reply, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["exercise", *flags])
    with pytest.raises(SystemExit) as end:
        runpy.run_path(str(exercise), run_name="__main__")
    assert end.value.code == code and capsys.readouterr().out.startswith(reply)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
def test_a_typical_mistake_earns_its_own_hint(exercise):
    from marking import verdict

    number, answers = exercise.name[:2], runpy.run_path(str(exercise))
    right, wrong, hint = MISTAKES[number]
    exec(
        (FOLDER / f"solutions/solution_{number}.py").read_text("utf-8").replace(right, wrong),
        answers,
    )
    assert hint in verdict(int(number), answers)


def test_an_answer_that_crashes_is_told_its_line():
    from marking import verdict

    answers = {"__file__": "mine.py"}
    exec(compile("def gradients(a, b):\n    return u", "mine.py", "exec"), answers)
    assert verdict(1, answers).startswith("Not yet. Line 2 failed. NameError")
