"""Sphinx's settings, with two additions: each page's place in the course, and MathML."""

import re
import sys
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from docutils.utils.math.latex2mathml import tex2mathml  # type: ignore[import-untyped]
from sphinx.application import Sphinx

sys.path.insert(0, str(Path(__file__).parents[1]))
from builder.course import page_of, rows

project = html_title = "micrograd_nn"
extensions = ["myst_nb"]

nb_execution_mode = "off"  # outputs.py has run the lessons
nb_output_stderr = "remove"  # such as matplotlib's note that it is listing the fonts
myst_enable_extensions = ["colon_fence", "dollarmath"]
myst_dmath_allow_space = False  # so that "$5 or $6" is no formula
myst_heading_anchors = 3
smartquotes = False  # or --seed would get a dash
highlight_language = "text"
suppress_warnings = ["misc.highlighting_failure"]  # a language such as csv is shown without colours

html_theme = "furo"
pygments_dark_style = "github-dark"  # the default underlines modules as if they were links
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_math_renderer = "mathml"  # which browsers set by themselves, with no script
html_copy_source = html_show_copyright = html_use_index = False


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (inline_formula, None), (displayed_formula, None))
    app.connect("html-page-context", add_the_place)


def inline_formula(page: Any, node: nodes.math) -> None:
    page.body.append(tex2mathml(node.astext()))
    raise nodes.SkipNode


def displayed_formula(page: Any, node: nodes.math_block) -> None:
    """In parts, between which a narrow screen may break the line."""
    parts = re.split(r"(?<=\\qquad) | (?==|\\approx|\\times)", node.astext())
    line = "".join(tex2mathml("{}" * bool(k) + part, as_block=True) for k, part in enumerate(parts))
    page.body.append(f'<div class="formula">{line}</div>')
    raise nodes.SkipNode


def add_the_place(app: Sphinx, page: str, _: str, context: dict[str, Any], __: object) -> None:
    """Which lesson a page belongs to. Next follows the course, and passes further reading by."""

    def link(to: str) -> dict[str, str]:
        return {"link": context["pathto"](to), "title": app.env.titles[to].astext()}

    path = ["index"]
    for row, after in zip(rows(), [*rows()[1:], None]):
        path += map(page_of, [row.lesson, *row.exercises, *row.reading])
        parts = {"Exercise": row.exercises, "Reading": row.reading, "Further reading": row.further}
        for part, names in {"": [row.lesson], **parts}.items():
            if page in map(page_of, names):
                lesson = link(page_of(row.lesson))
                context["place"] = {"length": row.length, "lesson": lesson, "part": part}
                is_on_path = page in path
                context["prev"] = link(path[path.index(page) - 1]) if is_on_path else lesson
                if after and (page == path[-1] or not is_on_path):
                    context["next"] = link(page_of(after.lesson))
