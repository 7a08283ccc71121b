"""The project's files as the site sees them: which there are, in what order, and how they link.

A file or folder goes by its path from the project's root, such as "demos/common.py".
"""

import posixpath
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import jupytext
from nbformat import NotebookNode

from .formulas import typeset

ROOT = Path(__file__).resolve().parents[2]
LESSONS, EXERCISES = "demos/[0-9]*.py", "demos/exercises/[0-9]*.py"
SHOWN = (
    "README.md", "CHANGELOG.md", "LICENSE", "pyproject.toml", ".ci/run", "benchmarks/*.py",
    "demos/**/*.md", "demos/**/*.py", "docs/*.md", "docs/**/*.py", "docs/builder/*/*",
    "micrograd_nn/**/*.html", "micrograd_nn/**/*.py", "tests/**/*.py",
)  # fmt: skip

# The solutions, and the marker's checks and tests, which hold right answers too.
GIVEAWAYS = ("demos/exercises/solutions", "demos/exercises/checks", "tests/under_the_hood")

# Blocks of code, headings and pictures are matched only so that nothing inside them is.
MENTION = re.compile(
    r"^ *```(?s:.*?)^ *```|^#.*|!\[[^\]]*\]\(.*?\)"
    r"|\[(?P<words>[^\]]*)\]\((?P<target>[^)#\s]+)(?P<anchor>#[^)]*)?\)"
    r"|`(?P<name>[^`]+)`",
    re.MULTILINE,
)
TRY_IT = re.compile(r"(?P<items>## Try it\n(?s:.*?))\n\n.*`(?P<file>demos/answers/\w+\.md)`.*")
ITEM = re.compile(r"^(\d+)\. .*(?:\n+ {3}.*)*", re.MULTILINE)  # of a numbered list


class Row(NamedTuple):
    """A row of one of the README's tables. Each cell holds files, with the words that link them."""

    length: str  # such as "An afternoon"
    lesson: str
    title: str
    exercises: dict[str, str]
    reading: dict[str, str]
    further: dict[str, str]


def files(*patterns: str) -> list[str]:
    """Without what Python and Jupyter leave lying about."""
    found = {path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file()}
    names = (path.relative_to(ROOT).as_posix() for path in found)
    return sorted(name for name in names if "/." not in name and "__pycache__" not in name)


@cache
def folders() -> set[str]:
    return {str(folder) for name in files(*SHOWN) for folder in PurePosixPath(name).parents[:-1]}


@cache
def shown() -> set[str]:
    """Each file and folder that has a page."""
    return {*files(*SHOWN), *folders()}


def pages(solutions: bool) -> set[str]:
    """Those of them that a build shows."""
    return {name for name in shown() if solutions or not name.startswith(GIVEAWAYS)}


@cache
def notebooks() -> list[str]:
    return sorted({*(row.lesson for row in rows()), *files(EXERCISES)})


@cache
def rows() -> list[Row]:
    """The course, in order. A file belongs to the first row that names it."""
    found: list[Row] = []
    length, unplaced = "", set(shown())
    for line in section("The course").splitlines():
        if line.startswith("### "):
            length = line.removeprefix("### ")
        cells = []
        for cell in line.split("|")[1:-1]:
            links = re.findall(r"\[([^\]]*)\]\(([^)#]+)", cell)
            cells.append({name: words for words, name in links if name in unplaced})
            unplaced -= set(cells[-1])
        if len(cells) == 4:
            scripts = [name for name in cells[0] if name.endswith(".py")]
            found += [Row(length, name, cells[0][name], *cells[1:]) for name in scripts]
    others = [name for name in files(LESSONS) if name in unplaced]
    return found + [Row("More lessons", name, Path(name).stem, {}, {}, {}) for name in others]


def section(heading: str) -> str:
    """What the README has under this heading."""
    return read("README.md").partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def read(name: str) -> str:
    return (ROOT / name).read_text("utf-8-sig")


def page_of(name: str) -> str:
    """Where the site shows this file or folder, less the ending .html."""
    if name == "README.md":
        return "about"  # since the first page is for students
    page = f"{name}/index" if name in folders() else re.sub(r"README\.md$", "index", name)
    return re.sub(r"^\.|\.(py|md)$", "", page)  # hosts hide a name that starts with a dot


def notebook(name: str, address: Callable[[str], str], note: str) -> NotebookNode:
    """A lesson or exercise, with its links, formulas and answers, and a note under its title."""
    book: NotebookNode = jupytext.reads(read(name), fmt="py:percent")
    book.metadata = {
        "kernelspec": {"name": "python", "display_name": "Python", "language": "python"},
        "language_info": {"name": "python", "mimetype": "text/x-python"},
    }
    for cell in book.cells:
        if cell.cell_type == "markdown":
            cell.source = with_answers(with_links(typeset(cell.source), name, address), address)
    if not book.cells or book.cells[0].cell_type != "markdown":
        title = next((row.title for row in rows() if row.lesson == name), f"`{name}`")
        book.cells.insert(0, jupytext.reads(f"# {title}", fmt="md").cells[0])
    title, _, rest = book.cells[0].source.partition("\n")
    book.cells[0].source = f"{title}\n\n{note}\n{rest}"
    return book


def with_links(prose: str, source: str, address: Callable[[str], str]) -> str:
    """The Markdown of the file `source`, with each file that it names linked to its `address`.

    A file whose address is empty has no page, and is only named.
    """
    here = posixpath.dirname(source)

    def link(found: re.Match[str]) -> str:
        if found["target"] and (name := _find(found["target"], here)):
            to = address(name)
            return f"[{found['words']}]({to}{found['anchor'] or ''})" if to else found["words"]
        if re.search(r"[./]", found["name"] or "") and (  # `demos` alone is an extra's name
            name := _find(found["name"], "", here, "micrograd_nn")
        ):
            return f"[{found[0]}]({to})" if name != source and (to := address(name)) else found[0]
        return found[0]

    return MENTION.sub(link, prose)


def with_answers(prose: str, address: Callable[[str], str]) -> str:
    """In place of the paragraph that names the answers, each is folded under its own item."""
    found = TRY_IT.search(prose)
    if not found or found["file"] not in shown():
        return prose
    text = with_links(typeset(read(found["file"])), found["file"], address)
    answers = {item[1]: item[0].partition(" ")[2] for item in ITEM.finditer(text)}

    def fold(item: re.Match[str]) -> str:
        if item[1] not in answers:
            return item[0]
        lines = [item[0], "<details><summary>Answer</summary>", answers[item[1]], "</details>\n"]
        return "\n\n   ".join(lines)

    return prose.replace(found[0], ITEM.sub(fold, found["items"]))


def _find(path: str, *places: str) -> str | None:
    candidates = (posixpath.normpath(posixpath.join(place, path)) for place in places)
    return next((name for name in candidates if name in shown()), None)
