"""Extracts the text from a diagram or a step-through page."""

import html
import json
import re
from xml.etree import ElementTree

from micrograd_nn.viz import step_through


def texts(picture):
    return [
        text.text for text in ElementTree.fromstring(picture._repr_svg_()).findall(".//{*}text")
    ]


def drawn(picture, kind):
    """Return a dict of the diagram's nodes or edges, with their titles as keys."""
    groups = ElementTree.fromstring(picture._repr_svg_()).findall(f".//{{*}}g[@class='{kind}']")
    return {group.find("{*}title").text: group for group in groups}


def captions(y):
    slides = json.loads(re.search(r"slides = (\[.*\]), last", step_through(y).html)[1])
    return ["<small>".join([html.unescape(slide["caption"]), *slide["notes"]]) for slide in slides]
