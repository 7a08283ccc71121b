"""The pages to read. Each file becomes Markdown or a notebook, and Sphinx turns those into HTML."""

import json
import os
import posixpath
import shutil
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from . import course, running
from .course import EXERCISES, LESSONS, ROOT, files, page_of
from .steps import BuildError, python, step, write

WELCOME = """<p class="run"><a href="{}.html">Start the course</a>
<span>On this site you install nothing. Read each lesson with its pictures, then run it in your
browser. The commands below are for working on your own computer.</span></p>
"""
RUN = """<p class="run"><a href="{}" target="_blank">Run it in your browser</a>
<span>{}</span></p>
"""


def build(source: Path, site: Path, solutions: bool = True) -> None:
    pages = {name for name in course.shown() if solutions or not name.startswith(course.GIVEAWAYS)}

    def link(name: str) -> str:
        return f"/{staged(name)}" if name in pages else ""

    lessons = files(LESSONS)
    for name in pages - set(course.notebooks()):
        if not (name in course.folders() and f"{name}/README.md" in course.shown()):
            write(source / staged(name), markdown(name, link))
    for name in course.notebooks():
        address = "../" * name.count("/") + running.address(name)
        book = course.notebook(name, link, RUN.format(address, running.KEPT))
        if name in lessons:
            with step(f"Running {name} ({lessons.index(name) + 1} of {len(lessons)})"):
                run(book, name)
        write(source / staged(name), json.dumps(book))
    shutil.copytree(ROOT / "docs/pictures", source / "docs/pictures")

    with step("Writing the pages"):
        options = ["--quiet", "--conf-dir", str(Path(__file__).parent), "--doctree-dir", ".trees"]
        warnings = python("sphinx", *options, ".", site, inside=source)
    print(warnings.replace(f"{source}{os.sep}", ""), end="")
    write(site / ".nojekyll", "")  # or GitHub Pages would leave out _static


def run(book: NotebookNode, name: str) -> None:
    """Fill in a lesson's output, with the library of this clone and not an installed one."""
    settings = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    private = Config(KernelManager={"transport_encryption": "auto"})  # or the kernel warns
    client = NotebookClient(book, kernel_name="python3", config=private)
    try:
        client.execute(cwd=str(ROOT / "demos"), env=settings | {"PYTHONPATH": str(ROOT)})
    except CellExecutionError as error:
        raise BuildError(f"{name} failed. {error}") from error
    for cell in book.cells:
        if cell.cell_type == "code":
            cell.outputs = joined(cell.outputs)


def joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """A kernel sends printed text in pieces. MyST-NB's own joining adds line breaks to it."""
    whole: list[NotebookNode] = []
    for output in outputs:
        if whole and output.get("name") == whole[-1].get("name") == "stdout":
            whole[-1].text += output.text
        else:
            whole.append(output)
    return whole


def staged(name: str) -> str:
    return page_of(name) + (".ipynb" if name in course.notebooks() else ".md")


def markdown(name: str, link: Callable[[str], str]) -> str:
    if name in course.folders():
        text = folder_page(name, link)
    elif name.endswith(".md"):
        text = course.with_links(course.read(name), name, link)
    else:
        language = "python" if name.endswith(".py") else "text"
        fence = "`" * 8  # longer than any that the file holds
        text = f"# `{name}`\n\n{fence}{{code-block}} {language}\n:linenos:\n\n"
        text += f"{course.read(name)}\n{fence}\n"
    if name == "README.md":
        title, first, rest = text.split("\n\n", 2)
        welcome = WELCOME.format(page_of(files(LESSONS)[0]))
        return "\n\n".join([title, first, welcome, rest, sidebar()])
    if any(name in section for section in sections().values()):
        return text
    hidden = "" if fnmatch(name, "micrograd_nn/*.py") else "nosearch: true\n"  # as are solutions
    return f"---\norphan: true\n{hidden}---\n{text}"


def folder_page(folder: str, link: Callable[[str], str]) -> str:
    inside = sorted(name for name in course.shown() if posixpath.dirname(name) == folder)
    entries = [f"- [`{posixpath.basename(name)}`]({link(name)})\n" for name in inside if link(name)]
    return f"# `{folder}/`\n\n{''.join(entries)}"


def sections() -> dict[str, list[str]]:
    """The sidebar. Except for the lessons, files stand in the order in which they are named."""
    guide = "demos/exercises/README.md"
    order = course.named_in("README.md", *files(LESSONS), guide)

    def in_order(*patterns: str) -> list[str]:
        return sorted(files(*patterns), key=lambda name: [*order, name].index(name))

    return {
        "Lessons": files(LESSONS),
        "Exercises": [guide, *in_order(EXERCISES)],
        "Source": [name for name in order if fnmatch(name, "micrograd_nn/*.py")] + ["micrograd_nn"],
        "Tests": in_order("tests/test_*.py"),
        "Manual": in_order("docs/*.md", "CHANGELOG.md"),
    }


def sidebar() -> str:
    text = ""
    for caption, names in sections().items():
        text += f"```{{toctree}}\n:hidden:\n:caption: {caption}\n\n"
        for name in names:
            is_listing = name.endswith(".py") and name not in course.notebooks()
            short = name.partition("/")[2]  # the caption stands for the folder
            text += f"{short} </{page_of(name)}>\n" if is_listing else f"/{page_of(name)}\n"
        text += "```\n\n"
    return text
