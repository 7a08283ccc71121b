"""With the same data, model and loss, `fit` and `predict` give a hand loop's result, or refuse."""

import copy
import random
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

from micrograd_nn import MLP, SGD, Model, Value, cross_entropy, dot, fit, log, mse, sigmoid
from micrograd_nn.tensor import Tensor, TensorMLP, TensorModel, stack

N, LR = 6, 0.05
FAILURES = (IndexError, KeyError, TypeError, ValueError)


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
        lambda m, x: m.W * m.rows[x].sum() * np.arange(N)[:, None] / N,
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
        lambda o, t: (np.arange(N) * (o - t) ** 2).mean(),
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
FORMS = list(product([(N,), (N, 1), (N, 2), (N, 1, 2)], [float, int, bool]))


@pytest.mark.parametrize(("base", "parts"), [(TensorModel, ON_TENSORS), (Model, ON_VALUES)])
def test_fit_and_predict_give_the_hand_written_result_or_refuse(base, parts):
    def check(X_form, y_form, body, head, loss):
        rng = np.random.default_rng(0)
        X, y = table(*X_form, rng), table(*y_form, rng)
        W, E, rows = rng.normal(size=2), rng.normal(size=(2, 2)), rng.normal(size=N)
        if base is Model:
            X, y = X.tolist(), y.tolist()
            leaves = {"W": [*map(Value, W)], "E": [[*map(Value, row)] for row in E]}
        else:
            leaves = {"W": Tensor(W), "E": Tensor(E), "rows": Tensor(rows)}
        model = model_of(base, lambda m, x: head(body(m, x)), **leaves)
        twin = copy.deepcopy(model)
        try:
            expected = by_hand(twin, X, y, loss)
        except (*FAILURES, AttributeError):
            return None  # there is no hand-written result
        before = numbers(model.parameters())
        try:
            losses = train(model, X, y, loss)
        except FAILURES as error:
            assert "one column" in str(error) and numbers(model.parameters()) == before
            return "refused"
        assert losses == approx(expected)
        assert numbers(model.parameters()) == approx(numbers(twin.parameters()))
        outputs = twin(X) if base is TensorModel else [twin(x) for x in X]
        try:
            predicted = model.predict(X)
        except ValueError as error:
            assert "one column" in str(error)
            return "refused"
        assert numbers(predicted) == approx(numbers(outputs))
        assert not isinstance(outputs, Tensor) or predicted.shape == outputs.shape
        return "same"

    cases = list(product(FORMS, FORMS, *parts.values()))
    outcomes = [check(*case) for case in random.Random(0).sample(cases, 5000)]
    assert outcomes.count("same") > 2 * outcomes.count("refused")


def test_booleans_pick_entries_as_in_a_hand_written_loop():
    model = model_of(TensorModel, lambda m, x: sigmoid(m.z + 0 * m.z[x].sum()), z=Tensor([0, 1, 4]))
    for form in (list, np.array, pd.Series, pl.Series):
        y = form([False, False, True])
        (loss,) = train(
            copy.deepcopy(model), np.ones(3, bool), y, lambda p, t: -log(p[t]).mean(), 1
        )
        assert loss == approx(np.log1p(np.exp(-4)))


def test_an_arrays_booleans_never_become_pythons_whose_inverse_is_minus_two():
    with pytest.raises(TypeError, match="~"):
        model_of(Model, lambda m, x: m.w * ~x[0], w=Value(1)).predict(np.array([[True]]))


def store_a_half(x):
    x[:, 0] = 0.5
    return x


@pytest.mark.parametrize("use", [lambda x: x + x, lambda x: x @ x.T @ x, np.exp, store_a_half])
def test_booleans_refuse_where_floats_gave_another_number(use):
    model = model_of(TensorModel, lambda m, x: use(x) * m.w, w=Tensor(1))
    with pytest.raises(TypeError, match=r"astype\(float\)"):
        model.predict([[True, True]])
    assert model.predict(np.ones((1, 2))).tolist() == use(np.ones((1, 2))).tolist()


def test_small_whole_numbers_neither_wrap_around_nor_round():
    model = model_of(TensorModel, lambda m, x: (store_a_half(x) - 128) * m.w, w=Tensor(1))
    assert model.predict(np.array([[1, 2]], np.uint8)).tolist() == [[-127.5, -126]]


@pytest.mark.parametrize("rows", [4, 50_000])
@pytest.mark.parametrize("y", [[0, 1, 2, 3], [0, 0, 0, 1]])
def test_a_column_that_could_mean_two_things_is_refused_with_a_remedy_that_works(y, rows):
    """The weights are 0, so both readings give the same loss, and only the gradients differ."""
    X, y = np.arange(2.0 * rows).reshape(rows, 2) / rows, np.resize(y, (rows, 1))
    model = TensorMLP(2, [2], init=lambda rng, nin: 0)
    for seed in range(5):
        with pytest.raises(ValueError, match=r"t\.reshape\(-1, 1\)"):
            size = 2 if rows == 4 else None
            train(
                model, X, y, lambda o, t: ((o[:, :1] - t) ** 2).mean(), batch_size=size, seed=seed
            )
    (loss,) = train(model, X, y, lambda o, t: ((o[:, :1] - t.reshape(-1, 1)) ** 2).mean(), 1)
    assert loss == approx(np.mean(y**2))


def test_a_loss_that_only_works_on_vectors_still_gets_them(backend):
    X, y = [[0, 1], [1, 0], [2, 2]], [[0], [1], [1]]
    ours = train(backend(2, [2], seed=0), X, y, lambda o, t: cross_entropy(o, t))
    assert ours == train(backend(2, [2], seed=0), X, np.ravel(y), cross_entropy)


@pytest.mark.parametrize(("base", "leaf"), [(Model, Value), (TensorModel, Tensor)])
def test_one_example_is_not_taken_for_a_column_of_several(base, leaf):
    forward = (lambda m, x: m.w * sum(x)) if base is Model else (lambda m, x: m.w * x.sum(1))
    model = model_of(base, forward, w=leaf(1))
    train(model, [[1, 2], [3, 4]], [3, 7], mse)
    with pytest.raises(ValueError, match=r"2 numbers.*\[x\]"):
        model.predict([1, 2])
    assert list(model.predict([[1, 2]])) == [3]


@pytest.mark.parametrize("base", [Model, TensorModel])
def test_a_bigram_trains_on_flat_ids(base):
    E = (
        Tensor(np.zeros((3, 3)))
        if base is TensorModel
        else [[Value(0) for _ in "abc"] for _ in "abc"]
    )
    model = model_of(base, lambda m, x: m.E[x], E=E)
    losses = train(model, [0, 1, 2, 0], [1, 2, 0, 1], cross_entropy, 20, batch_size=3)
    assert losses[-1] < losses[0] and np.argmax(model.predict([2, 1]), axis=1).tolist() == [0, 2]


@pytest.mark.parametrize(
    "forward",
    [lambda m, x: m.E[x], lambda m, x: (x[:, None] * m.E[0]).sum(1), lambda m, x: x.sum(-1) * m.E],
)
def test_predict_refuses_a_flat_x_that_the_model_reads_in_two_ways(forward):
    with pytest.raises(ValueError, match=r"X\.reshape\(-1, 1\)"):
        model_of(TensorModel, forward, E=Tensor(np.eye(2) + 1)).predict([0, 1])


def test_predict_keeps_a_flat_x_flat():
    line = model_of(TensorModel, lambda m, x: m.w * x, w=Tensor(2))
    train(line, [1, 2], [2, 4], lambda o, t: abs(o - t).mean())
    assert line.predict([1, 2]).tolist() == [2, 4]
    assert model_of(Model, lambda m, x: m.E[x], E=[Value(5), Value(7)]).predict([1, 0]) == [7, 5]


@pytest.mark.parametrize("nout", [1, 3])
def test_a_single_number_is_a_column_for_a_model_of_one_input(nout):
    model = model_of(TensorModel, lambda m, x: m.body(x), body=TensorMLP(1, [nout]))
    for X in ([0.5], [0.5, 2]):
        assert np.array_equal(model.predict(X), model.body.predict(X))


@pytest.mark.parametrize("read", [lambda x: x, lambda x: x[0], np.mean])
def test_a_trial_changes_no_state_of_the_model(read):
    def forward(m, x):
        y = m.w * read(x) * m.rng.random() + m.state
        m.state = y.data
        return y

    def build():
        return model_of(Model, forward, w=Value(1), state=0.0, rng=random.Random(0))

    X = [1.0, 2.0] if read(np.ones(1)).ndim else [[1.0], [2.0]]
    assert train(build(), [1.0, 2.0], [0, 1], mse) == approx(by_hand(build(), X, [0, 1], mse))


def test_noise_or_a_head_that_is_not_per_example_does_not_hide_a_second_reading():
    rng, X, y = np.random.default_rng(0), np.eye(2, 3), [[1], [2]]
    model = model_of(TensorModel, lambda m, x: (x @ m.W, m.W), W=Tensor(np.ones((3, 1))))
    for noise in (0, 1):

        def loss(o, t, noise=noise):
            return ((o[0] - t + noise * rng.normal()) ** 2).mean() + (np.ones((3, 1)) * o[1]).sum()

        with pytest.raises(ValueError, match="one column"):
            train(model, X, y, loss)


def test_a_forward_that_fails_either_way_shows_its_first_error():
    model = model_of(Model, lambda m, x: dot([m.w], [x[0], 1]), w=Value(1))
    with pytest.raises(ValueError, match="equal lengths"):
        train(model, [1, 2], [1, 2], mse)


def test_dates_and_durations_beside_numbers_are_refused():
    days = np.array(["2020-01-01", "2020-01-03"], "datetime64[ns]")
    for column in (days, days - days[0], days.astype("datetime64[D]")):
        frame = pl.DataFrame({"size": [0.5, 1.5], "when": column})
        for kind in (MLP, TensorMLP):
            for X in (frame, frame["when"], column, pd.DataFrame({"size": [0, 1], "when": column})):
                with pytest.raises(TypeError, match="row 0"):
                    kind(np.ndim(column) + hasattr(X, "columns"), [1]).predict(X)


def test_an_array_plus_equals_a_tensor_is_a_tensor():
    def forward(m, x):
        x += m.w * x
        x *= m.w
        return x

    model = model_of(TensorModel, forward, w=Tensor(2))
    assert train(model, [1], [0], mse, 1) == [36] and model.w.grad == 2 * 6 * 5
