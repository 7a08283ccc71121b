"""The pages to read. Each file becomes Markdown or a notebook, and Sphinx turns those into HTML."""

import json
import os
import posixpath
import re
import shutil
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

from . import course, download, outputs, running
from .course import EXERCISES, GLOSSARY, ROOT, SYLLABUS, Row, below_the_title, files, page_of
from .formulas import typeset
from .steps import python, step, write

Link = Callable[[str], str]  # from a file's name to its page, if it has one

GUIDE = "demos/exercises/README.md"
QUICKSTART, TEACHERS = "docs/quickstart.md", "docs/teachers.md"
WITH_DOWNLOAD = ("README.md", QUICKSTART, TEACHERS)  # their commands need the project's files
REFERENCE = {
    GLOSSARY: "Glossary", GUIDE: "All exercises", "README.md": "On your own computer",
    "docs": "Manual", "micrograd_nn": "Source",
}  # fmt: skip
WITH_FORMULAS = (GLOSSARY, "docs/mathematics.md", "demos/answers/")
FONT = "@fontsource/stix-two-math@5.3.0", ["files/stix-two-math-latin-400-normal.woff2", "LICENSE"]

START = """<p class="run start"><a href="{}.html">Start the course</a>
<span>There is nothing to install. Read each lesson here, and run it in your browser.</span></p>
<p class="ways">{}</p>
"""
WAYS_IN = {QUICKSTART: "Quickstart", TEACHERS: "For teachers"}
DOWNLOAD = """<p class="run"><a href="{}">Download the project</a>
<span>A zip file that unpacks to the folder <code>{}</code>. Use it in place of a clone.</span></p>
"""
RUN = """<p class="run"><a href="{}" target="_blank">Run it in your browser</a>
<span>{}</span></p>
"""


def build(source: Path, site: Path, solutions: bool = True) -> None:
    pages = course.pages(solutions)

    def link(name: str) -> str:
        return f"/{staged(name)}" if name in pages else ""

    write(source / "index.md", first_page(link))
    for name in pages - {SYLLABUS, *course.notebooks()}:
        if not (name in course.folders() and f"{name}/README.md" in pages):
            write(source / staged(name), markdown(name, link))
    lessons = [row.lesson for row in course.rows()]
    for name in [*lessons, *files(EXERCISES)]:
        address = "../" * name.count("/") + running.address(name)
        book = course.notebook(name, link, RUN.format(address, running.KEPT))
        if name in lessons:
            book.cells[0].source = with_what_to_read(book.cells[0].source, name, link)
            with step(f"Running {name} ({lessons.index(name) + 1} of {len(lessons)})"):
                outputs.run(book, name)
            outputs.save_pictures(book, site / page_of(name))
            book.cells[0].source += "\n\n" + toctree(under(course.rows()[lessons.index(name)]))
        write(source / staged(name), json.dumps(book))
    shutil.copytree(ROOT / "docs/pictures", source / "docs/pictures")

    with step("Downloading a font for formulas with npm"):
        (site / "_static/stix").mkdir(parents=True)
        running.fetch(*FONT, site / "_static/stix")
    with step("Writing the pages"):
        options = ["--quiet", "--conf-dir", str(Path(__file__).parent), "--doctree-dir", ".trees"]
        warnings = python("sphinx", *options, ".", site, inside=source)
    print(warnings.replace(f"{source}{os.sep}", ""), end="")
    write(site / ".nojekyll", "")  # otherwise GitHub Pages would leave out _static


def staged(name: str) -> str:
    return page_of(name) + (".ipynb" if name in course.notebooks() else ".md")


def first_page(link: Link) -> str:
    """The syllabus, with the ways to start below its title, and with the sidebar's entries."""
    text = course.with_links(course.read(SYLLABUS), SYLLABUS, link)
    text = re.sub(r"(!\[.*\]\()\.\./", r"\1", text)  # this page is at the root, not in demos/
    # The animation appears twice, because a phone shows its right half below its left half.
    text = re.sub(r"!\[.*\.gif\)", r":::{container} animation\n\g<0>\n\g<0>\n:::", text)
    ways = {f"{page_of(name)}.html": words for name, words in WAYS_IN.items() if link(name)}
    ways[download.FILE] = "Download the project"
    links = " ".join(f'<a href="{to}">{words}</a>' for to, words in ways.items())
    text = below_the_title(text, START.format(page_of(course.rows()[0].lesson), links))
    for part in dict.fromkeys(row.part for row in course.rows()):
        text += toctree({row.lesson: row.title for row in course.rows() if row.part == part}, part)
    return f"---\nhide-toc: true\n---\n{text}{toctree(REFERENCE, 'Reference')}"


def markdown(name: str, link: Link) -> str:
    if name == "docs":
        text = f"# Manual\n\n{course.with_links(table_of_the_manual(), 'README.md', link)}"
        text += toctree(dict.fromkeys(manual(), ""))
    elif name in course.folders():
        inside = sorted(filter(link, (x for x in course.shown() if posixpath.dirname(x) == name)))
        text = f"# `{name}/`\n\n"
        text += "".join(f"- [`{posixpath.basename(x)}`]({link(x)})\n" for x in inside)
    elif name.endswith(".md"):
        text = glossary(course.read(name)) if name == GLOSSARY else course.read(name)
        text = typeset(text) if name.startswith(WITH_FORMULAS) else text
        text = course.with_links(text, name, link)
    else:
        language = "python" if name.endswith(".py") else "text"
        fence = "`" * 8  # longer than any that the file holds
        text = f"# `{name}`\n\n{fence}{{code-block}} {language}\n:linenos:\n\n"
        text += f"{course.read(name)}\n{fence}\n"
    text = with_what_to_read(text, name, link)
    if name in WITH_DOWNLOAD:
        address = "../" * name.count("/") + download.FILE
        text = below_the_title(text, DOWNLOAD.format(address, download.FOLDER))
    if name == GUIDE:  # the sidebar lists the exercises that are in no row under this page
        placed = {exercise for row in course.rows() for exercise in under(row)}
        text += toctree({x: "" for x in files(EXERCISES) if x not in placed})
    if name in REFERENCE or name in manual() or any(name in under(r) for r in course.rows()):
        return text
    hidden = "" if fnmatch(name, "micrograd_nn/*.py") else "nosearch: true\n"  # such as solutions
    return f"---\norphan: true\n{hidden}---\n{text}"


def with_what_to_read(text: str, name: str, link: Link) -> str:
    """Add a lesson's advice to its reading, or to a script with no number in the next row."""
    for row, after in zip(course.rows(), [*course.rows()[1:], None]):
        follows = after and name == after.lesson and not fnmatch(name, course.LESSONS)
        if (name in row.reading or follows) and (advice := course.what_to_read(row.lesson, name)):
            advice = course.with_links(advice, name, link)
            return below_the_title(text, f":::{{admonition}} What to read\n{advice}\n:::\n")
    return text


def glossary(text: str) -> str:
    """Turn the table into a Sphinx glossary, so that a search finds each term."""
    entries = ""
    lessons = {re.findall(r"/0*(\d+)", name)[0]: f"../{name}" for name in files(course.LESSONS)}
    for words, meaning, numbers in re.findall(r"(?m)^\| (.*) \| (.*) \|(.*)\|$", text)[1:]:
        known = [n for n in re.findall(r"\d+", numbers) if n in lessons]
        links = ", ".join(f"[Lesson&nbsp;{n}]({lessons[n]})" for n in known)
        entries += words.replace(", ", "\n") + f"\n  {meaning.removesuffix('.')}. {links}\n\n"
    return f"{text.partition('|')[0]}:::{{glossary}}\n{entries}:::\n"


# The sidebar. Its entries map a file's name to a label. An empty label means the page's title.


def under(row: Row) -> dict[str, str]:
    """A lesson's exercises and reading. A manual page that is further reading is left out."""
    reading = {name: f"Reading: {words}" for name, words in row.reading.items()}
    further = {name: f"Further: {x}" for name, x in row.further.items() if name.endswith(".py")}
    return dict.fromkeys(row.exercises, "") | reading | further


def table_of_the_manual() -> str:
    """The README's table that has the most links to pages in docs/."""
    tables: list[str] = re.findall(r"(?m)(?:^\|.*\n)+", course.read("README.md"))
    return max(tables, key=lambda table: table.count("](docs/"), default="")


def manual() -> list[str]:
    """The manual's pages, in the order of the README's table. Unlisted pages come last."""
    listed = table_of_the_manual()
    placed = {GLOSSARY}.union(*(row.reading for row in course.rows()))
    names = [name for name in files("docs/*.md", "CHANGELOG.md") if name not in placed]
    return sorted(names, key=lambda name: (listed + name).index(name))


def toctree(entries: dict[str, str], caption: str = "") -> str:
    lines = [":hidden:", f":caption: {caption}" * bool(caption), ""]
    for name, words in entries.items():
        lines.append(f"{words} </{page_of(name)}>" if words else f"/{page_of(name)}")
    return "\n\n```{toctree}\n" + "\n".join(lines) + "\n```\n" if entries else ""
