"""Graphs need only Graphviz, and the DOT that we write says what was meant."""

import subprocess
import sys

import pygraphviz

from micrograd_nn.viz.picture import Dot, text


def test_graphviz_reads_back_nodes_edges_and_late_settings():
    dot = Dot(ranksep=1)
    dot.add_node("a", label="<" + text('] "; b -> c') + ">", margin="0,0.04")
    dot.add_edge("a", "b", label="-2 (t−1)")
    dot.add_subgraph(["b", "d"], rank="same").add_edge("b", "d", style="invis")
    dot.graph_attr.update(ranksep=3)
    read = pygraphviz.AGraph(string=f"digraph {dot}")
    assert read.edges() == [("a", "b"), ("b", "d")] and read.graph_attr["ranksep"] == "3"
    assert read.get_edge("a", "b").attr["label"] == "-2 (t−1)"
    (column,) = read.subgraphs()
    assert column.nodes() == ["b", "d"] and column.graph_attr["rank"] == "same"


def test_graphs_need_neither_matplotlib_nor_numpy_and_a_plot_then_names_the_extra(project):
    code = """
import sys
sys.modules["matplotlib"] = sys.modules["numpy"] = None
from micrograd_nn import MLP
from micrograd_nn.viz import draw, step_through
model = MLP(2, [3, 1])
for picture in (draw(model), draw(model([1, 2])), step_through(model([1, 2]))):
    print(picture._repr_html_()[:4])
from micrograd_nn.viz import plot_activations
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=project, capture_output=True, text=True)
    assert done.stdout.split() == ["<div", "<div", "<ifr"]
    assert "micrograd_nn[viz]" in done.stderr.splitlines()[-1]
