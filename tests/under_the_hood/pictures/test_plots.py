"""Decision boundaries, the training animation, and the plots of curves."""

import base64
import html
import io
import re
import sys
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex, to_rgb
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image, ImageSequence

from micrograd_nn import MLP, Model, Network, Neuron, Value, mse
from micrograd_nn.tensor import Tensor, TensorModel
from micrograd_nn.viz import (
    animate_training,
    plot_activations,
    plot_decision_boundary,
    plot_gradient_sizes,
    plot_learning_curves,
)
from micrograd_nn.viz.boundary import Plane

plt.switch_backend("Agg")
X, y = [[-1, -1], [1, 1]], [0, 1]


@pytest.fixture(autouse=True)
def without_graphviz(monkeypatch):
    """No plot needs Graphviz. Close the figures afterwards."""
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    yield
    plt.close("all")


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def dots_on(ax):
    return [c for c in ax.collections if c.get_label().startswith("class")]


def regions_on(ax):
    return [c for c in ax.collections if getattr(c, "filled", False)]


def boundary_on(ax):
    (line, *_) = [c for c in ax.collections if getattr(c, "filled", True) is False]
    return line.get_paths()[0].vertices.T


def plotted(model, X, y, **settings):
    return plot_decision_boundary(model, X, y, **settings)


def animated(model, X, y, **settings):
    return animate_training([model], X, y, **settings).axes["boundary"]


# All of these models have the decision boundary x₀ + 0.37·x₁ = 0.2.


class Own(Model):
    def __init__(self):
        self.w = Value(0.37)

    def forward(self, x):
        return x[0] + self.w * x[1] - 0.2


class OwnOnArrays(TensorModel):
    def __init__(self):
        self.w = Tensor([1, 0.37])

    def forward(self, x):
        return (x @ self.w - 0.2).sigmoid()


class WithAFeature(MLP):
    def forward(self, x):
        return super().forward([x[0] + 0.37 * x[1]])


STEPS = MLP.from_matrices(
    [([[1, 0.37]], [0.2]), ([[1]], [0.5])], "heaviside", output_activation="heaviside"
)
MODELS = [
    Neuron.from_weights([1, 0.37], 0.2, "heaviside"),
    STEPS,
    Network.from_mlp(STEPS),
    Own(),
    OwnOnArrays(),
    WithAFeature.from_matrices([([[1]], [0.2]), ([[4]], [0])], "identity"),
    MLP.from_matrices([([[1, 0.37]], [0.2]), ([[4]], [0])], lambda z: z if z > 0 else z / 2),
]


@pytest.mark.parametrize("show", [plotted, pytest.param(animated, marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_a_straight_boundary_is_drawn_straight_for_any_model(show, model):
    x0, x1 = boundary_on(show(model, X, [[False], [True]]))  # labels may be a column of booleans
    assert np.allclose(x0 + 0.37 * x1, 0.2, atol=1e-3) and np.ptp(x1) > 2


def test_each_example_is_drawn_in_the_region_and_the_colour_of_its_class(backend):
    model = backend.from_matrices([([[-1, 0], [0, 0], [2, 1]], [0, 99, 0])], "relu")  # never 1
    ax = plt.subplots()[1]
    assert plot_decision_boundary(model, [[1, 4], [-3, 2], [0, 12]], [2, 0, 2], ax) is ax
    assert legend_of(ax) == ["class 0", "class 2"]
    assert [dots.get_offsets().tolist() for dots in dots_on(ax)] == [[[-3, 2]], [[1, 4], [0, 12]]]
    for dots, region, colour in zip(
        dots_on(ax), regions_on(ax), ["#0072b2", "#009e73"], strict=True
    ):
        assert to_hex(dots.get_facecolor()[0]) == to_hex(region.get_facecolor()[0]) == colour
        assert region.get_paths()[0].contains_points(dots.get_offsets()).all()
    x0, x1 = boundary_on(ax)
    assert np.allclose(x1, -3 * x0, atol=2e-3)
    assert ax.axis() == pytest.approx((-3.6, 1.6, 0.5, 13.5))  # with a margin of 15%
    covered = np.concatenate([region.get_paths()[0].vertices for region in regions_on(ax)])
    assert [*covered.min(axis=0), *covered.max(axis=0)] == pytest.approx([-3.6, 0.5, 1.6, 13.5])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x[0]", "x[1]")


@pytest.mark.parametrize(("label", "b"), [(0, 99), (1, -99), (2, 99)])
def test_a_single_example_is_drawn_in_the_colour_of_a_model_that_gets_it_right(label, b):
    ax = plotted(MLP.from_matrices([([[1, 1]], [b])], "relu"), [[2, 3]], [label])
    (dots,), (region,) = dots_on(ax), regions_on(ax)
    assert to_hex(dots.get_facecolor()[0]) == to_hex(region.get_facecolor()[0])
    assert region.get_paths()[0].contains_point((2, 3)) and len(ax.collections) == 2  # no outline


@pytest.mark.parametrize("show", [plotted, pytest.param(animated, marks=pytest.mark.slow)])
def test_a_dataframe_names_the_axes_and_is_checked_as_in_fit(show):
    table, model = pd.DataFrame(X, columns=["$_^$", "$^_$"]), MLP(2, [1], seed=0)
    ax = show(model, table, y)
    ax.figure.figure.draw_without_rendering()  # which fails if $_^$ is read as mathematics
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$_^$", "$^_$")
    with pytest.raises(ValueError, match="different orders"):
        show(model, table, pd.Series(y, index=[1, 0]))
    model.fitted_columns = ["$^_$", "$_^$"]
    with pytest.raises(ValueError, match="another order"):
        show(model, table, y)
    assert show(model, X, y).get_xlabel() == "$^_$"  # the name that fit stored


@pytest.mark.parametrize("show", [plotted, animated])
@pytest.mark.parametrize(
    ("outputs", "labels", "message"),
    [
        (1, [0, 1, 2], "an output for each class"),
        (2, [0, 1, 2], "from 0 to 1"),
        (2, [-1, 1, 1], "from 0 to 1"),
        (21, [0, 1, 20], "at most 20"),
        (2, [[1, 0], [0, 1], [0, 1]], "one class number"),
    ],
)
def test_labels_that_the_outputs_cannot_tell_apart_raise_an_error(
    show, backend, outputs, labels, message
):
    with pytest.raises(ValueError, match=message):
        show(backend(2, [outputs]), [[0, 0], [1, 1], [2, 2]], labels)


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (2, 3.5)])
def test_one_output_gives_the_larger_of_any_two_labels_when_it_is_above_the_threshold(low, high):
    model = MLP.from_matrices([([[1, 0]], [0])], "relu")
    points = [[2, 0], [1, 1], [0, 2], [3, 3], [4, 0]]  # the second is exactly at the threshold
    animation = animate_training([model], points, [high, low, low, high, low], threshold=1)
    assert animation.right == [0.8]
    assert legend_of(animation.axes["key"]) == ["output = 1", f"class {low}", f"class {high}"]
    ax = animation.axes["boundary"]
    assert [to_hex(dots.get_facecolor()[0]) for dots in dots_on(ax)] == ["#0072b2", "#d55e00"]


@pytest.mark.parametrize(
    ("labels", "given", "threshold"),
    [
        ([1, 1, 1, 4], None, 2.5),  # the mean squared error is 1.49, and the variance is 1.69
        ([1, 1, 1, 4], 0, 0),
        ([1, 1, 1, 4], 1.5, 1.5),
        ([4, 1, 1, 1], None, 0),
        ([1, 1, 1, 3.8], None, 0),  # they are 1.7 and 1.47, so the mean is a better estimate
    ],
)
def test_an_output_that_estimates_the_labels_gets_a_threshold_halfway_between_them(
    labels, given, threshold
):
    model = MLP.from_matrices([([[1, 0]], [0])], "relu")
    ax = plotted(model, [[-0.4, 0], [1, 1], [1, 2], [6, 3]], labels, threshold=given)
    assert legend_of(ax)[0] == f"output = {threshold}"
    assert np.allclose(boundary_on(ax)[0], threshold, atol=1e-3)


SIGMOID = MLP.from_matrices([([[1, 1]], [0])], "relu", output_activation="sigmoid")


@pytest.mark.parametrize(
    "model",
    [SIGMOID, SIGMOID.layers[0], STEPS, Network.from_mlp(SIGMOID), OwnOnArrays()],
    ids=lambda model: type(model).__name__,
)
def test_a_probability_has_the_threshold_one_half_even_if_every_prediction_is_wrong(model):
    assert Plane(model, X, [1, 0], threshold=None, cells=2).threshold == 0.5


@pytest.mark.parametrize("show", [plotted, pytest.param(animated, marks=pytest.mark.slow)])
def test_each_of_twenty_classes_has_a_colour_of_its_own(show):
    circle = [[np.cos(k * np.pi / 10), np.sin(k * np.pi / 10)] for k in range(20)]
    ax = show(MLP.from_matrices([(circle, [0] * 20)], "relu"), circle, range(20))
    dots = [c.get_facecolor()[0, :3] for c in dots_on(ax)]
    regions = [c.get_facecolor()[0, :3] for c in regions_on(ax)]
    assert len(dots) == 20 and np.allclose(dots, regions)
    assert all(np.linalg.norm(a - b) > 0.15 for a, b in combinations(dots, 2))
    shapes = [c.get_paths()[0].vertices.tobytes() for c in dots_on(ax)]
    assert len(set(shapes)) == 10 and shapes[:10] == shapes[10:]


def test_a_hidden_neurons_square_shows_its_output_scaled_by_its_largest_absolute_output(backend):
    first = ([[1, 0], [0, -50], [0, 0]], [0, 0, 0])  # relu(x₀), relu(−50·x₁), and always 0
    model = backend.from_matrices([first, ([[0, -1, 0]], [-65]), ([[1]], [0])], "relu")
    linear = backend.from_matrices([([[1, 0]], [1.3]), ([[-1]], [0]), ([[1]], [0])], "identity")
    animation = animate_training([linear, model], X, y)  # the plane reaches from −1.3 to 1.3
    ax = animation.axes["neurons"]

    def corners(image):
        """The colours at the bottom left, bottom right, top left and top right."""
        left, right, bottom, top = image.get_extent()
        assert image.origin == "lower" and left < right and bottom > top and ax.yaxis_inverted()
        shades = {"blue": to_rgb("#0072b2"), "white": (1, 1, 1), "orange": to_rgb("#d55e00")}
        pixels = [image.get_array()[row, column, :3] for row in (2, -3) for column in (2, -3)]
        return [s for p in pixels for s in shades if np.allclose(p, shades[s], atol=0.15)]

    assert [" ".join(corners(image)) for image in ax.images] == [
        "white orange white orange",
        "orange orange white white",
        "white white white white",
        "white white orange orange",
    ]
    assert "blue" not in ax.get_title()
    animation.draw_frame(0)
    assert [" ".join(corners(image)) for image in ax.images] == [
        "blue white blue white",
        "orange white orange white",
    ]
    assert "blue" in ax.get_title()
    middle = ax.images[0].get_array()[24, 24, :3]  # −1.3, which is half of the largest size
    assert np.allclose(middle, np.mean([to_rgb("#0072b2"), (1, 1, 1)], axis=0), atol=0.05)


def test_only_the_first_eight_neurons_of_five_plain_hidden_layers_get_squares():
    class Renamed(MLP):
        pass

    ax = animate_training([MLP(2, [11, 8, 1, 1, 1, 1, 1], seed=0)], X, y).axes["neurons"]
    assert len({tuple(image.get_extent()) for image in ax.images}) == 8 + 8 + 1 + 1 + 1
    labels = [text.get_text() for text in ax.texts if text.get_text()]
    assert labels == ["layer 1", "+ 3", "layer 2", "layer 3", "layer 4", "layer 5"]
    animation = animate_training([WithAFeature(1, [1, 1]), Renamed(2, [1, 1])], X, y)
    assert len(animation.axes["neurons"].images) == 1
    animation.draw_frame(0)
    assert not animation.axes["neurons"].images


def test_each_frame_shows_its_own_model_with_the_threshold_of_the_last_one():
    early, late = (MLP.from_matrices([([[w, 0]], [-0.5])], "relu") for w in (-4, 0.5))
    models = iter([early, early] + [late] * 498)  # as many as are allowed
    animation = animate_training(models, [[-1, -1], [1, 1], [-0.9, 0]], [0, 1, 0])
    boundary, progress = animation.axes["boundary"], animation.axes["progress"]
    assert re.findall(r"\d+", boundary.get_title()) == ["500", "500", "100"]
    animation.draw_frame(1)
    assert re.findall(r"\d+", boundary.get_title()) == ["2", "500", "0"]
    assert np.allclose(boundary_on(boundary)[0], 0, atol=1e-3)  # where 0.5 − 4·x₀ = 0.5
    (curve,) = progress.lines
    assert curve.get_xydata().tolist() == [[1, 0], [2, 0]] and curve.get_markevery() == [1]
    assert len(regions_on(boundary)) == 2 and boundary.get_legend() is None
    assert (progress.get_xlabel(), progress.get_ylabel()) == ("frame", "accuracy")
    assert progress.yaxis.get_major_formatter()(0.5) == "50%"
    left, right, bottom, top = progress.axis()
    assert left <= 1 and right >= 500 and bottom <= 0 and top >= 1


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
    animation = animate_training([MLP(2, layers, seed=0)], X, y)
    for name, ax in animation.axes.items():
        left, right = ax.get_tightbbox().intervalx / animation.figure.bbox.width
        assert 0 <= left < 0.4 < right <= 0.5 if name == "boundary" else 0.5 <= left < right <= 1


def test_a_saved_animation_has_the_frames_in_order_and_all_of_the_same_size(tmp_path):
    models = [MLP.from_matrices([([[1, 1]], [b])], "relu") for b in (5, -5)]  # blue, then orange
    with plt.rc_context({"figure.constrained_layout.use": True, "savefig.bbox": "tight"}):
        animation = animate_training(models, X, y, threshold=0)
        animation.save(tmp_path / "animation.GIF")
        animation.save(tmp_path / "animation.html")
    assert not isinstance(animation.figure.get_layout_engine(), ConstrainedLayoutEngine)
    assert not plt.get_fignums()  # otherwise a notebook would also show a still image

    def is_orange(frame):
        assert frame.size == (1000, 500)
        red, _, blue = frame.convert("RGB").getpixel((250, 250))
        return red > blue

    with Image.open(tmp_path / "animation.GIF") as gif:
        frames = [
            (is_orange(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)
        ]
        assert frames == [(False, 120), (True, 600)] and gif.info["loop"] == 0  # 0 is for ever
    page = (tmp_path / "animation.html").read_text("utf-8")
    assert " 120 / " in page and html.escape(page) in animation._repr_html_()
    pngs = re.findall("iVBOR[^']+", page)
    assert [is_orange(Image.open(io.BytesIO(base64.b64decode(x)))) for x in pngs] == [False, True]


def test_an_animation_that_fails_leaves_the_old_file(tmp_path):
    class Fails(Model):
        def forward(self, x):
            return Value(x[0] + 1.1).sqrt()  # fine on X, but not on the grid around it

    (tmp_path / "animation.gif").write_text("old")
    animation = animate_training([Fails(), SIGMOID], X, y)
    with pytest.raises(ValueError, match="sqrt"):
        animation.save(tmp_path / "animation.gif")
    with pytest.raises(ValueError, match=r"\.gif or \.html"):
        animation.save(tmp_path / "animation.mp4")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("models", "X", "message"),
    [
        ([], X, "1 to 500"),
        ([Own() for _ in range(501)], X, "1 to 500"),
        ([Own()] * 2, X, "deepcopy"),
        ([Neuron(3)], [[0, 0, 0], [1, 1, 1]], "exactly 2 features"),
        ([Neuron(1)], [[0], [1]], "exactly 2 features"),
        ([MLP(2, [1]), MLP(2, [3])], X, "cannot reshape"),
        ([MLP(2, [3]), MLP(2, [1])], X, "cannot reshape"),
        ([0.5, 0.25], X, "a model from micrograd_nn, not a builtins.float"),
    ],
)
def test_bad_input_to_an_animation_raises_an_error_immediately(models, X, message):
    with pytest.raises((TypeError, ValueError), match=message):
        animate_training(models, X, y)


def test_activations_are_solid_lines_and_their_slopes_are_dashed_in_the_same_colour():
    ax = plt.subplots()[1]
    assert plot_activations([lambda z: z * z * z, "relu"], ax, limit=2) is ax
    values, slopes, relu, steps = ax.lines
    z = values.get_xdata()
    assert np.allclose(values.get_ydata(), z**3) and np.allclose(slopes.get_ydata(), 3 * z**2)
    assert np.array_equal(steps.get_ydata(), z > 0)
    assert (z[0], z[-1]) == (-2, 2) and [x.get_linestyle() for x in ax.lines] == ["-", "--"] * 2
    assert values.get_color() == slopes.get_color() != relu.get_color() == steps.get_color()
    ax = plot_activations()
    assert legend_of(ax) == ["heaviside", "sigmoid", "tanh", "relu", "softplus"]
    assert ax.lines[0].get_xdata()[-1] == 4 and ax.get_xlabel() == "z"
    assert legend_of(plot_activations("tanh")) == ["tanh"]


def test_each_learning_curve_has_its_own_name_and_look():
    curves = {"$x$": [3, 1, 2], "_hidden": [2, 0.5], 0.1: [4]} | {k: [1] for k in range(18)}
    ax = plt.subplots()[1]
    assert plot_learning_curves(curves, ax) is ax
    assert [list(line.get_ydata()) for line in ax.lines] == list(curves.values())
    assert legend_of(ax) == list(map(str, curves))
    assert not any(text.get_parse_math() for text in ax.get_legend().get_texts())
    assert len({x.get_color() for x in ax.lines}) == 20
    assert len({x.get_linestyle() for x in ax.lines[:4]}) == 4
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("epoch", "loss")
    assert list(ax.lines[0].get_xdata()) == [0, 1, 2] and not any(ax.get_xticks() % 1)


@pytest.mark.parametrize(
    ("wild", "peak"), [([1, 30, 1e9], "1e+09"), ([1e12, 1e9, 1e6], "1e+12"), ([2, 4.56, 1], "4.56")]
)
def test_a_run_that_diverges_does_not_flatten_the_others(wild, peak):
    ax = plot_learning_curves({"calm": [0.8, 1.4, 0.1], "low": [0.2, -0.5], "wild": wild})
    bottom, top = ax.get_ylim()
    assert -1 < bottom < -0.5 and 1.4 < top < 2
    assert legend_of(ax)[:2] == ["calm", "low"] and peak in legend_of(ax)[2]
    assert list(ax.lines[2].get_ydata()) == wild  # so that autoscale() can show the whole curve


def test_one_of_two_runs_may_diverge_in_its_first_epoch():
    bottom, top = plot_learning_curves({"calm": [1, 0.5], "wild": [1e6, 1e3]}).get_ylim()
    assert bottom == 0 and 1 < top < 2


@pytest.mark.parametrize(
    "curves", [[1, 30, 1e9], {"a": [1, 0.1], "b": [20, 5]}, {"a": [1, 0.1], "b": [1, 2.9, 0.1]}]
)
def test_a_single_run_and_runs_that_improve_are_not_cut_off(curves):
    ax = plot_learning_curves(curves)
    assert all(line.get_ydata().max() <= ax.get_ylim()[1] for line in ax.lines)


def test_gradient_sizes_are_root_mean_squares_by_layer(backend):
    model = backend.from_matrices([([[1, 0], [0, 0]], [0, 0]), ([[3, -4]], [0])], "identity")
    ax = plt.subplots()[1]
    with pytest.raises(ValueError, match="backward"):
        plot_gradient_sizes(model, ax)
    mse(model([1, 7]), 2.5).backward()  # the gradients are [[3, 21], [−4, −28]] and [[1, 0]]
    assert plot_gradient_sizes(model, ax) is ax
    expected = [[1, (1250 / 4) ** 0.5], [2, 0.5**0.5]]
    assert ax.lines[0].get_xydata() == pytest.approx(np.array(expected))
    assert (ax.get_xlabel(), ax.get_yscale()) == ("layer", "log")


def test_a_list_of_models_is_drawn_as_its_median_with_a_band_between_the_quartiles():
    def with_gradients(*grads):
        model = MLP(1, [1, 1])
        for layer, grad in zip(model.layers, grads):
            layer.neurons[0].w[0].grad = grad
        return model

    group = [with_gradients(g, -10 * g) for g in (4, 1, 100, 2, 8)]
    ax = plot_gradient_sizes(
        {"group": group, "tiny": with_gradients(1e-200, None), "dead": with_gradients(0, 0)}
    )
    assert legend_of(ax) == ["group", "tiny", "dead"]
    sizes = [line.get_ydata(orig=True).tolist() for line in ax.lines]
    assert sizes == [[4, 40], [1e-200, None], [None, None]]  # a size of 0 is left out
    band = ax.collections[0].get_paths()[0].vertices
    assert set(map(tuple, band)) == {(1, 2), (1, 8), (2, 20), (2, 80)}
    assert len({x.get_color() for x in ax.lines}) == len({x.get_marker() for x in ax.lines}) == 3
    assert plot_gradient_sizes(with_gradients(0, 5)).lines[0].get_ydata().tolist() == [None, 5]


def test_the_gradient_sizes_of_your_own_model_need_its_list_of_layers():
    model = Model()
    (model.hidden,) = MLP.from_matrices([([[1]], [0])], "tanh").layers
    model.hidden([3])[0].backward()
    with pytest.raises(TypeError, match=r"list `\.layers`"):
        plot_gradient_sizes(model)
    model.layers = [model.hidden, Model()]
    with pytest.raises(TypeError, match=r"list `\.layers`"):
        plot_gradient_sizes(model)
    model.layers.pop()
    lines = plot_gradient_sizes({"model": model, "layer": model.hidden}).lines
    assert [list(line.get_ydata()) for line in lines] == [[3], [3]]
