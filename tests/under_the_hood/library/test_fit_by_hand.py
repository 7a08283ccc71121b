"""`fit` and `predict` call custom code in the same way as a hand-written training loop does."""

import functools
import operator
import random
import sys
import tracemalloc
from importlib import import_module
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from micrograd_nn import MLP, SGD, Model, Value, cross_entropy, fit, log, maximum, mse, sigmoid
from micrograd_nn.graph import history
from micrograd_nn.tensor import Tensor, TensorMLP, TensorModel, stack

LR = 0.05
FAILURES = (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError)


def model_of(base, forward, **leaves):
    model = type("Mine", (base,), {"forward": forward})()
    vars(model).update(leaves)
    return model


def train(model, X, y, loss, epochs=2, **options):
    optimizer = SGD(model.parameters(), LR)
    return fit(model, X, y, loss=loss, optimizer=optimizer, epochs=epochs, **options)


def by_hand(model, X, y, loss):
    losses = []
    for _ in range(2):
        error = loss(model(X) if isinstance(model, TensorModel) else [model(x) for x in X], y)
        model.zero_grad()
        error.backward()
        for p in model.parameters():
            p.data -= LR * p.grad
        losses.append(error.item())
    return losses


def numbers(y):
    if isinstance(y, (tuple, list, dict)):
        return [n for part in (y.values() if isinstance(y, dict) else y) for n in numbers(part)]
    return np.ravel(y.data if isinstance(y, (Value, Tensor)) else y).tolist()


def table(shape, kind, rng):
    whole = rng.permuted(np.arange(np.prod(shape)) % 2).reshape(shape)
    return whole + rng.normal(size=shape) if kind is float else whole.astype(kind)


ON_TENSORS = {  # from x to a hidden h of shape (N, 2), the heads, and the losses
    "bodies": [
        lambda m, x: x.reshape(len(x), -1)[:, [0, -1]] * m.W,
        lambda m, x: stack([x * m.W[0], x * x * m.W[1]], axis=-1),
        lambda m, x: x[:, :1] * m.W + x[:, -1:],
        lambda m, x: x[:, None] * m.W if x.ndim == 1 else x[:, :1] * m.W,
        lambda m, x: m.E[x] if x.dtype != bool else m.E[x * 1],
        lambda m, x: m.W * m.rows[x].sum() * np.arange(len(x))[:, None] / len(x),
    ],
    "heads": [
        lambda h: h,
        lambda h: h[..., 0],
        lambda h: h[..., :1],
        lambda h: (h[..., :1], h[..., 1]),
        lambda h: {0: h[..., 0], 1: h},
    ],
    "losses": [
        mse,
        cross_entropy,
        lambda o, t: mse(o, t) + 1,
        lambda o, t: cross_entropy(o, t) * 2,
        lambda o, t: ((o - t) ** 2).mean(),
        lambda o, t: ((o - t) ** 2).sum(axis=-1).mean(),
        lambda o, t: ((o[:, :1] - t) ** 2).mean(),
        lambda o, t: ((o[:, 0] - t[:, 0]) ** 2).mean(),
        lambda o, t: (np.linspace(0, 1, len(t)) * (o - t) ** 2).mean(),
        lambda o, t: -log(sigmoid(o)[t]).mean(),
        lambda o, t: ((o[0] - t) ** 2).mean() + o[1].mean(),
    ],
}


ON_VALUES = {
    "bodies": [
        lambda m, x: [w * x for w in m.W],
        lambda m, x: [m.W[0] * x[0], m.W[1] + x[-1]],
        lambda m, x: m.E[x],
        lambda m, x: m.E[x[0]],
    ],
    "heads": [lambda h: h, lambda h: h[0], lambda h: h[:1], lambda h: {0: h[0], 1: h[1]}],
    "losses": [
        mse,
        cross_entropy,
        lambda o, t: mse(o, t) + 1,
        lambda o, t: sum((a - b) ** 2 for a, b in zip(o, t)),
        lambda o, t: sum((a[0] - b[0]) ** 2 for a, b in zip(o, t)),
        lambda o, t: sum(a[b] ** 2 for a, b in zip(o, t)),
    ],
}


FORMS = list(product([(), (1,), (2,), (1, 2)], [float, int, bool]))


def noisy_model_and_loss(base, rows, body, head, loss):
    """Both draw random numbers and count their calls, and the model cannot be copied."""
    rng = np.random.default_rng(1)
    W, E = rng.normal(size=2), rng.normal(size=(2, 2))
    if base is Model:
        leaves = {"W": [*map(Value, W)], "E": [[*map(Value, row)] for row in E]}
    else:
        leaves = {"W": Tensor(W), "E": Tensor(E), "rows": Tensor(rng.normal(size=rows) / rows)}

    def forward(m, x):
        h, m.noise = body(m, x), m.rng.uniform(0.5, 1) * next(m.gains)
        return head([hi * m.noise for hi in h] if base is Model else h * m.noise)

    def noisy_loss(outputs, y):
        model.errors.append(loss(outputs, y) * (model.noise * rng.uniform(0.5, 1) / rows))
        return model.errors[-1]

    gains = (1 + 1 / k for k in range(1, 10**6))
    model = model_of(base, forward, **leaves, rng=rng, gains=gains, log=sys.stderr, errors=[])
    return model, noisy_loss


@pytest.mark.parametrize(
    ("base", "parts", "rows", "samples"),
    [
        (TensorModel, ON_TENSORS, 6, 400),
        (Model, ON_VALUES, 6, 400),
        pytest.param(TensorModel, ON_TENSORS, 6, 2000, marks=pytest.mark.slow),
        pytest.param(TensorModel, ON_TENSORS, 1001, 120, marks=pytest.mark.slow),
        pytest.param(Model, ON_VALUES, 6, 2000, marks=pytest.mark.slow),
        pytest.param(Model, ON_VALUES, 1001, 40, marks=pytest.mark.slow),
    ],
)
def test_fit_and_predict_equal_the_hand_written_loop_to_the_bit(base, parts, rows, samples):
    def check(X_form, y_form, *code):
        rng = np.random.default_rng(0)
        X, y = (table((rows, *shape), kind, rng) for shape, kind in (X_form, y_form))
        X, y = (X.tolist(), y.tolist()) if base is Model else (X, y)
        (model, loss), (twin, twins_loss) = (noisy_model_and_loss(base, rows, *code) for _ in "ab")
        try:
            expected = by_hand(twin, X, y, twins_loss)
        except FAILURES:
            with pytest.raises(FAILURES):
                train(model, X, y, loss)
            return "both fail"
        if (rows, rows) in [np.shape(node.data) for node in history(twin.errors[0])]:
            before = numbers(model.parameters())
            try:
                losses = train(model, X, y, loss)
            except ValueError as error:
                assert "pairs" in str(error) and numbers(model.parameters()) == before
                return "refused"
        else:
            losses = train(model, X, y, loss)
        assert losses == expected and len(model.errors) == 2
        assert numbers(model.parameters()) == numbers(twin.parameters())
        predicted, outputs = model.predict(X), [twin(x) for x in X] if base is Model else twin(X)
        assert numbers(predicted) == numbers(outputs)
        assert not isinstance(outputs, Tensor) or predicted.shape == outputs.shape
        return "same"

    cases = list(product(FORMS, FORMS, *parts.values()))
    outcomes = [check(*case) for case in random.Random(0).sample(cases, samples)]
    assert outcomes.count("same") > max(outcomes.count("refused"), samples / 25)


def test_row_weights_count_however_many_rows_there_are():
    """The rows with a nonzero weight lie on y = 2x, and the others on y = −8x."""
    X, W = np.ones((1001, 1)), np.c_[:1001] % 2
    model = model_of(TensorModel, lambda m, x: m.w * x, w=Tensor(0))
    train(model, X, np.where(W, 2, -8), lambda o, t: (W * (o - t) ** 2).mean(), 500)
    assert model.w.item() == approx(2)


def test_a_loss_that_wraps_mse_gets_the_data_unchanged():
    shapes = []

    @functools.wraps(mse)
    def loss(o, t):
        shapes.append((o.shape, t.shape))
        return mse(o, t)

    train(model_of(TensorModel, lambda m, x: m.w * x, w=Tensor(0)), [[1], [2]], [[1], [2]], loss)
    assert shapes == [((2, 1), (2, 1))] * 2


def test_powers_of_a_1d_x_and_a_sum_over_two_columns_are_not_ambiguous():
    cubic = model_of(TensorModel, lambda m, x: x[:, None] ** np.arange(4) @ m.w, w=Tensor([1] * 4))
    assert cubic.predict([1, 2]).tolist() == [4, 15]
    assert train(cubic, [1, 2], [4, 13], mse, 1) == [2]
    two = model_of(TensorModel, lambda m, x: x * m.w, w=Tensor([1, 2]))
    losses = train(two, [[1], [2]], [[1], [1]], lambda o, t: ((o - t) ** 2).sum(-1).mean(), 1)
    assert losses == [5.5]


@pytest.mark.parametrize(
    "form",
    [list, np.array, pd.Series, lambda y: import_module("polars").Series(y)],
    ids=["list", "NumPy", "pandas", "polars"],
)
def test_booleans_pick_entries_as_in_a_hand_written_loop(form):
    model = model_of(TensorModel, lambda m, x: sigmoid(m.z + 0 * m.z[x].sum()), z=Tensor([0, 1, 4]))
    y = form([False, False, True])
    (loss,) = train(model, np.ones(3, bool), y, lambda p, t: -log(p[t]).mean(), 1)
    assert loss == approx(np.log1p(np.exp(-4)))


def store_a_half(x):
    x[:, 0] = 0.5
    return x


def test_small_whole_numbers_neither_wrap_around_nor_round():
    model = model_of(TensorModel, lambda m, x: (store_a_half(x) - 128) * m.w, w=Tensor(1))
    assert model.predict(np.array([[1, 2]], np.uint8)).tolist() == [[-127.5, -126]]


@pytest.mark.parametrize("rows", [2, 5000])
@pytest.mark.parametrize("gap", [lambda a, b: a - b, lambda a, b: b - a, maximum])
def test_broadcasting_a_column_against_a_vector_fails_before_it_uses_memory(rows, gap):
    X, y = np.ones((rows, 2)), np.arange(rows) % 2
    model = TensorMLP(2, [2], init=lambda rng, nin: 0)
    tracemalloc.start()
    with pytest.raises(ValueError, match=rf"{rows} x {rows} pairs.*reshape\(-1\).*v\[None, :\]"):
        train(model, X, y, lambda o, t: (gap(o[:, :1], t) ** 2).mean())
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert used < 2e6 and not any(numbers(model.parameters()))
    assert train(model, X, y, lambda o, t: (gap(o[:, :1].reshape(-1), t) ** 2).mean(), 1) == [0.5]
    assert (Tensor(X[:2, :1]) - y[:2]).shape == (2, 2)  # outside `fit`, NumPy's rule holds


def test_accidental_broadcasting_is_detected_in_part_of_a_batch():
    model = model_of(TensorModel, lambda m, x: m.w * x, w=Tensor(1))
    with pytest.raises(ValueError, match="2 x 2 pairs"):
        train(model, np.c_[:3], [0, 2, 4], lambda o, t: mse(o, t) + (o[t > 0] - t[t > 0]).sum())


def test_explicit_broadcasting_to_all_pairs_is_allowed():
    model = model_of(TensorModel, lambda m, x: m.w * x, w=Tensor(1))
    assert train(model, [[0], [1]], [2, 4], lambda o, t: (t[None, :] - o).sum(), 1) == [10]
    assert train(model, [[0]], [2], lambda o, t: (t - o).sum(), 1) == [2]  # one row, one pair


@pytest.mark.parametrize(("form", "error"), [(list, TypeError), (np.array, ValueError)])
def test_an_error_in_a_loss_that_expects_vectors_gives_the_shapes(form, error):
    """A Value minus a list fails. A Value minus an array gives an array instead of one node."""
    model = MLP.from_matrices([([[0]], [0])], "tanh")
    with pytest.raises(error) as caught:
        train(model, [1, 2], [[1], [2]], lambda o, t: sum(map(operator.sub, o, form(t))))
    (note,) = caught.value.__notes__
    assert "(2,) and (2, 1)" in note and model.parameters() == [0, 0]


@pytest.mark.parametrize(("base", "leaf"), [(Model, Value), (TensorModel, Tensor)])
def test_one_example_is_not_taken_for_a_column_of_several(base, leaf):
    forward = (lambda m, x: m.w * sum(x)) if base is Model else (lambda m, x: m.w * x.sum(1))
    model = model_of(base, forward, w=leaf(1))
    train(model, [[1, 2], [3, 4]], [3, 7], mse)
    with pytest.raises(ValueError, match=r"2 numbers.*\[x\]"):
        model.predict([1, 2])
    assert list(model.predict([[1, 2]])) == [3]


@pytest.mark.parametrize("base", [Model, TensorModel])
def test_a_bigram_model_trains_on_one_dimensional_ids(base):
    E = (
        Tensor(np.zeros((3, 3)))
        if base is TensorModel
        else [[Value(0) for _ in "abc"] for _ in "abc"]
    )
    model = model_of(base, lambda m, x: m.E[x], E=E)
    losses = train(model, [0, 1, 2, 0], [1, 2, 0, 1], cross_entropy, 20, batch_size=3)
    assert losses[-1] < losses[0] and np.argmax(model.predict([2, 1]), axis=1).tolist() == [0, 2]


def test_predict_does_not_reshape_a_one_dimensional_x():
    line = model_of(TensorModel, lambda m, x: m.w * x, w=Tensor(2))
    train(line, [1, 2], [2, 4], lambda o, t: abs(o - t).mean())
    assert line.predict([1, 2]).tolist() == [2, 4]
    assert model_of(Model, lambda m, x: m.E[x], E=[Value(5), Value(7)]).predict([1, 0]) == [7, 5]


@pytest.mark.parametrize(
    ("base", "forward", "w"),
    [
        (Model, lambda m, x: m.w * x[0], Value(1)),
        (TensorModel, lambda m, x: m.w * x[:, 0], Tensor(1)),
        (TensorModel, lambda m, x: m.w(x), TensorMLP(1, [1])),
        (TensorModel, lambda m, x: m.w(x), TensorMLP(1, [3])),
    ],
)
def test_an_error_in_a_forward_that_expects_a_column_suggests_reshape(base, forward, w):
    model, X = model_of(base, forward, w=w), [0.5, 2]
    for attempt in (lambda X: train(model, X, [0, 1], mse), model.predict):
        for flat in (X, X[:1]) if attempt == model.predict else (X,):
            with pytest.raises(FAILURES) as caught:
                attempt(flat)
            assert "np.reshape(X, (-1, 1))" in caught.value.__notes__[0]
    column = np.reshape(X, (-1, 1))
    train(model, column, model.predict(column), mse)
    assert np.array_equal(model.predict(X), model.predict(column))  # as `fit` saw it


def test_an_error_gets_no_advice_about_shapes_if_there_is_no_column_or_one_dimensional_x():
    model = model_of(Model, lambda m, x: m.w / x[0], w=Value(1))
    for attempt in (
        lambda: model.predict([[0]]),
        lambda: train(model, [[1]], [0], lambda *_: 1 / 0),
    ):
        with pytest.raises(ZeroDivisionError) as caught:
            attempt()
        assert not hasattr(caught.value, "__notes__")
