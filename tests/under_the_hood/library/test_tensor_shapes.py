"""Tensor's shape operations, compared with the same operations on NumPy arrays of Values."""

import tracemalloc
from operator import methodcaller

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from micrograd_nn import Value, dot, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, concatenate, stack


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
    compare(lambda a, b: a * b - b, *pair.input_shapes)


@pytest.mark.parametrize("left", [(3,), (2, 3), (4, 2, 3), (1, 2, 3), (2, 1, 2, 3), (4, 0, 3)])
def test_matmul_of_vectors_matrices_and_batches(left):
    for right in [(3,), (3, 5), (4, 3, 2), (1, 3, 3)]:
        compare(lambda a, b: a @ b, left, right)


def test_matmul_takes_an_array_on_the_left_and_operands_without_entries():
    compare(lambda b: np.arange(6.0).reshape(2, 3) @ b, (3, 2))
    compare(lambda a, b: a @ b, (4, 2, 3), (3, 0))
    compare(lambda a, b, c: a @ b + c, (4, 2, 0), (0, 3), (3,))


@pytest.mark.parametrize("name", ["sum", "mean", "max"])
def test_reductions(name):
    for axis in [None, 0, 1, 2, -1, -2, (), (2,), (0, 2), (-1, 1)]:
        for options in [{}, {"keepdims": True}]:
            compare(methodcaller(name, axis, **options), (2, 3, 4))
    for shape in [(), (3,), (2, 3)]:
        compare(methodcaller(name), shape)
    compare(methodcaller(name, axis=-1), (3,))


def test_only_exact_ties_share_the_gradient_of_a_maximum():
    x = Tensor([[2, 2, 2 - 1e-15], [2, 0, 1]])
    (6 * x.max() + x.max(axis=0) @ [20, 40, 60]).backward()
    assert x.grad.tolist() == [[2 + 10, 2 + 40, 60], [2 + 10, 0, 0]]


@given(arrays.array_shapes(max_dims=3, max_side=3), st.data())
def test_indexing(shape, data):
    key = data.draw(
        arrays.basic_indices(shape, allow_newaxis=True) | arrays.integer_array_indices(shape)
    )
    compare(lambda x: x[key], shape)


@pytest.mark.parametrize(
    "f",
    [
        lambda x: x.T.reshape(-1, 2),
        lambda x: x.reshape((4, 1, 6)),
        lambda x: x.mT,
        lambda x: x.reshape(2, 3, 2, 2).mT,
        lambda x: x.swapaxes(0, -1) + x.swapaxes(1, 0).reshape(4, 3, 2),
        lambda x: x[x > 0],
        lambda x: x[[True, False]],
        lambda x: x[:, [2, 0, 2]],
        lambda x: x[[1, 1, 0], [2, 2, 0]],
        lambda x: x[[]][[]].mean(1),
        lambda x: x[:, :, :0].sum(-1) + x[:0].sum(0).sum(-1) + x[0, 0, 0],
        lambda x: dot(x[0, 0], x[1, 2]),
        lambda x: softmax(x) + softmax(x[0]) + softmax(x[1, 0]),
    ],
)
def test_moving_selecting_and_combining_entries(f):
    compare(f, (2, 3, 4))


def test_an_index_is_copied_and_may_hold_whole_floats():
    x, rows = Tensor([[1, 2, 3], [4, 5, 6]]), np.array([1, 1])
    y = x[rows, Tensor([-1, 0])]
    rows[:] = 0
    (y @ [10, 20]).backward()
    assert (y.data.tolist(), x.grad.tolist()) == ([6, 4], [[0, 0, 0], [20, 0, 10]])


@pytest.mark.parametrize("options", [{}, *({"axis": axis} for axis in [1, 2, -1, -3, None])])
def test_joining(options):
    def joined(join, one):
        return lambda x, y: join([x, y, np.full(x.shape, one), x], **options)

    longer = [2, 3, 4]
    longer[options.get("axis") or 0] += 1
    compare(joined(concatenate, 1), (2, 3, 4), longer, loops=joined(np.concatenate, Value(1)))
    if options != {"axis": None}:
        compare(joined(stack, 1), (2, 3), (2, 3), loops=joined(np.stack, Value(1)))


def test_batched_masked_attention_with_two_heads():
    mask = np.triu(np.full((3, 3), -1e9), k=1)

    def attend(x, Wq, Wk):
        q, k, v = (h.reshape(2, 3, 2, 2).swapaxes(1, 2) for h in (x @ Wq, x @ Wk, x))
        weights = softmax(q @ k.swapaxes(-1, -2) / 2**0.5 + mask)
        return (weights @ v).swapaxes(1, 2).reshape(2, 3, 4)

    compare(attend, (2, 3, 4), (4, 4), (4, 4))


@pytest.mark.parametrize(("shape", "sign"), [((3,), 1), ((4, 3), -1), ((2, 4, 3), 1)])
def test_a_layer_maps_the_last_axis_whatever_comes_before(shape, sign):
    def layer(x, A, b):
        unit = TensorLayer(shape[-1], 2, "identity", bias_sign=sign)
        unit.A, unit.b = A, b
        return unit(x)

    compare(layer, shape, (2, shape[-1]), (2,), loops=lambda x, A, b: x @ A.T + sign * b)


@pytest.mark.parametrize(
    ("f", "words"),
    [
        (lambda x: x + Tensor([1, 2]), r"\(2, 3\).*\(2,\).*broadcast"),
        (lambda x: x @ x, r"\(2, 3\).*columns"),
        (lambda x: x.sum(2), "axis 2"),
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
    with pytest.raises(ValueError, match=r"np\.full\(3, 0\.5\)"):
        layer(np.ones((3, 2)))
    layer.b.data = np.full(3, 0.5)
    layer(np.ones((3, 2))).sum().backward()
    assert layer.b.grad.tolist() == [-3, -3, -3]
