"""The arrays of a Tensor, its errors on whole arrays, and the layers and optimizers that use it."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, bce, cross_entropy, sigmoid, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, TensorModel, WholeOp, concatenate

# .data and .grad


@pytest.mark.parametrize("form", [np.asarray, np.ma.array, lambda a: pd.DataFrame(a, copy=False)])
def test_a_tensor_copies_the_array_that_it_is_given(form):
    numbers = np.array([[1.0, 2.0]])
    x = Tensor(form(numbers))
    numbers *= 0
    assert x.data.tolist() == [[1, 2]]


@pytest.mark.parametrize("dtype", [np.float32, np.int8, bool])
def test_every_array_and_result_holds_float64(dtype):
    x = np.ones(2, dtype)
    steps = [kind("mine", lambda x: x.astype(dtype), None) for kind in (nn.Op, WholeOp)]
    arrays = [Tensor(x).data, nn.sin(x), *(step(Tensor(x)).data for step in steps)]
    assert [array.dtype for array in arrays] == [np.float64] * 4


@pytest.mark.parametrize("bad", [math.nan, -math.inf, np.float32("inf"), 1j, "3"])
def test_one_entry_that_is_not_a_finite_real_number_is_rejected(bad):
    for f in (Tensor, nn.sin, nn.relu, lambda array: Tensor(1) * array):
        with pytest.raises(TypeError if bad in (1j, "3") else ValueError):
            f(np.array([np.float32(1), bad]))


def test_everything_reads_the_numbers_that_were_assigned_to_data():
    x = Tensor(7, "x")
    assert x.data == 7
    x.data = [[1, 2, 3], [4, 5, 6]]
    assert (x.shape, x.ndim, len(x), x.data.dtype, x.grad.shape) == ((2, 3), 2, 2, float, (2, 3))
    assert [row.sum().item() for row in x] == [6, 15]
    x.data = [5]
    twin, part = x.detach(), x[:1]
    x.data += 1
    assert (x.item(), repr(x), repr(twin * 1)) == (6, "Tensor([6.], label='x')", "Tensor([5.])")
    assert (twin.label, twin.inputs, part.item()) == ("x", (), 5)


def test_a_tiny_change_to_a_large_array_reaches_the_next_operation():
    x = Tensor(np.ones(5000))
    numbers, before = x.data, x * 1
    numbers[-1] += 2**-40
    assert (x - before).data[-1] == 2**-40


def test_backward_adds_to_the_gradient_that_was_assigned_or_edited():
    x = Tensor([1, 2])
    for assigned, expected in [([10, 20], [13, 24]), (5, [8, 9]), (None, [3, 4])]:
        x.grad = assigned
        (x @ [3, 4]).backward()
        assert x.grad.tolist() == expected
    x.grad[0] = 100
    (x @ [3, 4]).backward()
    assert x.grad.tolist() == [103, 8]
    x.grad = [1, 2]
    x.grad /= 2
    assert x.grad.tolist() == [0.5, 1]
    x.grad = 5
    assert x.grad.tolist() == [5, 5]
    x.zero_grad()
    assert x.grad.tolist() == [0, 0]


def test_matmul_equals_rebinds_a_result_but_is_rejected_on_a_parameter():
    layer, h = TensorLayer(2, 2), Tensor([[1, 2], [3, 4]])
    h @= [[0, 1], [0, 0]]
    assert h.data.tolist() == [[0, 1], [0, 3]]
    for p in (layer.A, layer.b):
        with pytest.raises(TypeError, match=r"p\.data @="):
            p @= h


# Errors


@pytest.mark.parametrize(
    ("f", "error", "words"),
    [
        (lambda x: nn.log(x - 1), ValueError, r"log\(-1\.0\)"),
        (lambda x: [[5], [6]] / x[1], ZeroDivisionError, r"5\.0 / 0\.0"),
        (lambda x: nn.sqrt(x).sum().backward(), ValueError, r"sqrt\(0\.0\)"),
        (lambda x: (x**0.5).T[1].sum().backward(), ValueError, r"0\.0 \*\* 0\.5"),
        (lambda x: ((x[1, 0] - 1e-200) ** -1).backward(), OverflowError, "1e-200"),
        (lambda x: nn.sqrt(-x.data), ValueError, r"sqrt\(-3\.0\)"),
        (lambda x: nn.exp(1000 * x.data), OverflowError, r"exp\(3000\.0\)"),
        (lambda x: (x[0] * [1e300, -1e300]) @ [1e300, 1e300], OverflowError, "@"),
        (lambda x: (x + 1e308).sum(), OverflowError, "sum"),
        (lambda x: (1e300 * (x * 1e-300 @ [1, 1e300])).sum().backward(), OverflowError, "@"),
        (lambda x: x[:0].item(), ValueError, "one entry"),
        (lambda x: x[:0].backward(), ValueError, "single number"),
        (lambda x: x[[0, 0.5]], IndexError, "whole number"),
        (lambda x: cross_entropy(x, [0, 2]), ValueError, "2"),
        (lambda x: cross_entropy(x, [0, 0.5]), ValueError, r"0\.5"),
    ],
)
def test_an_error_names_the_step_and_its_first_faulty_entry(f, error, words):
    with pytest.raises(error, match=words):
        f(Tensor([[3, 2], [0, 0.5]]))


def test_nan_put_into_data_is_not_reported_as_an_overflow():
    x = Tensor([1, 2])
    x.data[1] = math.nan
    with pytest.raises(ValueError, match="nan"):
        x @ [1, 1]


# Losses


@pytest.mark.parametrize("form", [np.array, Tensor])
def test_each_row_of_logits_is_shifted_by_its_own_maximum_and_left_unchanged(form):
    logits = np.log([[1, 3], [1, 1], [4, 1]]) + np.c_[[1000, 0, -1000]]
    for rows, loss in [(3, math.log(4 * 2 * 5) / 3), (1, math.log(4))]:
        z = form(logits[:rows])
        p, found = softmax(z), cross_entropy(z, [0, 0, 1][:rows])
        assert (type(p), type(found)) == (type(z), Tensor if form is Tensor else float)
        assert np.allclose(p.data, [[0.25, 0.75], [0.5, 0.5], [0.8, 0.2]][:rows])
        assert abs(found - loss) < 1e-12 and np.array_equal(z.data, logits[:rows])


def test_cross_entropy_reads_edited_logits_and_scales_its_gradient():
    z = Tensor([[0, 0]])
    z.data[0, 1] = math.log(3)
    (8 * cross_entropy(z, [0])).backward()
    assert z.grad[0] == approx([8 * (0.25 - 1), 8 * 0.75])


def test_bce_uses_a_logit_only_for_a_probability_that_still_comes_from_it():
    p = sigmoid(Tensor([0]))
    mixed = concatenate([p, Tensor([0.25])])
    assert bce(mixed, [1, 1]).item() == approx(math.log(2 * 4) / 2)
    p.data[0] = 0.5 + 1e-9
    assert bce(p, [1]).item() == approx(-math.log(0.5 + 1e-9), 1e-12)


def test_a_loss_inside_fit_may_multiply_a_vector_and_a_column_as_matrices():
    model = TensorMLP.from_matrices([([[2]], [0])], "tanh")
    settings = {"optimizer": SGD(model.parameters(), 0), "epochs": 1}
    assert nn.fit(model, [1, 2], [3, 4], loss=lambda z, y: y @ z[:, None], **settings) == [22]


# Layers and models


def test_a_layer_uses_each_of_its_arguments():
    layer = TensorLayer(3, 2, "relu", bias_sign=+1, init=lambda rng, nin: nin)
    layer.b.data -= [1, 100]
    assert layer.matrices() == ([[3, 3, 3], [3, 3, 3]], [-1, -100])
    assert layer.pre_activation([1, 2, 3]).data.tolist() == [17, -82]
    assert layer([1, 2, 3]).data.tolist() == [17, 0]
    assert repr(layer) == "TensorLayer(3, 2, 'relu', bias_sign=+1)"
    assert repr(TensorLayer(3, 2)) == "TensorLayer(3, 2, 'tanh', bias_sign=-1)"
    assert TensorLayer(3, 2, seed=4).matrices() == nn.Layer(3, 2, seed=4).matrices()


def test_a_number_is_an_example_with_one_feature():
    layer = TensorLayer(1, 2, "identity", init=lambda rng, nin: 2)
    assert layer(3).data.tolist() == layer.pre_activation(3).data.tolist() == [6, 6]
    assert type("Mine", (TensorModel,), {"forward": lambda self, x: x.tolist()})()(3) == [3]


def test_an_activation_that_returns_a_number_gives_it_to_every_neuron():
    assert TensorLayer(1, 2, lambda z: 7)([[1], [2], [3]]).data.tolist() == [[7, 7]] * 3


@pytest.mark.parametrize("shape", [(), (3,), (2, 3), (0, 2), (4, 0, 2)])
def test_a_layer_rejects_an_empty_batch_or_the_wrong_number_of_inputs(shape):
    with pytest.raises(ValueError, match="2 inputs"):
        TensorLayer(2, 3)(np.ones(shape))


@pytest.mark.parametrize("name", ["A", "b"])
def test_a_layers_parameters_cannot_be_replaced_by_plain_arrays(name):
    with pytest.raises(TypeError, match=r"\.data"):
        setattr(TensorLayer(1, 1), name, np.ones(1))


@pytest.mark.parametrize(("kind", "nout"), [(TensorLayer, 1), (TensorMLP, [1])])
def test_the_limit_is_twenty_million_parameters(kind, nout):
    def init(rng, nin):
        raise InterruptedError("the size was accepted")

    for nin, error in [(20_000_000 - 1, InterruptedError), (20_000_000, ValueError)]:
        with pytest.raises(error):
            kind(nin, nout, init=init)


def test_only_the_axis_of_a_single_output_is_dropped():
    for shape, nout, expected in [((1, 2), 1, (1,)), ((1, 2), 3, (1, 3)), ((4, 1, 2), 1, (4, 1))]:
        assert TensorMLP(2, [nout])(np.ones(shape)).shape == expected


@pytest.mark.parametrize("N", [16_384, 16_385])
def test_predict_returns_every_row_of_a_large_batch_in_order(N):
    model, x = TensorMLP.from_matrices([([[2]], [1])], "tanh"), np.arange(N)
    assert np.array_equal(model.predict(x), 2 * x - 1)


def test_predict_gives_all_rows_at_once_to_custom_code_inside_an_mlp():
    def centred(base):
        return type("Centred", (base,), {"forward": lambda m, x: base.forward(m, x - x.mean(0))})

    subclassed, edited = centred(TensorMLP)(1, [40]), TensorMLP(1, [40])
    edited.layers[0], rows = centred(TensorLayer)(1, 40, "identity"), np.c_[:600.0]
    for model in (subclassed, edited):
        assert np.array_equal(model.predict(rows), model(rows).data)


def test_predict_returns_an_array_for_each_head_and_a_call_passes_on_its_options():
    class Heads(TensorModel):
        def forward(self, x, k=2):
            return {"a": Tensor(x), "b": [Tensor(k * x), (Tensor(-x),)]}

    heads = Heads().predict([[3]])
    a, (b, (c,)) = heads["a"], heads["b"]
    assert [head.tolist() for head in (a, b, c)] == [[[3]], [[6]], [[-3]]]
    assert Heads()([[3]], k=5)["b"][0] == Heads()([[3]], 5)["b"][0] == 15


def test_a_conversion_gives_the_class_that_was_asked_for_and_its_own_weights():
    kind, original = type("Mine", (TensorMLP,), {}), TensorMLP(2, [1], seed=0)
    twin = kind.from_mlp(original)
    twin.layers[0].A.data += 1
    assert (type(twin), type(twin.to_mlp())) == (kind, MLP)
    assert original.matrices() == MLP(2, [1], seed=0).matrices() != twin.matrices()
    assert [p.label for p in twin.parameters()] == ["A1", "b1"]


# Optimizers


def test_each_entry_keeps_its_own_momentum_in_pieces_of_8192():
    """A pickled optimizer stores its state in these pieces, so their sizes and order are fixed."""

    class Watched(SGD):
        def update(self, w, g, *state):
            sizes.append(len(w))
            return super().update(w, g, *state)

    sizes, rng = [], np.random.default_rng(0)
    starts = [rng.normal(size=shape) for shape in [(82, 100), (2, 3), 8192, 8191, ()]]
    params = [*map(Tensor, starts)]
    optimizer = Watched(params, lr=1, momentum=0.5)
    for _ in range(2):
        for p, start in zip(params, starts):
            p.data, p.grad = np.array(p.data + 1, order="F"), start
        optimizer.step()
    assert sizes == [8192, 6, 8192, 8, 8192] * 2  # the small parameters together come first
    for p, start in zip(params, starts):
        assert np.allclose(p.data, start + 2 - (1 + 1.5) * start) and p.shape == start.shape


@pytest.mark.parametrize(
    ("grad", "error"), [(np.ones((100, 90)), ValueError), (1e308, OverflowError)]
)
def test_a_fault_in_the_last_parameter_leaves_the_first_one_unchanged(grad, error):
    first, last = Tensor([1]), Tensor(np.ones((90, 100)))
    first.grad, last.grad = 1, grad
    with pytest.raises(error):
        SGD([first, last], lr=10, momentum=0.5).step()
    assert first.data == 1
