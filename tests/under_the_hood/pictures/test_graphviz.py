"""Diagrams need only Graphviz, and Graphviz reads the generated DOT as intended."""

import os
import subprocess
import sys

import pygraphviz
import pytest

from micrograd_nn import Value, viz
from micrograd_nn.viz import draw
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


def python(code, **environment):
    command = [sys.executable, "-c", "from micrograd_nn import *\n" + code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_a_system_library_that_graphviz_lacks_is_named(tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('libXrender.so.1: cannot open')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pygraphviz")
    with pytest.raises(ImportError, match=r"libXrender\.so\.1.*apt install"):
        draw(Value(1))


def test_diagrams_need_only_graphviz_and_a_plot_then_names_the_extra():
    code = """
import sys
sys.modules["numpy"] = sys.modules["matplotlib"] = sys.modules["PIL"] = None
from micrograd_nn.viz import draw, step_through
assert "pygraphviz" not in sys.modules  # so that the plots work where it cannot load
model = MLP(2, [4, 1], output_activation="sigmoid")
y = bce(model([1, 2]), 1)
for picture in (draw(model), draw(y), step_through(y)):
    print(picture._repr_html_()[:4])
from micrograd_nn.viz import plot_activations
"""
    run = python(code)
    assert run.stdout.split() == ["<div", "<div", "<ifr"]
    assert "micrograd_nn[viz]" in run.stderr.splitlines()[-1]  # stderr still works after drawing
    assert not hasattr(viz, "Plane")


def test_without_pygraphviz_drawing_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(ImportError, match=r"micrograd_nn\[viz\]"):
        draw(Value(1))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have fonts")
def test_a_missing_font_is_named_and_the_old_picture_kept(tmp_path):
    settings, picture = tmp_path / "fonts.conf", tmp_path / "a.png"
    settings.write_text("<fontconfig></fontconfig>")
    picture.write_text("old")
    code = f"from micrograd_nn.viz import draw; draw(Value(1)).save({str(picture)!r})"
    assert "cannot find a font" in python(code, FONTCONFIG_FILE=str(settings)).stderr
    assert picture.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_drawing_works_with_the_error_stream_closed():
    code = """
import os, sys
os.close(2)
sys.stderr = None
from micrograd_nn.viz import draw
print(draw(Value(1, "hello"))._repr_svg_())
"""
    run = python(code)
    assert ">hello<" in run.stdout, run
