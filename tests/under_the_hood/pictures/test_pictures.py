"""Tables, diagrams and plots show labels as they were typed, and the numbers from the engine."""

import html
import re
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from picture_texts import drawn, texts
from pygraphviz import AGraph

from micrograd_nn import (
    MLP,
    Layer,
    Model,
    Network,
    Neuron,
    Value,
    bce,
    explain,
    mse,
    softmax,
    viz,
)
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, concatenate, stack
from micrograd_nn.viz import draw, step_through

plt.switch_backend("Agg")
LABELS = ['say "hi"', "{a|b}", r"a\Nb\\n" + "\\", "$x$ ${steps}", "</script><script>", "αβ &amp;"]


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.close("all")


@pytest.mark.parametrize("label", LABELS)
def test_a_label_appears_as_typed(label, ax):
    y = Value(2, label) * 3
    assert label in str(explain(y))
    assert label in texts(draw(y)) and label in texts(draw(Tensor([1], label) * 2))
    assert label in texts(draw(Network([label], {"h": (Neuron(1), [label])}, ["h"])))
    (entry,) = viz.plot_learning_curves({label: [2, 1]}, ax).get_legend().get_texts()
    assert entry.get_text() == label and not entry.get_parse_math()


def test_the_picture_shows_values_gradients_slopes_and_constants():
    shown = {text.strip() for text in texts(draw((Value(3, "a") ** 2) * 5))}
    assert {"value 9", "grad 30", "× 6", "5", "v1 = a ** 2"} <= shown
    assert "shape (2, 3)" in texts(draw(Tensor(np.ones((3, 2))).T))


def test_a_models_picture_shows_weights_signs_and_delays(backend):
    picture = draw(backend.from_matrices([([[1, -2], [3, 4]], [0.5, 0])], "relu"))
    edge = drawn(picture, "edge")["n1->n2"]  # from x[1] to the first neuron
    assert (edge.find("{*}text").text, edge.find("{*}polygon").get("fill")) == ("-2", "none")
    assert {"Σ − b", "b = 0.5"} <= set(texts(picture))
    loop = Network(["x"], {"h": (Neuron.from_weights([1, 7], 0, "tanh"), ["x", "h"])}, ["h"])
    assert {"1", "7 (t−1)"} <= set(texts(draw(loop)))


def test_a_wide_layer_shows_its_first_ten_neurons_in_order(backend):
    picture = draw(backend.from_matrices([([[1] * 13] * 12, list(range(12)))], "relu"))
    circles = [list(node.iterfind("{*}text")) for node in drawn(picture, "node").values()]
    biases = sorted((float(c[-1].get("y")), c[-1].text) for c in circles if len(c) == 3)
    assert [words for _, words in biases] == [f"b = {i}" for i in range(10)]
    assert {"+ 3 more", "+ 2 more"} <= set(texts(picture))


@pytest.mark.parametrize(
    ("model", "things"), [(MLP(1, [1] * 300), "300 neurons"), (MLP(10, [10] * 9), "800 weights")]
)
def test_a_model_too_large_to_read_raises_an_error(model, things):
    with pytest.raises(ValueError, match=things):
        draw(model)


@pytest.mark.parametrize(
    "model", [Neuron(2), Layer(2, 3), TensorLayer(2, 3), TensorMLP(784, [32, 10])], ids=repr
)
def test_pictures_save_without_a_dot_program_or_a_warning(model, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("PATH", "")
    for name, start in [("p.png", b"\x89PNG"), ("p.SVG", b"<?xml")]:
        draw(model).save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert capfd.readouterr() == ("", "")
    with pytest.raises(ValueError, match=r"\.svg or \.png"):
        draw(model).save(tmp_path / "p.docx")


def test_a_graph_too_large_to_read_raises_an_error():
    for show in (draw, step_through):
        with pytest.raises(ValueError, match=r"draw\(model\)"):
            show(MLP(30, [30, 1])([0] * 30))


def test_the_page_grows_linearly_with_the_graph():
    small, medium, large = (len(step_through(sum(map(Value, range(n)))).html) for n in (20, 30, 40))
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


def test_an_output_that_estimates_the_labels_gets_a_threshold_halfway_between_them(ax):
    xor = MLP.from_matrices([([[1, 1], [1, 1]], [0, 1]), ([[1, -2]], [0])], "relu")
    viz.plot_decision_boundary(xor, [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], ax)
    assert ax.get_legend().get_texts()[0].get_text() == "output = 0.5"


def test_a_worksheet_shows_only_what_is_stored():
    a, b = Value(2, "a"), Value(0, "b")
    y = a * 3 + b.sqrt()  # sqrt has no slope at 0, but a worksheet does not need slopes
    a.grad, b.grad = 17, None
    shown = texts(draw(y, answers=False))
    assert [text for text in shown if text.startswith("grad ")] == ["grad 17"] + ["grad 0"] * 4
    assert not any("×" in text for text in shown)


def test_a_stored_gradient_that_is_nearly_right_gets_the_digits_that_differ():
    a = Value(2)
    a.grad = 3.00001
    assert "grad 3, but .grad is 3.00001" in texts(draw(a * 3))


def test_plain_data_is_drawn_once_for_all_the_neurons_that_read_it():
    for width in (2, 6):  # a small graph, and one with a box for each neuron
        picture = draw(MLP(2, [width, 1])([0.25, -7]))
        assert [text.strip() for text in texts(picture) if "x[" in text] == [
            "x[0] = 0.25",
            "x[1] = -7",
        ]
        assert AGraph(string=f"digraph {picture.graph}").out_degree("c0") == width


def test_in_a_large_graph_each_parameter_is_listed_once_with_its_value_and_gradient():
    model = MLP(2, [4, 1], output_activation="sigmoid", seed=0)
    y = bce([model([0, 1]), model([2, -1])], [1, 0])
    shown = texts(draw(y))
    y.backward()
    for p in model.parameters():
        assert shown.count(p.label) == 1
        value, grad = shown[shown.index(p.label) + 1 :][:2]
        assert [float(value), float(grad)] == pytest.approx([p.data, p.grad], rel=1e-3)


def test_the_arrow_from_an_input_ends_at_its_weight():
    graph = AGraph(string=f"digraph {draw(MLP(3, [4, 4, 1])([1, 2, 3])).graph}")
    assert [graph.get_edge(f"n{j}", "n5").attr["headport"] for j in range(4)] == [
        f"in{j}:w" for j in range(4)
    ]


@pytest.mark.parametrize("copies", [1, 25])
def test_tensors_that_are_joined_and_moved_are_drawn(copies):
    parts = [Tensor(np.ones((2, 3))) for _ in range(copies)]
    y = softmax(concatenate([stack(parts).swapaxes(0, 1), np.ones((2, 1, 3))], axis=1))
    assert {f"shape (2, {copies + 1}, 3)", f"shape ({copies}, 2, 3)"} <= set(texts(draw(y)))


def test_a_users_own_model_raises_an_error_with_a_remedy():
    class Own(Model):
        def forward(self, x):
            return x[0]

    with pytest.raises(ValueError, match=r"draw\(model\(x\)\)"):
        draw(Own())


@pytest.mark.parametrize(
    ("y", "things"),
    [
        (sum(map(Value, range(41))), "80 boxes"),
        (MLP(2, [14, 14, 1])([1, 2]), "300 nodes"),
        (MLP(14, [14, 1])([1] * 14), "200 lines"),
    ],
)
def test_each_limit_is_named(y, things):
    with pytest.raises(ValueError, match=things):
        draw(y)


def test_step_through_raises_an_error_if_a_step_would_not_fit_on_a_screen():
    y = MLP(4, [10, 10, 1])([1, 2, 3, 4])
    assert "A3[0][9]" in texts(draw(y))
    with pytest.raises(ValueError, match="one screen"):
        step_through(y)


@pytest.mark.parametrize("subject", [MLP(2, [2, 1]), Value(1) * 2, MLP(2, [4, 1])([1, 2])])
def test_each_line_of_a_caption_is_one_piece_of_text(subject):
    """Each piece has a fixed position, so several pieces would leave gaps in another font."""
    caption = ElementTree.fromstring(draw(subject)._repr_svg_()).findall("{*}g/{*}text")
    assert 0 < len({line.get("y") for line in caption}) == len(caption)
    assert not any("MLP(" in line.text for line in caption)


@pytest.mark.parametrize(
    "layers",
    [
        [8, 8, 1],
        *(pytest.param(x, marks=pytest.mark.slow) for x in ([1], [9] * 6 + [1], [8, 8, 20])),
    ],
)
def test_the_boundary_is_in_the_left_half_of_an_animation_and_nothing_is_cut_off(layers):
    """A phone shows the two halves one above the other."""
    X, y = [[k, k % 7] for k in range(20)], [k % max(2, layers[-1]) for k in range(20)]
    animation = viz.animate_training([MLP(2, layers, seed=0)], X, y)
    for name, ax in animation.axes.items():
        left, right = ax.get_tightbbox().intervalx / animation.figure.bbox.width
        assert 0 <= left < 0.4 < right <= 0.5 if name == "boundary" else 0.5 <= left < right <= 1


def test_a_graphs_alternative_text_says_what_it_computes():
    tag = draw(Value(2, '"a"') * 3)._repr_html_()
    assert html.unescape(re.search('alt="(.*?)"', tag)[1]) == 'Computational graph of y = "a" * 3'


def test_a_page_is_not_saved_with_an_image_extension(tmp_path):
    with pytest.raises(ValueError, match=r"\.html"):
        step_through(Value(1) * 2).save(tmp_path / "page.png")
    assert not any(tmp_path.iterdir())
