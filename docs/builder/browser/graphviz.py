"""Replaces pygraphviz, which has no build for the browser, by passing the DOT text to Viz.js."""

from viz_js import graphviz

from micrograd_nn.viz.picture import FONT


class AGraph:
    def __init__(self, string: str) -> None:
        self.dot = string.replace(f'"{FONT}"', '"Arial"')  # Viz.js knows Arial's letter widths

    def draw(self, format: str, prog: str) -> bytes:
        if format == "png":
            raise ValueError("In the browser, a graph cannot be saved as .png. Save it as .svg.")
        drawn: str = graphviz.renderString(self.dot, format=format, engine=prog)
        return drawn.replace('font-family="Arial"', f'font-family="{FONT}"').encode()
