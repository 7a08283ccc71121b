"""`fit`, the losses and the optimizers, with unusual or invalid input."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from small_fit import X, Y, train

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Value, mse
from micrograd_nn.training import fit_checks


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
def test_fit_raises_an_error_for_invalid_arguments(backend, settings, words):
    with pytest.raises(ValueError, match=words):
        train(backend(2, [1]), **settings)


@pytest.mark.parametrize("last", ["sigmoid", "tanh", lambda z: z.sigmoid()])
def test_a_loss_on_logits_rejects_a_bounded_output_activation(backend, last):
    for nout, loss in [(1, nn.bce_with_logits), (2, nn.cross_entropy)]:
        with pytest.raises(ValueError, match="already been through sigmoid"):
            train(backend(2, [nout], output_activation=last), loss=loss)


def test_a_batch_that_would_exhaust_memory_is_rejected():
    with pytest.raises(ValueError, match="NumPy backend"):
        train(MLP(2, [100, 100, 1]), X * 2000, Y * 2000)
    with pytest.raises(ValueError, match="NumPy backend"):
        MLP(5000, [5000])


def test_divergence_names_the_epoch_and_the_remedy(backend):
    model = backend(2, [1], seed=0)
    with pytest.raises(OverflowError, match=r"epoch \d+.*lower the learning rate lr"):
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


@pytest.mark.parametrize(
    ("sizes", "loss"),
    [
        ([2, 100], nn.mse),
        ([2, 100], nn.bce_with_logits),
        ([2, 100], nn.cross_entropy),
        ([1, 50, 1], nn.mse),
        ([300, 1], nn.mse),
        ([2, 60, 60, 1], nn.mse),
    ],
)
def test_the_memory_estimate_is_not_below_the_measured_use(sizes, loss, monkeypatch):
    model, X = MLP(sizes[0], sizes[1:], seed=0), np.ones((30, sizes[0]))
    y = np.zeros(30 if loss is nn.cross_entropy else (30, sizes[-1]))
    settings = {"loss": loss, "optimizer": SGD(model.parameters()[:1], 0), "epochs": 1}
    tracemalloc.start()
    nn.fit(model, X, y, **settings)
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    monkeypatch.setattr(fit_checks, "MAX_GRAPH_BYTES", used)
    with pytest.raises(ValueError, match="GB of memory"):
        nn.fit(model, X, y, **settings)
