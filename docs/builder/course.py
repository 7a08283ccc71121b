"""Which of the project's files the site shows, in what order, and how they link to each other.

The *name* of a file or folder is its path from the project's root, such as "demos/common.py".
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
SYLLABUS, GLOSSARY = "demos/README.md", "docs/glossary.md"
LESSONS, EXERCISES = "demos/[0-9]*.py", "demos/exercises/[0-9]*.py"

# These get a page. Each folder in demos/ is named, so that a folder of submissions stays private.
SHOWN = (
    "README.md", "CHANGELOG.md", "LICENSE", "pyproject.toml", ".ci/run", "benchmarks/*.py",
    "demos/*.md", "demos/*.py", "demos/answers/*.md", "demos/exercises/*.md",
    "demos/exercises/*.py", "demos/exercises/checks/*.py", "demos/exercises/marker/*.py",
    "demos/exercises/solutions/*.py", "docs/*.md", "docs/*.py", "docs/builder/*.py",
    "docs/builder/*/**/*", "micrograd_nn/**/*.html", "micrograd_nn/**/*.py", "tests/*.py",
    "tests/under_the_hood/**/*.py",
)  # fmt: skip
PUBLISHED = (
    *SHOWN, ".gitignore", "docs/pictures/*", "micrograd_nn/py.typed",
    "tests/under_the_hood/library/models/*",
)  # fmt: skip

# The marker's checks and tests contain correct answers, just as the solutions do.
CHECKS = "demos/exercises/checks"
GIVEAWAYS = ("demos/exercises/solutions", CHECKS, "tests/under_the_hood")

# This also matches code blocks, headings and images, so that the text inside them is skipped.
MENTION = re.compile(
    r"^ *```(?s:.*?)^ *```|^#.*|!\[[^\]]*\]\(.*?\)"
    r"|\[(?P<words>[^\]]*)\]\((?P<target>[^)#\s]+)(?P<anchor>#[^)]*)?\)"
    r"|`(?P<name>[^`]+)`",
    re.MULTILINE,
)
# `demos` alone is an extra's name, and `.` or `../a` depends on which folder the reader is in.
PATH = re.compile(r"(?!\.\.?(/|$)).*[./]")
TRY_IT = re.compile(  # a section, up to the paragraph that names the file of answers
    r"^(?P<items>## .*(?:\n(?!## ).*)*?)\n\n"
    r"(?:.+\n)*.*`(?P<file>demos/answers/\w+\.md)`.*(?:\n.+)*",
    re.MULTILINE,
)
ITEM = re.compile(r"^(\d+)\. .*(?:\n+ {3}.*)*", re.MULTILINE)  # of a numbered list


class Row(NamedTuple):
    """A row of a table in the syllabus. Each dictionary maps a file's name to its link text."""

    part: str  # of the course, such as "An afternoon"
    lesson: str
    title: str
    exercises: dict[str, str]
    reading: dict[str, str]
    further: dict[str, str]


def files(*patterns: str) -> list[str]:
    """The names that match, among the files that may be published."""
    return sorted(_matching(patterns) & _matching(PUBLISHED))


def _matching(patterns: tuple[str, ...]) -> set[str]:
    """The names that match, except for the caches and checkpoints of Python and Jupyter."""
    found = {path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file()}
    names = (path.relative_to(ROOT).as_posix() for path in found)
    return {name for name in names if "/." not in name and "__pycache__" not in name}


@cache
def folders() -> set[str]:
    return {str(folder) for name in files(*SHOWN) for folder in PurePosixPath(name).parents[:-1]}


@cache
def shown() -> set[str]:
    """Each file and folder that has a page."""
    return {*files(*SHOWN), *folders()}


def pages(solutions: bool) -> set[str]:
    """The files and folders that have a page in a site with, or without, the solutions."""
    return {name for name in shown() if solutions or not name.startswith(GIVEAWAYS)}


@cache
def notebooks() -> list[str]:
    return sorted({*(row.lesson for row in rows()), *files(EXERCISES)})


@cache
def rows() -> list[Row]:
    """The course, in order. A file belongs to the first row that names it."""
    found: list[Row] = []
    part, unplaced = "", set(shown())
    for line in read(SYLLABUS).splitlines():
        if line.startswith("## "):
            part = re.sub("[*`]", "", line.removeprefix("## ")).strip()
        cells = []
        for cell in line.split("|")[1:-1]:
            links = re.findall(r"\[([^\]]*)\]\(([^)#]+)", cell)
            linked = {_find(target, "demos"): words for words, target in links}
            cells.append({name: words for name, words in linked.items() if name in unplaced})
            unplaced -= set(cells[-1])
        if len(cells) == 4:
            scripts = [name for name in cells[0] if name.endswith(".py")]
            found += [Row(part, name, cells[0][name], *cells[1:]) for name in scripts]
    others = [name for name in files(LESSONS) if name in unplaced]
    return found + [Row("More lessons", name, Path(name).stem, {}, {}, {}) for name in others]


def what_to_read(lesson: str, reading: str) -> str:
    """The paragraph of the lesson's last section that is about this reading, if there is one."""
    prose = re.sub(r"(?m)^# ?", "", re.split(r"(?m)^# ## .*", read(lesson))[-1])
    paragraphs = [text.strip() for text in prose.split("\n\n") if f"`{reading}`" in text]
    # A paragraph about another file may mention this one too, but it names its own file first.
    return min(paragraphs, key=lambda text: text.split("`").index(reading), default="")


def read(name: str) -> str:
    return (ROOT / name).read_text("utf-8-sig")


def page_of(name: str) -> str:
    """The path of the page for this file or folder, without the ending .html."""
    if name in (SYLLABUS, "demos"):
        return "index"
    if name == "README.md":
        return "about"
    page = f"{name}/index" if name in folders() else re.sub(r"README\.md$", "index", name)
    return re.sub(r"^\.|\.(py|md)$", "", page)  # web hosts hide names that start with a dot


def notebook(name: str, address: Callable[[str], str], note: str) -> NotebookNode:
    """A lesson or exercise as a notebook, with links, formulas, answers and a note at the top."""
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
    book.cells[0].source = below_the_title(book.cells[0].source, note)
    return book


def below_the_title(markdown: str, note: str) -> str:
    title, _, rest = markdown.partition("\n")
    return f"{title}\n\n{note}\n{rest}"


def with_links(prose: str, source: str, address: Callable[[str], str]) -> str:
    """Turn each file name in the Markdown of the file `source` into a link to its `address`.

    If a file has no page, its address is empty, and its name stays plain text.
    """
    here = posixpath.dirname(source)

    def link(found: re.Match[str]) -> str:
        if found["target"] and (name := _find(found["target"], here)):
            to = address(name)
            return f"[{found['words']}]({to}{found['anchor'] or ''})" if to else found["words"]
        if PATH.match(found["name"] or "") and (
            name := _find(found["name"], "", here, "micrograd_nn")
        ):
            return f"[{found[0]}]({to})" if name != source and (to := address(name)) else found[0]
        return found[0]

    return MENTION.sub(link, prose)


def with_answers(prose: str, address: Callable[[str], str]) -> str:
    """Put each answer in a collapsed box below its item, and drop the mention of their file."""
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


def _find(path: str, *places: str) -> str:
    candidates = (posixpath.normpath(posixpath.join(place, path)) for place in places)
    return next((name for name in candidates if name in shown()), "")
