"""Decision boundaries, the training animation, and learning curves."""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from micrograd_nn import MLP, Model, Network, Neuron, Value
from micrograd_nn.tensor import Tensor, TensorModel
from micrograd_nn.viz import (
    animate_training,
    plot_decision_boundary,
    plot_gradient_sizes,
    plot_learning_curves,
)

plt.switch_backend("Agg")
X, y = [[-1, -1], [1, 1]], [0, 1]


@pytest.fixture(autouse=True)
def close_the_figures():
    yield
    plt.close("all")


def boundary_on(ax):
    (line, *_) = [c for c in ax.collections if getattr(c, "filled", True) is False]
    return line.get_paths()[0].vertices.T


def plotted(model, X, y):
    return plot_decision_boundary(model, X, y)


def animated(model, X, y):
    return animate_training([model], X, y).axes["boundary"]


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
    x0, x1 = boundary_on(show(model, X, y))
    assert np.allclose(x0 + 0.37 * x1, 0.2, atol=1e-3) and np.ptp(x1) > 2


@pytest.mark.parametrize("show", [plotted, animated])
def test_a_dataframe_names_the_axes_and_is_checked_as_in_fit(show):
    table, model = pd.DataFrame(X, columns=["$_^$", "age"]), Neuron(2, seed=0)
    ax = show(model, table, y)
    ax.figure.figure.draw_without_rendering()  # which fails if $_^$ is read as mathematics
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$_^$", "age")
    with pytest.raises(ValueError, match="different orders"):
        show(model, table, pd.Series(y, index=[1, 0]))
    model.fitted_columns = ["age", "$_^$"]
    with pytest.raises(ValueError, match="another order"):
        show(model, table, y)


@pytest.mark.parametrize("show", [plotted, animated])
@pytest.mark.parametrize(
    ("outputs", "labels", "message"),
    [
        (1, [0, 1, 2], "an output for each class"),
        (2, [0, 1, 2], "from 0 to 1"),
        (2, [-1, 1, 1], "from 0 to 1"),
        (21, [0, 1, 20], "at most 20"),
    ],
)
def test_labels_that_the_outputs_cannot_tell_apart_raise_an_error(
    show, backend, outputs, labels, message
):
    with pytest.raises(ValueError, match=message):
        show(backend(2, [outputs]), [[0, 0], [1, 1], [2, 2]], labels)


@pytest.mark.parametrize("labels", [[0, 1], [-1, 1], [1, 2], [False, True]])
def test_one_output_gives_the_larger_of_any_two_labels_when_it_is_high(backend, labels):
    model = backend.from_matrices([([[1, 1]], [0])], "relu", output_activation="sigmoid")
    assert animate_training([model], X, labels).right == [1]


SIGMOID = MLP.from_matrices([([[1, 1]], [0])], "relu", output_activation="sigmoid")


@pytest.mark.parametrize(
    "model",
    [SIGMOID, SIGMOID.layers[0], MODELS[0], Network.from_mlp(SIGMOID), OwnOnArrays()],
    ids=lambda model: type(model).__name__,
)
def test_a_probability_has_the_threshold_one_half_even_if_every_prediction_is_wrong(model):
    assert plotted(model, X, [1, 0]).get_legend().get_texts()[0].get_text() == "output = 0.5"


@pytest.mark.parametrize("show", [plotted, animated])
def test_each_of_twenty_classes_has_a_colour_of_its_own(show):
    circle = [[np.cos(k * np.pi / 10), np.sin(k * np.pi / 10)] for k in range(20)]
    ax = show(MLP.from_matrices([(circle, [0] * 20)], "relu"), circle, range(20))
    dots = [c.get_facecolor()[0, :3] for c in ax.collections if c.get_label().startswith("class")]
    regions = [c.get_facecolor()[0, :3] for c in ax.collections if getattr(c, "filled", False)]
    assert len(dots) == 20 and np.allclose(dots, regions)
    assert all(np.linalg.norm(a - b) > 0.15 for a, b in combinations(dots, 2))


@pytest.mark.parametrize(
    ("activation", "has_blue"), [("relu", False), ("sigmoid", False), ("tanh", True)]
)
def test_an_animations_title_mentions_blue_only_if_a_neuron_is_negative(
    backend, activation, has_blue
):
    animation = animate_training([backend(2, [3, 1], activation, seed=0)], X, y)
    assert ("blue" in animation.axes["neurons"].get_title()) == has_blue


def test_a_hidden_neurons_square_shows_where_it_responds(backend):
    phi = [([[1, 0], [0, -1]], [0, 0]), ([[1, 1]], [0])]  # relu(x₀) and relu(−x₁)
    animation = animate_training([backend.from_matrices(phi, "relu")], X, y)
    first, second = (image.get_array()[2:-2, 2:-2] for image in animation.axes["neurons"].images)

    def is_orange(pixel):
        return bool(pixel[0] > pixel[2] + 0.3)

    corners = [(0, 0), (0, -1), (-1, 0), (-1, -1)]  # (row, column), with row 0 at the bottom
    assert [is_orange(first[corner]) for corner in corners] == [False, True, False, True]
    assert [is_orange(second[corner]) for corner in corners] == [True, True, False, False]


def test_an_animation_has_a_frame_for_each_model_and_marks_the_progress(tmp_path):
    models = [Neuron.from_weights([1, 1], b, "heaviside") for b in (5, 1, 0)]
    with plt.rc_context({"figure.constrained_layout.use": True}):  # which must not move the panels
        animation = animate_training(models, X, y)
        animation.save(tmp_path / "animation.GIF")
    assert not isinstance(animation.figure.get_layout_engine(), ConstrainedLayoutEngine)
    with Image.open(tmp_path / "animation.GIF") as gif:
        assert gif.n_frames == 3
    (curve,) = animation.axes["progress"].lines
    assert list(curve.get_ydata()) == [0.5, 1, 1]
    assert not plt.get_fignums()  # otherwise a notebook would also show a still image


def test_an_animation_that_fails_leaves_the_old_file(tmp_path):
    class Fails(Model):
        def forward(self, x):
            return Value(x[0] + 1.1).sqrt()  # fine on X, but not on the grid around it

    (tmp_path / "animation.gif").write_text("old")
    animation = animate_training([Own(), Fails(), Own()], X, y)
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
        ([MLP(2, [1]), MLP(2, [3])], X, "cannot reshape"),
        ([MLP(2, [3]), MLP(2, [1])], X, "cannot reshape"),
        ([0.5, 0.25], X, "a model from micrograd_nn, not a builtins.float"),
    ],
)
def test_bad_input_to_an_animation_raises_an_error_immediately(models, X, message):
    with pytest.raises((TypeError, ValueError), match=message):
        animate_training(models, X, y)


@pytest.mark.parametrize("wild", [[1, 30, 1e9], [1e12, 1e9, 1e6], [1, 8, 0.5]])
def test_a_run_that_diverges_does_not_flatten_the_others(wild):
    ax = plot_learning_curves({"calm": [1, 0.5, 0.1], "wild": wild})
    bottom, top = ax.get_ylim()
    assert bottom <= 0.1 and 1 <= top <= 2
    assert "wild (peaks at" in ax.get_legend().get_texts()[1].get_text()


@pytest.mark.parametrize("curves", [[1, 30, 1e9], {"a": [1, 0.1], "b": [20, 5]}])
def test_a_single_run_and_runs_that_improve_are_not_cut_off(curves):
    ax = plot_learning_curves(curves)
    assert all(line.get_ydata().max() <= ax.get_ylim()[1] for line in ax.lines)


def test_a_gradient_of_none_counts_as_zero():
    model = MLP(2, [1])
    first, second, _ = model.parameters()
    first.grad, second.grad = None, 8**0.5
    assert list(plot_gradient_sizes(model).lines[0].get_ydata()) == pytest.approx([2])


def test_the_gradient_sizes_of_your_own_model_need_its_list_of_layers():
    model = Model()
    (model.hidden,) = MLP.from_matrices([([[1]], [0])], "tanh").layers
    model.hidden([3])[0].backward()
    with pytest.raises(TypeError, match=r"list `\.layers`"):
        plot_gradient_sizes(model)
    model.layers = [model.hidden]
    assert list(plot_gradient_sizes(model).lines[0].get_ydata()) == [3]


def test_labels_may_be_a_column_of_booleans():
    x0, x1 = boundary_on(plotted(OwnOnArrays(), X, [[False], [True]]))
    assert np.allclose(x0 + 0.37 * x1, 0.2, atol=1e-3)
