"""The README's tables are the course's one path. The lessons' own pointers follow it."""

import re
from itertools import pairwise

import pytest
from lessons import DEMOS

ROOT = DEMOS.parent
README = (ROOT / "README.md").read_text("utf-8")
LENGTHS = dict(re.findall(r"(?ms)^### (An afternoon|A weekend|A term)$(.*?)(?=^##)", README))


def read(name):
    return (ROOT / name).read_text("utf-8")


def rows_in(text):
    """For each row, the files of its four cells: lesson, exercises, reading, further reading."""
    lines = re.findall(r"(?m)^\|( \[.*)\|$", text)
    return [[re.findall(r"\]\(([^)#]+)", cell) for cell in line.split("|")] for line in lines]


ROWS = rows_in("".join(LENGTHS.values()))
ASSIGNED = [name for row in ROWS for cell in row for name in cell]


@pytest.mark.parametrize(
    "pattern", ["demos/[0-9]*.py", "demos/exercises/[0-9]*.py", "tests/test_*.py"]
)
def test_each_lesson_exercise_and_numbered_test_is_assigned_once(pattern):
    names = [path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern)]
    assert names and [name for name in names if ASSIGNED.count(name) != 1] == []


@pytest.mark.parametrize(
    ("row", "following"),
    [pair for pair in pairwise([*ROWS, [[]]]) if pair[0][0] != ["demos/one_page.py"]],
    ids=lambda row: "".join(row[0]),
)
def test_a_lesson_ends_with_its_row_and_the_way_on(row, following):
    (lesson,), exercises, reading, further = row
    required, _, optional = read(lesson).split("# ## Next\n")[1].partition("Further reading")
    named, named_further = (re.findall(r"`(\w+/[\w/.-]+)`", text) for text in (required, optional))
    way_on = following[0] + ["demos/02_chain_rule.py"] * (following[0] == ["demos/one_page.py"])
    assert named == exercises + reading + way_on
    assert named_further == further


@pytest.mark.parametrize("length", ["An afternoon", "A weekend", "A term"])
def test_the_hours_follow_from_the_readmes_allowances(length):
    """An hour for 150 lines that are not blank, for 6 items, or for 2 exercises."""
    hours = 0
    for (lesson,), exercises, reading, _ in rows_in(LENGTHS[length]):
        lines = [line for name in [lesson, *reading] for line in read(name).splitlines()]
        items = re.findall(r"(?m)^# \d+\. ", read(lesson).partition("## Try it")[2])
        hours += sum(bool(line.strip("# ")) for line in lines) / 150
        hours += len(items) / 6 + len(exercises) / 2
    assert int(re.search(r"estimated (\d+) hours", LENGTHS[length])[1]) == pytest.approx(
        hours, 0.15
    )
