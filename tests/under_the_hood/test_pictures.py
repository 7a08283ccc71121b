"""Tables, pictures and plots: users' text stays text, and the numbers are the engine's."""

import html
import io
import sys
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest

from micrograd_nn import MLP, Layer, Network, Neuron, Value, explain, mse, viz
from micrograd_nn.tensor import Tensor, TensorMLP
from micrograd_nn.viz import draw, step_through

plt.switch_backend("Agg")
LABELS = ['say "hi"', "{a|b}", r"a\Nb\\n" + "\\", "$x$ ${steps}", "</script><script>", "αβ &amp;"]


def texts(picture):
    return [
        text.text for text in ElementTree.fromstring(picture._repr_svg_()).findall(".//{*}text")
    ]


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.close("all")


@pytest.mark.parametrize("label", LABELS)
def test_a_label_appears_as_typed(label, ax):
    y = Value(2, label) * 3
    assert label in str(explain(y))
    assert f">{html.escape(label)}</td>" in explain(y)._repr_html_()
    assert label in texts(draw(y)) and label in texts(draw(Tensor([1], label) * 2))
    assert label in texts(draw(Network([label], {"h": (Neuron(1), [label])}, ["h"])))
    (entry,) = viz.plot_learning_curves({label: [2, 1]}, ax).get_legend().get_texts()
    assert entry.get_text() == label and not entry.get_parse_math()


def test_the_table_prints_on_a_terminal_without_unicode(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    print(explain(Value(2, "α") ** 2), flush=True)
    assert rb"y = \u03b1 ** 2" in terminal.buffer.getvalue()


def test_no_two_nodes_share_a_name():
    y = Value(1, "x1") * Value(2) + Value(3, "y") * Value(4, "y")
    assert len(set(explain(y).names.values())) == 7


def test_the_picture_shows_values_gradients_slopes_and_constants():
    shown = {text.strip() for text in texts(draw((Value(3, "a") ** 2) * 5))}
    assert {"value 9", "grad 30", "× 6", "5", "v1 = a ** 2"} <= shown
    assert "shape (2, 3)" in texts(draw(Tensor(np.ones((3, 2))).T))


def test_a_models_picture_shows_weights_signs_and_delays(backend):
    picture = draw(backend.from_matrices([([[1, -2], [3, 4]], [0.5, 0])], "relu"))
    edge = picture.graph.get_edge("n0_1", "n1_0")
    assert (edge.attr["label"], edge.attr["arrowhead"]) == ("-2", "onormal")
    assert {"Σ − b", "b = 0.5"} <= set(texts(picture))
    loop = Network(["x"], {"h": (Neuron.from_weights([1, 7], 0, "tanh"), ["x", "h"])}, ["h"])
    assert {"1", "7 (t−1)"} <= set(texts(draw(loop)))


@pytest.mark.parametrize("model", [Neuron(2), Layer(2, 3), TensorMLP(784, [32, 10])], ids=repr)
def test_pictures_save_without_a_dot_program_or_a_warning(model, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("PATH", "")
    for name, start in [("p.png", b"\x89PNG"), ("p.SVG", b"<?xml")]:
        draw(model).save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert capfd.readouterr() == ("", "")
    with pytest.raises(ValueError, match=r"\.svg or \.png"):
        draw(model).save(tmp_path / "p.docx")


def test_a_graph_too_large_to_read_is_refused():
    for show in (draw, step_through):
        with pytest.raises(ValueError, match=r"draw\(model\)"):
            show(MLP(30, [30, 1])([0] * 30))


def test_the_page_grows_linearly_with_the_graph():
    small, medium, large = (
        len(step_through(sum(map(Value, range(n)))).html) for n in (20, 60, 100)
    )
    assert large - medium == pytest.approx(medium - small, rel=0.1)


def test_plot_activations_draws_values_and_slopes(ax):
    values, slopes = viz.plot_activations([lambda z: z * z], ax).lines
    z = values.get_xdata()
    assert np.allclose(values.get_ydata(), z * z) and np.allclose(slopes.get_ydata(), 2 * z)


@pytest.mark.parametrize(
    ("A", "last"), [([[2, -1]], "identity"), ([[2, -1]], "sigmoid"), ([[2, 0], [0, 1]], "identity")]
)
def test_the_decision_boundary_lies_where_the_answer_changes(backend, A, last, ax):
    model = backend.from_matrices([(A, [0] * len(A))], "tanh", output_activation=last)
    assert viz.plot_decision_boundary(model, [[-1, -1], [1, 1]], [0, 1], ax) is ax
    (line, *_) = [c for c in ax.collections if getattr(c, "filled", True) is False]
    x0, x1 = line.get_paths()[0].vertices.T
    assert np.allclose(x1, 2 * x0, atol=1e-3)


def test_gradient_sizes_are_root_mean_squares_by_layer(backend, ax):
    model = backend.from_matrices([([[1, 0]], [0]), ([[3]], [0])], "identity")
    with pytest.raises(ValueError, match="backward"):
        viz.plot_gradient_sizes(model, ax)
    mse(model([1, 7]), 2.5).backward()  # the output's gradient is 1
    assert list(viz.plot_gradient_sizes(model).lines[0].get_ydata()) == pytest.approx([15, 1])


def test_a_leaf_is_shown_with_the_number_that_the_forward_pass_used():
    w = Value(1, "w")
    w.data = 5.0
    y = w * 2
    w.data = 9.0
    assert "value 5" in texts(draw(y)) and "y = w * 2 = 5 * 2 = 10" in step_through(y).html


def test_an_output_that_estimates_the_labels_is_cut_halfway_between_them(ax):
    xor = MLP.from_matrices([([[1, 1], [1, 1]], [0, 1]), ([[1, -2]], [0])], "relu")
    viz.plot_decision_boundary(xor, [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], ax)
    assert ax.get_legend().get_texts()[0].get_text() == "output = 0.5"
