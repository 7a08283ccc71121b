"""`fit`, the losses and the optimizers, on awkward data."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Adam, Value, fit, mse
from micrograd_nn.tensor import Tensor, TensorMLP

X, Y = [[0, 1], [1, 0], [1, 1], [2, 1], [0, 3]], [0, 1, 1, 0, 1]


def train(model, X=X, y=Y, **settings):
    defaults = {"loss": mse, "optimizer": SGD(model.parameters(), 0.05), "epochs": 3}
    return fit(model, X, y, **defaults | settings)


def test_lists_arrays_and_pandas_objects_give_one_result(backend):
    frame = pd.DataFrame(X, columns=["a", "b"], index=[9, 3, 7, 1, 5])
    forms = [
        (np.array(X, dtype=np.uint8), np.array(Y)[:, None]),
        (frame, pd.Series(Y, index=frame.index, dtype=bool)),
        (frame.astype({"a": "Int64", "b": float}), pd.DataFrame({"y": Y})),
        ([tuple(x) for x in X], iter(Y)),
    ]
    expected = train(backend(2, [2, 1], seed=0), batch_size=2, seed=1)
    for table, targets in forms:
        model = backend(2, [2, 1], seed=0)
        assert train(model, table, targets, batch_size=2, seed=1) == approx(expected, 1e-13)
        assert list(model.predict(table)) == approx(list(model.predict(X)), 1e-13)


@pytest.mark.parametrize("cell", [None, math.nan, pd.NA, "high", "3"])
def test_a_missing_or_text_cell_is_named_before_any_weight_changes(backend, cell):
    model, rows = backend(2, [1]), [*X[:4], [0, cell]]
    before = model.matrices()
    for table, words in [(rows, "column 1"), (pd.DataFrame(rows, columns=["a", "bp"]), "'bp'")]:
        with pytest.raises((TypeError, ValueError), match=f"X, row 4.*{words}"):
            train(model, table, batch_size=1)
    with pytest.raises((TypeError, ValueError), match="y, row 4"):
        train(model, X, [*Y[:4], cell], batch_size=1)
    assert model.matrices() == before


def test_a_masked_cell_is_missing(backend):
    with pytest.raises(TypeError, match="row 4, column 1"):
        backend(2, [1]).predict(np.ma.masked_equal(X, 3))


@pytest.mark.parametrize(
    ("loss", "nout", "y"),
    [
        (nn.cross_entropy, 2, [0, 1, 1, 0, 2]),
        (nn.cross_entropy, 2, [0, 1, 1, 0, -1]),
        (nn.cross_entropy, 2, [0, 1, 1, 0, 0.5]),
        (nn.hinge, 1, [1, -1, 1, 1, 0]),
        (nn.bce_with_logits, 1, [0, 1, 1, 0, -1]),
    ],
)
def test_a_label_out_of_range_is_named_before_any_weight_changes(backend, loss, nout, y):
    model = backend(2, [nout])
    before = model.matrices()
    for attempt in (
        lambda: train(model, y=y, loss=loss, batch_size=1),
        lambda: loss([model(x) for x in X] if backend is MLP else model(X), y),
    ):
        with pytest.raises(ValueError, match="row 4"):
            attempt()
    assert model.matrices() == before


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"optimizer": SGD([Value(0)], 0.1)}, "none of this model's parameters"),
        ({"y": Y[:4]}, "5 rows, but y has 4"),
        ({"y": [[0, 1]] * 5}, "never broadcasts"),
        ({"X": [*X[:4], [1]]}, "row 4"),
        ({"batch_size": 0}, "batch_size"),
        ({"epochs": -1}, "epochs"),
        ({"loss": nn.cross_entropy}, "one output"),
    ],
)
def test_fit_refuses_what_cannot_work(backend, settings, words):
    with pytest.raises(ValueError, match=words):
        train(backend(2, [1]), **settings)


@pytest.mark.parametrize("last", ["sigmoid", "tanh", lambda z: z.sigmoid()])
def test_a_loss_on_logits_refuses_a_squashed_output(backend, last):
    for nout, loss in [(1, nn.bce_with_logits), (2, nn.cross_entropy)]:
        with pytest.raises(ValueError, match="already squashed"):
            train(backend(2, [nout], output_activation=last), loss=loss)


def test_a_batch_that_would_exhaust_memory_is_refused():
    with pytest.raises(ValueError, match="NumPy backend"):
        train(MLP(2, [100, 100, 1]), X * 2000, Y * 2000)
    with pytest.raises(ValueError, match="NumPy backend"):
        MLP(5000, [5000])


def test_divergence_names_the_epoch_and_the_remedy(backend):
    model = backend(2, [1], seed=0)
    with pytest.raises(OverflowError, match=r"epoch \d+.*lower lr"):
        train(model, optimizer=SGD(model.parameters(), 1e10), epochs=100)
    assert all(np.isfinite(p.data).all() for p in model.parameters())


def test_an_epoch_sees_each_row_once_in_a_new_order_and_weighs_them_equally(backend):
    seen, reported = [], []

    def spy(outputs, targets):
        seen.extend(targets)
        return mse(outputs, targets)

    model = backend.from_matrices([([[0]], [0])], "identity")
    losses = train(
        model, range(20), range(20), loss=spy, optimizer=SGD(model.parameters(), 0), epochs=2,
        batch_size=7, seed=0, on_epoch=lambda *report: reported.append(report),
    )  # fmt: skip
    assert sorted(seen[:20]) == sorted(seen[20:]) == list(range(20)) and seen[:20] != seen[20:]
    assert losses == approx([19 * 39 / 6] * 2) and reported == list(enumerate(losses))


@pytest.mark.parametrize("optimizer", [SGD, Adam])
def test_a_step_that_overflows_changes_nothing(node, optimizer):
    a, b = node(1), node(1)
    steps, fresh = optimizer([a, b], lr=1e10), node(1)
    (a + 1e300 * b).backward()
    with pytest.raises(OverflowError):
        steps.step()
    assert a.data == b.data == 1
    b.zero_grad()
    fresh.backward()
    steps.step()
    optimizer([fresh], lr=1e10).step()
    assert a.data == fresh.data


def test_large_tensors_are_updated_entry_by_entry_like_small_ones():
    numbers = np.arange(30_000.0).reshape(100, 300)
    big, small = Tensor(numbers.T), Tensor([1, 2])
    earlier = big.data
    ((big**2).sum() + small.sum()).backward()
    SGD([big, small, big], lr=0.25).step()
    assert np.array_equal(big.data, numbers.T / 2) and small.data.tolist() == [0.75, 1.75]
    assert np.array_equal(earlier, numbers.T)


@pytest.mark.parametrize(
    "build",
    [
        lambda: SGD([], 0.1),
        lambda: SGD([Value(1) * 2], 0.1),
        lambda: SGD([Value(1), Tensor(1)], 0.1),
        lambda: SGD(MLP(1, [1]), 0.1),
        lambda: SGD([Value(1)], -0.1),
        lambda: Adam([Value(1)], betas=(1, 0.9)),
    ],
)
def test_an_optimizer_refuses_bad_settings(build):
    with pytest.raises((TypeError, ValueError), match="must"):
        build()


@pytest.mark.parametrize("loss", [mse, nn.hinge, nn.bce, nn.bce_with_logits, nn.cross_entropy])
def test_an_empty_batch_is_refused(loss):
    for outputs in ([], Tensor([])):
        with pytest.raises(ValueError, match="empty"):
            loss(outputs, [])


def test_losses_take_plain_numbers_arrays_and_single_examples():
    for form in (list, np.array, Tensor):
        assert nn.cross_entropy(form([900, 0, -5]), 1) == 900
        assert nn.cross_entropy(form([[1e308, -1e308]]), [0]) == 0
        assert nn.bce(form([0, 1]), [0, 1]) == 0
        assert nn.bce(form([1e-20]), [0]) == 1e-20
        with pytest.raises(ValueError, match="bce_with_logits"):
            nn.bce(form([1.5]), [1])
    with pytest.raises(ValueError, match="ragged at row 1"):
        mse([[1, 2], [3]], [[1, 2], [3]])


def test_bce_finds_the_logit_behind_a_reshaped_sigmoid():
    model = TensorMLP.from_matrices([([[50]], [0])], "tanh", output_activation="sigmoid")
    assert nn.bce(model([[1]]), [0]) == 50


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("SGD", {"lr": 0.1, "momentum": 0.9, "weight_decay": 0.1}),
        ("Adam", {"lr": 0.1, "eps": 0.01, "weight_decay": 0.1}),
    ],
)
def test_gradients_and_steps_match_pytorch(name, settings):
    torch = pytest.importorskip("torch")
    model = TensorMLP(2, [3, 2], seed=0)
    A1, b1, A2, b2 = theirs = [torch.tensor(p.data, requires_grad=True) for p in model.parameters()]
    optimizers = (
        getattr(nn, name)(model.parameters(), **settings),
        getattr(torch.optim, name)(theirs, **settings),
    )
    for _ in range(5):
        logits = torch.tanh(torch.tensor(X).double() @ A1.T - b1) @ A2.T - b2
        losses = (
            nn.cross_entropy(model(X), Y),
            torch.nn.functional.cross_entropy(logits, torch.tensor(Y)),
        )
        for optimizer, loss in zip(optimizers, losses, strict=True):
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        for p, q in zip(model.parameters(), theirs, strict=True):
            assert p.grad == approx(q.grad.numpy(), abs=1e-12)
            assert p.data == approx(q.detach().numpy(), abs=1e-12)


def test_a_learning_rate_of_any_type_leaves_the_weights_float64():
    w = Value(1)
    optimizer = SGD([w], 1)
    optimizer.lr = np.float32(0.5)
    optimizer.step()
    assert type(w.data) is float


def test_a_layer_of_one_neuron_trains_like_that_neuron():
    assert train(nn.Layer(2, 1, seed=0)) == train(nn.Neuron(2, seed=0))


def test_a_gradient_that_the_loss_stores_itself_is_part_of_the_step(backend):
    """The error is 0, so only the extra term w² moves w: by lr · 2w."""
    model = backend.from_matrices([([[1]], [0])], "identity")
    w = model.parameters()[0]

    def with_a_penalty(outputs, targets):
        (w * w).backward()
        return mse(outputs, targets)

    train(model, [1], [1], loss=with_a_penalty, optimizer=SGD([w], 0.25), epochs=1)
    assert w.data == 0.5
