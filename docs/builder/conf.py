"""Sphinx's settings, and three additions: MathML, search terms, and navigation in the course."""

import re
import sys
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from docutils.utils.math.latex2mathml import tex2mathml  # type: ignore[import-untyped]
from sphinx import addnodes
from sphinx.application import Sphinx

sys.path.insert(0, str(Path(__file__).parents[1]))
from builder.course import GLOSSARY, page_of, rows
from builder.download import FILE

project = html_title = "micrograd_nn"
extensions = ["myst_nb", "sphinx_copybutton"]

nb_execution_mode = "off"  # outputs.py has already run the lessons
nb_output_stderr = "remove"  # for example, matplotlib's message about its font cache
myst_enable_extensions = ["colon_fence", "dollarmath"]
myst_dmath_allow_space = False  # so that "$5 or $6" is not a formula
myst_heading_anchors = 3
smartquotes = False  # otherwise the two hyphens in --seed would become a dash
highlight_language = "text"
suppress_warnings = ["misc.highlighting_failure"]  # show csv and the like without colours
copybutton_selector = ":not(.output, .highlight-text) > .highlight > pre"  # code, but not output

html_theme = "furo"
pygments_dark_style = "github-dark"  # the default underlines modules as if they were links
templates_path = ["templates"]
html_context = {"zip_file": FILE}
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_math_renderer = "mathml"  # browsers display MathML without any script
html_copy_source = html_show_copyright = html_use_index = False


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (inline_formula, None), (displayed_formula, None))
    app.connect("doctree-resolved", add_other_spellings)
    app.connect("html-page-context", add_the_place)


def inline_formula(page: Any, node: nodes.math) -> None:
    page.body.append(tex2mathml(node.astext()))
    raise nodes.SkipNode


def displayed_formula(page: Any, node: nodes.math_block) -> None:
    """Split the formula into parts, so that a narrow screen can break the line between them."""
    parts = re.split(r"(?<=\\qquad) | (?==|\\approx|\\times)", node.astext())
    line = "".join(tex2mathml("{}" * bool(k) + part, as_block=True) for k, part in enumerate(parts))
    page.body.append(f'<div class="formula">{line}</div>')
    raise nodes.SkipNode


def add_other_spellings(_: Sphinx, tree: nodes.document, page: str) -> None:
    """Let a search find a glossary term in the plural too, and with or without a hyphen."""
    if page == page_of(GLOSSARY):
        for index in tree.findall(addnodes.index):
            ((kind, term, *target),) = index["entries"]
            spellings = {term, *(re.sub("[- ]", joiner, term) for joiner in ("-", " ", ""))}
            index["entries"] = [(kind, x + end, *target) for x in spellings for end in ("", "s")]


def add_the_place(app: Sphinx, page: str, _: str, context: dict[str, Any], __: object) -> None:
    """Tell page.html which lesson a page belongs to. "Next" skips the further reading."""

    def link(to: str) -> dict[str, str]:
        return {"link": context["pathto"](to), "title": app.env.titles[to].astext()}

    def heading(title: str) -> dict[str, str]:
        return {"link": context["pathto"]("index") + anchors.get(title, ""), "title": title}

    links = app.env.tocs["index"].findall(nodes.reference)  # to the headings of the first page
    anchors = {entry.astext(): entry["anchorname"] for entry in links}
    path = ["index"]
    for row, after in zip(rows(), [*rows()[1:], None]):
        path += map(page_of, [row.lesson, *row.exercises, *row.reading])
        kinds = {"Exercise": row.exercises, "Reading": row.reading, "Further reading": row.further}
        for kind, names in {"": [row.lesson], **kinds}.items():
            if page in map(page_of, names):
                lesson = link(page_of(row.lesson))
                context["place"] = {"part": heading(row.part), "lesson": lesson, "kind": kind}
                is_on_path = page in path
                context["prev"] = link(path[path.index(page) - 1]) if is_on_path else lesson
                if page == path[-1] or not is_on_path:
                    context["next"] = after and link(page_of(after.lesson))
                if page == path[-1] and not (after and after.part == row.part):
                    context["end"] = {"next_part": after and after.part}
                    if (last := list(anchors)[-1]) not in (x.part for x in rows()):
                        context["end"]["afterwards"] = heading(last)
