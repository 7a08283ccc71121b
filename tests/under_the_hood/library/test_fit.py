"""`fit`, the losses and the optimizers, with unusual or invalid input."""

import random
import tracemalloc

import numpy as np
import pytest
from pytest import approx
from small_fit import X, Y, train

import micrograd_nn as nn
from micrograd_nn import MLP, SGD, Value, mse
from micrograd_nn.tensor import Tensor, TensorModel
from micrograd_nn.training import fit_checks


@pytest.mark.parametrize(
    ("loss", "nout", "y"),
    [
        (nn.cross_entropy, 2, [0, 1, 1, 0, 2]),
        (nn.cross_entropy, 2, [0, 1, 1, 0, -1]),
        (nn.cross_entropy, 2, [0, 1, 1, 0, 0.5]),
        (nn.hinge, 1, [1, -1, 1, 1, 0]),
        (nn.hinge, 1, [1, -1, 1, 1, 2]),
        (nn.bce_with_logits, 1, [0, 1, 1, 0, -1]),
        (nn.bce, 1, [0, 1, 1, 0, 1.5]),
    ],
)
def test_a_label_out_of_range_is_named_before_any_weight_changes(backend, loss, nout, y):
    model = backend(2, [nout], output_activation="sigmoid" if loss is nn.bce else "identity")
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
        ({"optimizer": SGD([Value(0)], 0.1)}, "optimizer"),
        ({"optimizer": SGD}, "optimizer"),
        ({"loss": "mse"}, "'mse'"),
        ({"loss": lambda outputs, y: 1.0}, "parameters"),
        ({"y": Y[:4]}, "5 rows.* 4"),
        ({"y": Y * 2, "batch_size": 2}, "5 rows.* 10"),
        ({"y": [[0, 1]] * 5}, r"\(5,\).*\(5, 2\)"),
        ({"X": [*X[:4], [1]]}, "row 4"),
        ({"batch_size": 0}, "batch_size"),
        ({"epochs": -1}, "epochs"),
        ({"loss": nn.cross_entropy}, "one output"),
    ],
)
def test_fit_raises_an_error_for_invalid_arguments(backend, settings, words):
    with pytest.raises((TypeError, ValueError), match=words):
        train(backend(2, [1]), **settings)


@pytest.mark.parametrize("last", ["sigmoid", "tanh", lambda z: z.sigmoid()])
def test_a_loss_on_logits_rejects_a_bounded_output_activation(backend, last):
    for nout, loss in [(1, nn.bce_with_logits), (2, nn.cross_entropy)]:
        with pytest.raises(ValueError, match="raw logits"):
            train(backend(2, [nout], output_activation=last), loss=loss)


def test_only_a_batch_that_would_exhaust_memory_is_rejected(monkeypatch):
    """By the manual, a row needs 32 · 10,501 + 1,100 · 201 + 4,500 bytes, or about 0.56 MB."""
    model = MLP(2, [100, 100, 1], seed=0)
    rows = [[0, 0]] + [[1e308, 1e308]] * 3999  # without the check, row 1 would overflow at once
    with pytest.raises(ValueError, match=r"4,000 rows.* 2\.\d GB.* 2 GB.*TensorMLP"):
        train(model, rows, [0] * 4000)
    monkeypatch.setattr(fit_checks, "MAX_GRAPH_BYTES", 1_500_000)
    assert len(train(model, X[:3], Y[:3], batch_size=2, epochs=1)) == 1


def test_divergence_names_the_epoch_and_the_remedy(backend):
    model, finished = backend(2, [1], seed=0), []
    settings = {"epochs": 100, "on_epoch": lambda epoch, loss: finished.append(epoch)}
    with pytest.raises(OverflowError, match="learning rate") as caught:
        train(model, optimizer=SGD(model.parameters(), 1e10), **settings)
    assert f"epoch {len(finished)}." in str(caught.value)
    assert all(np.isfinite(p.data).all() for p in model.parameters())


def batches_seen(backend, **settings):
    """Fit the model x ↦ x to the targets 2x, without learning. Return the batches and losses."""
    model, seen = backend.from_matrices([([[1]], [0])], "identity"), []

    def spy(outputs, targets):
        seen.append(list(targets))
        return mse(outputs, targets)

    settings = {"loss": spy, "optimizer": SGD(model.parameters(), 0), "epochs": 2} | settings
    return seen, train(model, range(20), range(0, 40, 2), **settings)


@pytest.mark.parametrize(("size", "sizes"), [(7, [7, 7, 6]), (19, [19, 1]), (50, [20])])
def test_an_epoch_sees_each_row_once_in_a_new_order_and_weighs_them_equally(backend, size, sizes):
    reported = []
    seen, losses = batches_seen(backend, batch_size=size, on_epoch=lambda *r: reported.append(r))
    first, second = np.concatenate(seen).reshape(2, 20).tolist()
    assert list(map(len, seen)) == sizes * 2
    assert sorted(first) == sorted(second) == list(range(0, 40, 2)) and first != second
    assert losses == approx([19 * 39 / 6] * 2) and reported == list(enumerate(losses))
    assert batches_seen(backend, epochs=0) == ([], [])


def test_an_integer_seed_restarts_the_shuffling_and_a_generator_continues_it(backend):
    def shuffled(seed, epochs=1):
        return batches_seen(backend, batch_size=7, seed=seed, epochs=epochs)[0]

    rng = random.Random(0)
    assert shuffled(rng) + shuffled(rng) == shuffled(0, epochs=2)
    random.seed(1)
    assert shuffled(None) == shuffled(1) != shuffled(0)


def test_only_stop_iteration_in_on_epoch_ends_training_quietly():
    with pytest.raises(ZeroDivisionError):
        train(MLP(2, [1]), on_epoch=lambda epoch, loss: loss / epoch)


def test_a_layer_of_one_neuron_trains_like_that_neuron():
    assert train(nn.Layer(2, 1, seed=0)) == train(nn.Neuron(2, seed=0))
    with pytest.raises(ValueError, match="bce_with_logits"):
        train(nn.Layer(2, 1, "identity"), y=[0] * 5, loss=nn.cross_entropy)


def test_fit_counts_the_classes_of_a_sequence_along_the_last_axis():
    model = type("Mine", (TensorModel,), {"forward": lambda self, x: x * self.w})()
    model.w = Tensor([0, 0, 0])
    losses = train(model, np.ones((1, 2, 1)), [[0, 2]], loss=nn.cross_entropy, epochs=1)
    assert losses == approx([np.log(3)])


def test_a_gradient_that_the_loss_stores_itself_is_part_of_the_step(backend):
    """The error is 0, so only the extra term w² moves w: by lr · 2w."""
    model = backend.from_matrices([([[1]], [0])], "identity")
    w = model.parameters()[0]
    (w * 100).backward()  # `fit` discards an older gradient

    def with_a_penalty(outputs, targets):
        (w * w).backward()
        return mse(outputs, targets)

    train(model, [1], [1], loss=with_a_penalty, optimizer=SGD([w], 0.25), epochs=1)
    assert w.data == 0.5


@pytest.mark.parametrize(
    ("sizes", "loss"),
    [
        ([2, 40], nn.mse),
        ([2, 40], nn.bce_with_logits),
        ([2, 40], nn.cross_entropy),
        ([1, 50, 1], nn.mse),
        ([300, 1], nn.mse),
        ([2, 40, 40, 1], nn.mse),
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
