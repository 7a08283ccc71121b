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


SYLLABUS = read("demos/README.md")
PARTS = dict(re.findall(r"(?ms)^## (An afternoon|A weekend|A term)$(.*?)(?=^##)", SYLLABUS))
ROWS = rows_in("".join(PARTS.values()))
ASSIGNED = [name for row in ROWS for cell in row for name in cell]


@pytest.mark.parametrize(
    "pattern", ["demos/[0-9]*.py", "demos/exercises/[0-9]*.py", "tests/test_*.py"]
)
def test_each_lesson_exercise_and_numbered_test_is_assigned_once(pattern):
    names = [path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern)]
    assert names and [name for name in names if ASSIGNED.count(name) != 1] == []


def test_each_lesson_has_the_title_that_the_syllabus_gives_it():
    titles = re.findall(r"\| \[(\d+)\. (.*?)\]\((.*?)\)", SYLLABUS)
    assert f"has {len(titles)} lessons" in read("README.md")
    for number, title, name in titles:
        assert f"# lesson {number}: {title}\n".lower() in read(f"demos/{name}").lower()


@pytest.mark.parametrize(
    ("row", "following"),
    [pair for pair in pairwise([*ROWS, [[]]]) if pair[0][0] != ["demos/one_page.py"]],
    ids=lambda row: "".join(row[0]),
)
def test_a_lesson_ends_with_its_row_and_the_next_lesson(row, following):
    (lesson,), exercises, reading, further = row
    required, _, optional = read(lesson).split("# ## Next\n")[1].partition("Further reading")
    named, named_further = (re.findall(r"`(\w+/[\w/.-]+)`", text) for text in (required, optional))
    after = following[0] + ["demos/02_chain_rule.py"] * (following[0] == ["demos/one_page.py"])
    assert named == exercises + reading + after
    assert named_further == further


@pytest.mark.parametrize("part", ["An afternoon", "A weekend", "A term"])
def test_the_hours_follow_from_the_stated_allowances(part):
    """An hour for 150 lines that are not blank, for 6 items, or for 2 exercises."""
    hours = 0
    for (lesson,), exercises, reading, _ in rows_in(PARTS[part]):
        lines = [line for name in [lesson, *reading] for line in read(name).splitlines()]
        items = re.findall(r"(?m)^# \d+\. ", read(lesson).partition("## Try it")[2])
        hours += sum(bool(line.strip("# ")) for line in lines) / 150
        hours += len(items) / 6 + len(exercises) / 2
    assert int(re.search(r"estimated (\d+) hours", PARTS[part])[1]) == pytest.approx(hours, 0.15)
