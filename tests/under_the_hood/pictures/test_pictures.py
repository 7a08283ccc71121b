"""Tables and diagrams show labels as they were typed, and the numbers from the engine."""

import base64
import html
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from picture_texts import arrows, drawn, parsed, replay, slides, texts, words_of

from micrograd_nn import (
    MLP,
    Layer,
    Model,
    Network,
    Neuron,
    Value,
    bce,
    dot,
    explain,
    softmax,
)
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, concatenate, stack
from micrograd_nn.viz import draw, step_through
from micrograd_nn.viz.colours import BLUE, GREY, LEAF, ORANGE

LABELS = ['say "hi"', "{a|b}", r"a\Nb\\n" + "\\", "$x$ ${steps}", "</script><script>", "αβ &amp;"]


@pytest.mark.parametrize("label", LABELS)
def test_a_label_appears_as_typed(label):
    y = Value(2, label) * 3
    assert label in str(explain(y))
    assert label in texts(draw(y)) and label in texts(draw(Tensor([1], label) * 2))
    shown = texts(draw(Network([label], {label + "!": (Neuron(1), [label])}, [label + "!"])))
    assert label in shown and label + "!" in shown


def test_a_label_cannot_add_html_to_a_page_or_break_a_diagram(tmp_path):
    y = Value(2, "<img>") * 3
    y.label = "α<img>"
    page = step_through(y)
    for step in slides(page)[1:]:
        assert "<img>" not in step["caption"] and "α<img>" in html.unescape(step["caption"])
    assert "<img>" not in step_through(Value(1, "<img>") * Value(2, "<img>")).html  # in a note
    assert html.unescape(re.search('srcdoc="([^"]*)"', page._repr_html_())[1]) == page.html
    page.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text("utf-8") == page.html
    assert r"a\x00\n" in texts(draw(Value(1, "a\0\n")))


def test_the_picture_shows_values_gradients_slopes_and_constants():
    a, b = Value(3, "a"), Value(3, "b")  # equal numbers, but different nodes
    picture = draw((a**2 - 8) * 1.23456 + (a - b))
    assert arrows(picture) == [
        "1.23456 → v3",
        "2 → v1",
        "8 → v2",
        "a → v1 × 6",
        "a → v4 × 1",
        "b → v4 × -1",
        "v1 → v2 × 1",
        "v2 → v3 × 1.235",
        "v3 → y × 1",
        "v4 → y × 1",
    ]
    graph = parsed(picture)
    assert ["v1 = a ** 2", "value 9", "grad 1.235"] in map(words_of, graph.nodes())
    assert re.search(f'{BLUE}">value 9<.*{ORANGE}">grad 1.235<', str(picture.graph))
    assert [words_of(x)[0] for x in graph.nodes() if x.attr["fillcolor"] == LEAF] == ["a", "b"]
    dashed = [words_of(edge[0])[0] for edge in graph.edges() if edge.attr["style"] == "dashed"]
    assert dashed == re.findall(r"<i><[^>]*>(\S+)", str(picture.graph)) == ["2", "8", "1.23456"]
    assert a.grad == b.grad == 0


@pytest.mark.parametrize(("sign", "formula"), [(-1, "Σ − b"), (1, "Σ + b")])
def test_a_models_picture_shows_each_neuron_and_each_weight(backend, sign, formula):
    phi = [([[1, -8], [0, 4]], [0.123, -2]), ([[2, 6]], [3])]
    model = backend.from_matrices(phi, "relu", output_activation="sigmoid", bias_sign=sign)
    graph = parsed(draw(model))
    assert [(x.attr["shape"], *words_of(x)) for x in graph.nodes()] == [
        ("box", "x[0]"),
        ("box", "x[1]"),
        ("circle", "relu", formula, "b = 0.123"),
        ("circle", "relu", formula, "b = -2"),
        ("doublecircle", "sigmoid", formula, "b = 3"),
    ]
    edges = [edge for edge in graph.edges() if edge.attr["style"] == "solid"]
    edges.sort(key=lambda edge: float(edge.attr["penwidth"]))
    assert [(*e, e.attr["label"], e.attr["color"], e.attr["arrowhead"]) for e in edges] == [
        ("n0", "n3", "0", GREY, "normal"),
        ("n0", "n2", "1", BLUE, "normal"),
        ("n2", "n4", "2", BLUE, "normal"),
        ("n1", "n3", "4", BLUE, "normal"),
        ("n3", "n4", "6", BLUE, "normal"),
        ("n1", "n2", "-8", ORANGE, "onormal"),
    ]
    assert "delayed" not in graph.graph_attr["label"]


def test_the_thickest_edge_is_equally_thick_for_weights_of_any_size():
    def thickness(w):
        graph = parsed(draw(Neuron.from_weights([w], 0, "tanh")))
        return float(graph.edges()[0].attr["penwidth"])

    assert thickness(-50) == thickness(0.1) > thickness(0) > 0


def test_only_the_edges_on_a_cycle_are_drawn_as_delayed():
    neuron = Neuron.from_weights([1, 7], 0, "tanh")
    graph = parsed(draw(Network(["x"], {"h": (neuron, ["x", "h"])}, ["h"])))
    looks = [(*edge, edge.attr["label"], edge.attr["style"]) for edge in graph.edges()]
    assert looks == [("n0", "n1", "1", "solid"), ("n1", "n1", "7 (t−1)", "dashed")]
    assert "delayed" in graph.graph_attr["label"]


@pytest.mark.parametrize(("nin", "nout", "labels"), [(4, 6, 24), (5, 5, 0)])
def test_up_to_24_weights_are_written_on_their_edges(nin, nout, labels):
    edges = parsed(draw(Layer(nin, nout))).edges()
    assert sum(bool(edge.attr["label"]) for edge in edges) == labels


def test_a_wide_layer_shows_its_first_ten_neurons_in_order(backend):
    phi = [([[1] * 13] * 12, list(range(12))), ([[*range(-10, 0), 99, 99]], [0])]
    picture = draw(backend.from_matrices(phi, "relu"))
    nodes = [list(node.iterfind("{*}text")) for node in drawn(picture, "node").values()]
    biases = sorted((float(c[-1].get("y")), c[-1].text) for c in nodes if c[0].text == "relu")
    assert [words for _, words in biases] == [f"b = {i}" for i in range(10)]
    assert [c[0].text for c in nodes if "more" in c[0].text] == ["+ 3 more", "+ 2 more"]
    widths = [float(edge.attr["penwidth"]) for edge in parsed(picture).in_edges("n20")]
    assert len(widths) == 10 and widths == sorted(widths, reverse=True)


def test_a_network_is_drawn_in_full_however_wide_it_is():
    assert len(parsed(draw(Network.from_mlp(MLP(11, [12])))).edges()) == 11 * 12


def chain(length):
    """Return a graph with this many nodes, each of which has a box of its own."""
    y = Value(1)
    for _ in range(length - 1):
        y = y.tanh()
    return y


def data_and_neurons(nin, nout):
    """Return a graph with nin plain numbers, and a line from each to each neuron."""
    return MLP(nin, [nout, 1], "identity")([1] * nin)


@pytest.mark.parametrize(
    ("fits", "too_large", "limit"),
    [
        (MLP(1, [1] * 299), MLP(1, [1] * 300), "300 neurons"),
        (MLP(10, [10] * 8), MLP(10, [10] * 8 + [1]), "800 weights"),
        (chain(80), chain(81), "80 boxes"),
        (Neuron(79)([1] * 79), Neuron(80)([1] * 80), "80 boxes"),  # plain numbers count
        (MLP(1, [1] * 75, output_activation="tanh")([1]), chain(301), "300 nodes"),
        (data_and_neurons(19, 10), data_and_neurons(19, 10).tanh().tanh(), "200 lines"),
    ],
)
def test_a_diagram_too_large_to_read_raises_an_error_that_names_the_limit(fits, too_large, limit):
    draw(fits)
    with pytest.raises(ValueError, match=limit):
        draw(too_large)


@pytest.mark.parametrize(
    "model", [Neuron(2), Layer(2, 3), TensorLayer(2, 3), TensorMLP(784, [2, 1])], ids=repr
)
def test_pictures_save_without_a_dot_program_or_a_warning(model, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("PATH", "")
    for name, start in [("p.png", b"\x89PNG"), ("p.SVG", b"<?xml")]:
        draw(model).save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert capfd.readouterr() == ("", "")
    with pytest.raises(ValueError, match=r"\.svg or \.png"):
        draw(model).save(tmp_path / "p.docx")


def test_the_page_grows_linearly_with_the_graph():
    small, medium, large = (len(step_through(sum(map(Value, range(n)))).html) for n in (10, 15, 20))
    assert large - medium == pytest.approx(medium - small, rel=0.1)


def test_a_node_is_shown_with_the_number_that_the_forward_pass_used():
    w = Value(1, "w")
    w.data = 5.0
    y = w * 2
    w.data, y.data = 9.0, 99.0
    assert {"value 5", "value 10"} <= set(texts(draw(y)))
    assert str(explain(y)).startswith("y = 10,")
    page = step_through(y)
    assert slides(page)[1]["caption"] == "y = w * 2 = 5 * 2 = 10"
    for _, shown in list(replay(page))[1:]:
        assert "w value 5" in shown["n0"] and "value 10" in shown["n1"]
    assert "value 5" in next(replay(page))[1]["n0"]
    assert "value 9" in texts(draw(w))
    assert explain(y + w * 3).values[w] == 5  # the first operation that read it


def test_a_worksheet_shows_only_what_is_stored():
    a, b = Value(2, "a"), Value(0, "b")
    y = a * 3 + b.sqrt()  # sqrt has no slope at 0, but a worksheet does not need slopes
    a.grad, b.grad = 17, None
    shown = texts(draw(y, answers=False))
    assert [text for text in shown if text.startswith("grad ")] == ["grad 17"] + ["grad 0"] * 4
    assert not any("×" in text or "slope" in text for text in shown)


def test_a_stored_gradient_that_is_nearly_right_gets_the_digits_that_differ():
    a, b, c, d = (Value(2) for _ in range(4))
    a.grad, b.grad, c.grad, d.grad = 3.00001, 0.1 + 0.2, 2 / 3, 2e-12  # b is right, but rounded
    assert [text for text in texts(draw(a * 3 + b * 0.3 + c / 3 + d * 1e-12)) if "but" in text] == [
        "grad 3, but .grad is 3.00001",
        "grad 0.3333, but .grad is 0.6667",
        "grad 1e-12, but .grad is 2e-12",
    ]


def test_a_gradient_of_zero_is_reported_only_after_the_backward_pass():
    a = Value(2)
    y = a * 3
    assert ".grad" not in str(draw(y).graph)
    y.grad = 1
    assert "grad 3, but .grad is 0" in texts(draw(y))


@pytest.mark.parametrize(
    ("nin", "extra_nodes", "is_small"),
    [(2, 11, True), (2, 12, False), (11, 0, True), (11, 1, False)],
)
def test_up_to_16_nodes_and_24_edges_each_node_has_its_own_box(nin, extra_nodes, is_small):
    y = Neuron(nin)([1] * nin)  # nin + 3 nodes, and 2·nin + 2 edges
    for _ in range(extra_nodes):
        y = y.sin()
    picture = draw(y)
    assert all(len(words_of(x)) <= 3 for x in parsed(picture).nodes()) == is_small
    assert any("×" in arrow for arrow in arrows(picture)) == is_small


def test_plain_data_is_drawn_once_for_all_the_neurons_that_read_it():
    for width in (2, 6):  # a small graph, and one with a box for each neuron
        picture = draw(MLP(2, [width, 1])([0.25, -7]))
        assert [text.strip() for text in texts(picture) if "x[" in text] == [
            "x[0] = 0.25",
            "x[1] = -7",
        ]
        assert parsed(picture).out_degree("c0") == width


def test_in_a_large_graph_each_parameter_is_listed_once_with_its_value_and_gradient():
    model = MLP(2, [4, 1], output_activation="sigmoid", seed=0)
    y = bce([model([0, 1]), model([2, -1])], [1, 0])
    shown = texts(draw(y))
    y.backward()
    for p in model.parameters():
        assert shown.count(p.label) == 1
        value, grad = shown[shown.index(p.label) + 1 :][:2]
        assert [float(value), float(grad)] == pytest.approx([p.data, p.grad], rel=1e-3)


def test_the_arrow_from_an_input_ends_at_its_weight_which_is_listed_with_the_first_example():
    model = MLP(2, [2, 1], seed=0)
    y = (model([7, 8]) - model([Value(5, "a"), 6])) * 9
    first = [f"x[{j}] → A1[{i}][{j}]" for i in (0, 1) for j in (0, 1)]
    first += ["v1 → A2[0][0]", "v2 → A2[0][1]"]
    second = ["a → z4", "6 → z4", "a → z5", "6 → z5", "v3 → z6", "v4 → z6"]
    assert arrows(draw(y)) == sorted([*first, *second, "z3 → v5", "z6 → v5", "v5 → y"])


def test_only_a_neurons_own_leaves_and_activation_share_its_box():
    w, a = Value(1, "w"), Value(2, "a")
    computed = a * 2
    computed.label = "u"
    tied = Neuron.from_weights([w, computed], Value(3, "b"), "identity", bias_sign=1)
    z = tied([a, Value(4, "c")])
    picture = draw(dot([z.exp(), z.tanh(), chain(9)], [w, a, 5]))
    boxes = [words_of(x)[::3] for x in parsed(picture).nodes()]
    assert [box for box in boxes if len(box) > 1] == [["w", "b", "z1 = w·x + b"]]
    assert ["y = w·x"] in boxes
    assert str(picture.graph).count(LEAF) == 3  # a, c and the start of the chain
    assert str(picture.graph).count("<tr>") == 3 * str(picture.graph).count("<table")  # rows
    assert "weight" in parsed(picture).graph_attr["label"]  # the key for a neuron's box
    assert {"a → w", "c → z1", "u → z1", "w → y", "5 → y"} <= set(arrows(picture))


def test_a_bias_that_a_neuron_computes_has_an_arrow_that_ends_at_z():
    bias = Neuron(12, "identity")([1] * 12)
    bias.label = "u"
    assert "u → y" in arrows(draw(Neuron.from_weights([1], bias, "identity")([2])))


def test_each_example_has_its_own_plain_numbers():
    neuron = Neuron(2)
    picture = draw(neuron([3, 3]) + neuron([3, 6]))
    shown = [words_of(x)[0] for x in parsed(picture).nodes()]
    assert shown[-4:] == ["x[0] = 3", "x[1] = 3", "x[0] = 3", "x[1] = 6"]
    assert "z1 = w·x − b" in shown
    assert {"w[0] → z2 × 3", "w[1] → z2 × 6", "b → z2 × -1"} <= set(arrows(picture))


@pytest.mark.parametrize("copies", [1, 25])
def test_tensors_that_are_joined_and_moved_are_drawn(copies):
    parts = [Tensor(np.ones((2, 3))) for _ in range(copies)]
    y = softmax(concatenate([stack(parts).swapaxes(0, 1), np.ones((2, 1, 3))], axis=1))
    shown = {text.strip() for text in texts(draw(y))}
    assert {f"shape (2, {copies + 1}, 3)", f"shape ({copies}, 2, 3)"} <= shown
    assert ("constant (2, 1, 3)" in shown) == (copies == 1)  # a large graph leaves constants out


def test_a_users_own_model_raises_an_error_with_a_remedy():
    class Own(Model):
        def forward(self, x):
            return x[0]

    class Doubled(Neuron):
        def forward(self, x):
            return 2 * super().forward(x)

    mlp = MLP(1, [1, 1])
    mlp.layers[1].neurons[0] = Doubled(1)
    for model in (Own(), mlp, Network(["x"], {"h": (Doubled(1), ["x"])}, ["h"])):
        with pytest.raises(ValueError, match=r"draw\(model\(x\)\)"):
            draw(model)


def test_two_layers_of_six_neurons_fit_on_a_screen_but_two_layers_of_seven_do_not():
    step_through(MLP(2, [6, 6, 1], seed=0)([1, 2]))
    with pytest.raises(ValueError, match="screen"):
        step_through(MLP(2, [7, 7, 1], seed=0)([1, 2]))


def test_a_step_that_is_too_wide_for_a_screen_raises_an_error():
    a = Value(1)
    with pytest.raises(ValueError, match="screen"):
        step_through(sum([1] * 35, a) * a)  # the last step reads both ends of a long chain


def test_each_step_of_a_small_page_fills_in_and_highlights_its_own_boxes():
    a, b = Value(2, "a"), Value(-3, "b")
    page = step_through(a * b + a)
    steps = list(replay(page))
    start = ["", "", "", "", "a value 2", "b value -3", "v1 = a * b value ?", "y = v1 + a value ?"]
    assert sorted(steps[0][1].values()) == start
    assert [step["phase"] for step, _ in steps] == ["Start"] + ["Forward"] * 2 + ["Backward"] * 5
    assert [[shown[part] for part in step["active"]] for step, shown in steps[1:]] == [
        ["v1 = a * b value -6", "", "a value 2", "", "b value -3"],
        ["y = v1 + a value -4", "", "v1 = a * b value -6", "", "a value 2"],
        ["y = v1 + a value -4 grad 1"],
        ["v1 = a * b value -6 grad 1", "× 1", "y = v1 + a value -4 grad 1"],
        ["a value 2 grad 1", "× 1", "y = v1 + a value -4 grad 1"],
        ["a value 2 grad -2", "× -3", "v1 = a * b value -6 grad 1"],
        ["b value -3 grad 2", "× 2", "v1 = a * b value -6 grad 1"],
    ]
    assert 'class="small"' in page.html and a.grad == 0
    assert f"--colour: {BLUE}" in page.html.split("body.Backward")[0]


def test_a_large_graph_without_neurons_gets_its_slopes_during_the_backward_pass():
    steps = replay(step_through(chain(17)))
    counts = [sum("×" in words for words in shown.values()) for _, shown in steps]
    assert counts == [0] * 18 + list(range(1, 17))


def test_a_box_is_laid_out_for_its_longest_gradient_and_the_notes_stay_in_the_captions():
    a = Value(0.5)
    diagram = step_through(bce(a * 0.875 + a * 0.125, 0)).html.split("</main>")[0]
    assert diagram.count(">grad 0.25<") == 1 and "bce" not in diagram  # a's last gradient is 2


def test_a_large_page_steps_through_boxes_and_ends_with_the_numbers_of_the_diagram():
    model = MLP(2, [2, 1], seed=0)
    y = model([1, 2]) * model([-3, 0.5])  # six neurons and a product
    page = step_through(y)
    steps = list(replay(page))
    forward = [step["active"][0] for step, _ in steps if step["phase"] == "Forward"]
    assert forward == [f"n{k}" for k in range(7)] and 'class="large"' in page.html
    assert [step["active"][0] for step, _ in steps[9:]] == forward[::-1]
    assert {"n3", "n4", "n2"} <= set(steps[10][0]["active"])  # its inputs, and the shared weights
    for node in parsed(draw(y)).nodes():
        assert steps[-1][1][node] == " ".join(words_of(node))


@pytest.mark.parametrize("subject", [MLP(2, [2, 1]), Value(1) * 2, MLP(2, [4, 1])([1, 2])])
def test_each_line_of_a_caption_is_one_piece_of_text(subject):
    """Each piece has a fixed position, so several pieces would leave gaps in another font."""
    caption = ElementTree.fromstring(draw(subject)._repr_svg_()).findall("{*}g/{*}text")
    assert 0 < len({line.get("y") for line in caption}) == len(caption)
    assert not any("MLP(" in line.text for line in caption)


def test_a_notebook_gets_the_diagram_with_alternative_text_that_says_what_it_computes():
    picture = draw(Value(2, '"a"') * 3 + 1)
    alt, source = (re.search(f'{x}="(.*?)"', picture._repr_html_())[1] for x in ("alt", "src"))
    assert html.unescape(alt).endswith(' of v1 = "a" * 3; y = v1 + 1')
    svg = base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")).decode()
    assert svg == picture._repr_svg_() and svg.startswith("<svg")
    width = float(re.search(r'width="(\d+)pt"', svg)[1])
    assert 0.5 * width < float(re.search(r"min-width:(\d+)", picture._repr_html_())[1]) <= width


def test_a_page_is_not_saved_with_an_image_extension(tmp_path):
    with pytest.raises(ValueError, match=r"\.html"):
        step_through(Value(1) * 2).save(tmp_path / "page.png")
    assert not any(tmp_path.iterdir())
