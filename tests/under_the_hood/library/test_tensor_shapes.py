"""Tensor's shape operations, compared with the same operations on NumPy arrays of Values."""

import functools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from micrograd_nn import Value, dot, maximum, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, concatenate, stack

shapes = arrays.array_shapes(min_dims=1, max_dims=3, max_side=3)


def compare(f, *shapes, loops=None):
    rng = np.random.default_rng(0)
    numbers = [rng.normal(size=shape) for shape in shapes]
    tensors = [Tensor(a) for a in numbers]
    values = [np.array([Value(x) for x in a.flat]).reshape(a.shape) for a in numbers]
    ours, theirs = f(*tensors), np.array((loops or f)(*values), dtype=object)
    assert ours.shape == theirs.shape
    assert ours.data.ravel() == pytest.approx([v.data for v in theirs.flat], abs=1e-12)
    weights = rng.normal(size=ours.shape)
    (ours * weights).sum().backward()
    sum((v * w for v, w in zip(theirs.flat, weights.flat, strict=True)), Value(0)).backward()
    for tensor, grid in zip(tensors, values, strict=True):
        assert tensor.grad.shape == grid.shape
        assert tensor.grad.ravel() == pytest.approx([v.grad for v in grid.flat], abs=1e-12)


@given(arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3))
def test_broadcasting(pair):
    compare(lambda a, b: a * b, *pair.input_shapes)
    compare(lambda a, b: a - b, *pair.input_shapes)


@given(arrays.mutually_broadcastable_shapes(signature=np.matmul.signature, max_dims=2, max_side=3))
def test_matmul_of_vectors_matrices_and_batches(pair):
    compare(lambda a, b: a @ b, *pair.input_shapes)


@given(shapes, st.data(), st.booleans())
def test_reductions(shape, data, keepdims):
    axis = data.draw(st.none() | st.just(-1) | arrays.valid_tuple_axes(len(shape)))
    for name in ("sum", "mean", "max"):
        compare(lambda x, name=name: getattr(x, name)(axis=axis, keepdims=keepdims), shape)


@given(shapes, st.data())
def test_indexing_transposing_and_reshaping(shape, data):
    key = data.draw(
        arrays.basic_indices(shape, allow_newaxis=True) | arrays.integer_array_indices(shape)
    )
    compare(lambda x: x[key], shape)
    compare(lambda x: x.T.reshape(-1, shape[0]), shape)
    compare(lambda x: x[x > 0], shape)


@given(shapes)
def test_softmax_along_the_last_axis(shape):
    compare(softmax, shape)


@given(shapes, st.data())
def test_joining_and_swapping_axes(shape, data):
    axes = st.integers(-len(shape), len(shape) - 1)
    a, b = data.draw(axes), data.draw(axes)
    longer = list(shape)
    longer[a] += 1
    compare(lambda x: x.swapaxes(a, b), shape)
    for axis in (a, None):
        compare(
            lambda x, y, axis=axis: concatenate([x, y, np.ones(shape), x], axis)[..., 1:],
            shape,
            longer,
            loops=lambda x, y, axis=axis: np.concatenate([x, y, np.full(shape, Value(1)), x], axis)[
                ..., 1:
            ],
        )
    for axis in (a, len(shape)):
        compare(
            lambda x, y, axis=axis: stack((x, y, x), axis),
            shape,
            shape,
            loops=lambda x, y, axis=axis: np.stack((x, y, x), axis),
        )


def test_batched_masked_attention_with_two_heads():
    mask = np.triu(np.full((3, 3), -1e9), k=1)

    def attend(x, Wq, Wk):
        q, k, v = (h.reshape(2, 3, 2, 2).swapaxes(1, 2) for h in (x @ Wq, x @ Wk, x))
        weights = softmax(q @ k.swapaxes(-1, -2) / 2**0.5 + mask)
        return (weights @ v).swapaxes(1, 2).reshape(2, 3, 4)

    compare(attend, (2, 3, 4), (4, 4), (4, 4))


@given(shapes)
def test_a_layer_maps_the_last_axis_whatever_comes_before(shape):
    def layer(x, A, b):
        unit = TensorLayer(shape[-1], 2, "identity")
        unit.A, unit.b = A, b
        return unit(x)

    compare(layer, shape, (2, shape[-1]), (2,), loops=lambda x, A, b: x @ A.T - b)


def test_dot_and_maximum_take_tensors():
    compare(dot, (3,), (3,))
    compare(lambda x: x.max(), (4,), loops=lambda x: functools.reduce(maximum, x))


@pytest.mark.parametrize(
    ("f", "words"),
    [
        (lambda x: x + Tensor([1, 2]), r"\(2, 3\).*\(2,\).*broadcast"),
        (lambda x: x @ x, r"\(2, 3\).*columns"),
        (lambda x: concatenate([x, x.T]), r"concatenate.*\(2, 3\).*\(3, 2\)"),
        (lambda x: stack([]), "at least one"),
        (lambda x: stack([x], 3), "axis 3"),
        (lambda x: x.reshape(4), "reshape"),
        (lambda x: x[:0].mean(), "at least one entry"),
        (lambda x: Tensor([[1], [2, 3]]), "same length"),
    ],
)
def test_shapes_that_do_not_fit_are_named(f, words):
    with pytest.raises(ValueError, match=words):
        f(Tensor(np.ones((2, 3))))


def test_mt_transposes_each_matrix_of_a_stack():
    compare(lambda x: x.mT, (2, 3, 4))


def test_rows_picked_in_a_loop_by_lists_and_from_a_transposed_gradient_add_up():
    def pick(x):
        return sum(row * k for k, row in enumerate(x)) + x[[-1, 2, 0]].sum(0) + (x.T * 2).sum(1)

    compare(pick, (3, 4))
    compare(lambda x: x[np.array([[1, -1], [1, 0]], np.int8)], (2, 200))


def test_picking_a_row_makes_no_array_of_the_whole_size():
    x = Tensor(np.ones((200, 1000)))
    y = sum(row.sum() for row in x)
    tracemalloc.start()
    y.backward()
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert used < 2.5 * x.grad.nbytes and (x.grad == 1).all()  # x's gradient, and the rows' own


@pytest.mark.parametrize("b", [np.zeros((3, 1)), 0.5, [0.5], np.zeros((1, 3))])
def test_a_bias_of_another_shape_is_rejected_with_a_remedy_that_works(b):
    layer = TensorLayer(2, 3, "identity")
    layer.b.data = b
    with pytest.raises(ValueError, match=r"one number for each neuron.*np\.full\(3, 0\.5\)"):
        layer(np.ones((3, 2)))
    layer.b.data = np.full(3, 0.5)
    layer(np.ones((3, 2))).sum().backward()
    assert layer.b.grad.tolist() == [-3, -3, -3]
