"""The project's files as the site sees them: which there are, and where their prose names others.

A file or folder goes by its path from the project's root, such as "demos/common.py".
"""

import posixpath
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path, PurePosixPath

import jupytext
from nbformat import NotebookNode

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
    r"^```(?s:.*?)^```|^#.*|!\[[^\]]*\]\(.*?\)"
    r"|\[(?P<words>[^\]]*)\]\((?P<target>[^)#\s]+)(?P<anchor>#[^)]*)?\)"
    r"|`(?P<name>[^`]+)`",
    re.MULTILINE,
)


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


@cache
def notebooks() -> list[str]:
    return files(LESSONS, EXERCISES)


def read(name: str) -> str:
    return (ROOT / name).read_text("utf-8-sig")


def page_of(name: str) -> str:
    """Where the site shows this file or folder, less the ending .html."""
    page = f"{name}/index" if name in folders() else re.sub(r"README\.md$", "index", name)
    return re.sub(r"^\.|\.(py|md)$", "", page)  # hosts hide a name that starts with a dot


def notebook(name: str, address: Callable[[str], str], note: str) -> NotebookNode:
    """A lesson or exercise, with its links and with a note under its title."""
    book: NotebookNode = jupytext.reads(read(name), fmt="py:percent")
    book.metadata = {
        "kernelspec": {"name": "python", "display_name": "Python", "language": "python"},
        "language_info": {"name": "python", "mimetype": "text/x-python"},
    }
    for cell in book.cells:
        if cell.cell_type == "markdown":
            cell.source = with_links(cell.source, name, address)
    if not book.cells or book.cells[0].cell_type != "markdown":
        book.cells.insert(0, jupytext.reads(f"# `{name}`", fmt="md").cells[0])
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


def named_in(*sources: str) -> list[str]:
    """The files that these pages or lessons name or link to, in order, each once."""
    names: list[str] = []

    def record(name: str) -> str:
        names.append(name)
        return name

    for source in sources:
        if source in notebooks():
            notebook(source, record, note="")
        else:
            with_links(read(source), source, record)
    return list(dict.fromkeys(names))


def _find(path: str, *places: str) -> str | None:
    candidates = (posixpath.normpath(posixpath.join(place, path)) for place in places)
    return next((name for name in candidates if name in shown()), None)
