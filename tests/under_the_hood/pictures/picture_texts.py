"""Extracts the text from a diagram or a step-through page."""

import html
import json
import re
from functools import cache
from xml.etree import ElementTree

from pygraphviz import AGraph

from micrograd_nn.viz import step_through


def texts(picture):
    return [
        text.text for text in ElementTree.fromstring(picture._repr_svg_()).findall(".//{*}text")
    ]


def drawn(picture, kind):
    """Return a dict of the diagram's nodes or edges, with their titles as keys."""
    groups = ElementTree.fromstring(picture._repr_svg_()).findall(f".//{{*}}g[@class='{kind}']")
    return {group.find("{*}title").text: group for group in groups}


@cache  # which keeps the graph alive, because its nodes and edges are only pointers into it
def parsed(picture):
    """Let Graphviz read the diagram without laying it out, which is much faster."""
    return AGraph(string=f"digraph {picture.graph}")


def words_of(part):
    """Return the texts of a parsed node or edge."""
    return [text.strip() for text in re.findall(r">([^<]*)</font>", part.attr["label"] or "")]


def arrows(picture):
    """List the edges as "tail → head". An end at a neuron's box is named after its row."""

    def name(node, port):
        row = int("".join(filter(str.isdigit, port or "")) or 0)
        return words_of(node)[3 * row].split(" = ")[0]

    return sorted(
        " ".join(
            [name(e[0], e.attr["tailport"]), "→", name(e[1], e.attr["headport"]), *words_of(e)]
        )
        for e in parsed(picture).edges()
    )


def slides(page):
    return json.loads(re.search(r"slides = (\[.*\]), last", page.html)[1])


def captions(y):
    steps = slides(step_through(y))
    return ["<small>".join([html.unescape(step["caption"]), *step["notes"]]) for step in steps]


def replay(page):
    """Apply each step as the page's script does. Yield it, and the texts of each box and edge."""
    svg = ElementTree.fromstring(re.search("<main>(.*)</main>", page.html, re.DOTALL)[1])
    shown = {g.get("id"): [t.text for t in g.findall("{*}text")] for g in svg.findall("{*}g/{*}g")}
    for step in slides(page):
        for place, words in step["changes"].items():
            name, index = place.split()
            shown[name][int(index)] = words
        yield step, {name: " ".join(" ".join(lines).split()) for name, lines in shown.items()}
