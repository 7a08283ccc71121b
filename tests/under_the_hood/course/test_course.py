"""The syllabus in demos/README.md sets the order of the course, and each lesson follows it."""

import posixpath
import re
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def read(name):
    return (ROOT / name).read_text("utf-8")


def rows_in(text):
    """For each row, the files in its four cells: lesson, exercises, reading, further reading."""

    def files(cell):
        return [posixpath.normpath(f"demos/{link}") for link in re.findall(r"\]\(([^)#]+)", cell)]

    return [[*map(files, line.split("|"))] for line in re.findall(r"(?m)^\|( \[.*)\|$", text)]


ROWS = rows_in(read("demos/README.md"))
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
def test_a_lesson_names_the_files_in_its_row_and_the_next_lesson(row, following):
    (lesson,), exercises, reading, further = row
    after = following[0] + ["demos/02_chain_rule.py"] * (following[0] == ["demos/one_page.py"])
    text = read(lesson)
    assert [name for name in exercises + reading + further + after if f"`{name}`" not in text] == []
