"""If the row or column names of a DataFrame disagree with their positions, an error is raised."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from micrograd_nn import SGD, Model, Network, Neuron, Value, cross_entropy, fit, load, mse, save
from micrograd_nn.tensor import TensorMLP, verify

X = pd.DataFrame({"age": [1.0, 2, 3, 4], "bmi": [0.0, 1, 0, 2]})
Y = pd.Series([0, 1, 1, 0])
SWAPPED = X[["bmi", "age"]]


def train(model, X=X, y=Y):
    fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), 0.01), epochs=1)
    return model


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (SWAPPED, r"another order.*X\[\['age', 'bmi'\]\]"),
        (X.rename(columns={"bmi": "bp"}), r"lack \['bmi'\] and also include \['bp'\].*reindex"),
        (X.assign(extra=1), r"also include \['extra'\]"),
        (X.set_axis(["age", 1], axis=1), r"also include \['1'\]"),
        ([row for _, row in SWAPPED.iterrows()], "another order"),
        (tuple(SWAPPED.itertuples(index=False)), "another order"),
    ],
)
def test_other_columns_than_those_fitted_are_rejected(backend, table, words):
    model = train(backend(2, [1]))
    before = model.matrices()
    for attempt in (model.predict, lambda X: train(model, X), lambda X: verify(model, X, Y, mse)):
        with pytest.raises(ValueError, match=words):
            attempt(table)
    assert model.matrices() == before


def test_a_direct_call_is_checked_too(backend):
    model = train(backend(2, [1]))
    assert model(X.iloc[1]).item() == model([2, 1]).item()
    for x in [SWAPPED.iloc[1]] + [SWAPPED] * (backend is TensorMLP):
        with pytest.raises(ValueError, match="another order"):
            model(x)


def test_the_same_columns_and_data_without_names_are_accepted(backend):
    model = train(backend(2, [1]))
    for table in (X, X.to_numpy(), pd.DataFrame(X.to_numpy())):
        assert list(model.predict(table)) == list(model.predict(X.to_numpy().tolist()))
    assert len(train(backend(2, [1]), X.to_numpy()).predict(SWAPPED)) == 4
    assert train(model, X.to_numpy()).fitted_columns == ["age", "bmi"]


def test_a_single_column_has_a_name_as_well(backend):
    with pytest.raises(ValueError, match="lack"):
        train(backend(1, [1]), X.age).predict(X.bmi)
    assert train(backend(1, [1]), X.age.rename(None)).fitted_columns is None


def test_a_failed_fit_stores_no_column_names(backend):
    model = backend(2, [2])
    with pytest.raises(ValueError, match="shape"):
        train(model, SWAPPED)
    assert model.fitted_columns is None


def test_the_names_survive_copies_conversions_and_files(backend, tmp_path):
    model, path = train(backend(2, [1])), tmp_path / "model.json"
    scalar = TensorMLP.from_mlp(model).to_mlp()
    twins = [copy.deepcopy(model), pickle.loads(pickle.dumps(model)), scalar]
    for original in (model, Network.from_mlp(scalar)):
        save(original, path)
        twins.append(load(path))
        assert json.loads(path.read_text())["columns"] == ["age", "bmi"]
    for twin in twins:
        assert list(twin.predict(X)) == pytest.approx(list(model.predict(X)))
        with pytest.raises(ValueError, match="another order"):
            twin.predict(SWAPPED)


def test_a_custom_model_stores_column_names_and_reads_a_row_by_position():
    model = type("Mine", (Model,), {"forward": lambda self, x: self.w * x[1]})()
    model.w = Value(1)
    assert model(X.iloc[3]) == 2
    with pytest.raises(ValueError, match="another order"):
        train(model).predict(SWAPPED)
    with pytest.raises(ValueError, match="another order"):
        model(next(SWAPPED.itertuples(index=False)))
    model.forward = type
    assert [model(x) for x in (X.iloc[0], np.ones(2))] == [list, np.ndarray]


def test_a_networks_input_names_must_come_in_their_order():
    neuron = Neuron.from_weights([1, 0], 0, "identity")
    net = Network(["bmi", "age"], {"h": (neuron, ["age", "bmi"])}, ["h"])
    for outputs in (net.predict(SWAPPED), net.run(SWAPPED), net.predict(SWAPPED.add_prefix("my "))):
        assert list(outputs) == [1, 2, 3, 4]
    for attempt in (net.predict, net.run, lambda X: net(X.iloc[0]), lambda X: train(net, X)):
        with pytest.raises(ValueError, match="another order"):
            attempt(X)
    with pytest.raises(ValueError, match="another order"):
        net.run(X.itertuples(index=False))
    renamed = X.add_prefix("my ")  # after `fit`, the fitted names count instead
    with pytest.raises(ValueError, match="lack"):
        train(net, renamed).predict(SWAPPED)


def test_x_and_y_in_different_orders_raise_an_error_with_both_fixes(backend):
    shuffled = X.iloc[[2, 0, 3, 1]]
    for attempt in (
        lambda: train(backend(2, [1]), shuffled),
        lambda: train(backend(2, [1]), X, Y[::-1].to_frame()),
        lambda: verify(backend(2, [1]), shuffled, Y, mse),
        lambda: mse(shuffled.age, Y),
        lambda: cross_entropy(shuffled, Y),
    ):
        with pytest.raises(ValueError, match=r"y\.to_numpy\(\).*y\.loc\["):
            attempt()
    by_label = train(backend(2, [1], seed=0), shuffled, Y.loc[shuffled.index])
    unrelated = train(backend(2, [1], seed=0), X.set_axis([7, 8, 9, 0]), Y)
    assert by_label.predict(X) == pytest.approx(unrelated.predict(X))


def test_a_polars_frame_works_and_has_names(backend):
    import polars as pl

    frame = pl.DataFrame({"age": [1, 2, 3, 4], "bmi": [0.0, 1.0, 0.0, 2.0]})
    model = train(backend(2, [1], seed=0), frame, pl.Series([False, True, True, False]))
    assert model.matrices() == train(backend(2, [1], seed=0)).matrices()
    with pytest.raises(ValueError, match="another order"):
        model.predict(frame.select("bmi", "age"))
    with pytest.raises((TypeError, ValueError), match="row 1, column 0"):
        model.predict(pl.DataFrame({"age": [1, None], "bmi": [0.0, 1.0]}))


def test_the_error_for_a_sparse_matrix_suggests_toarray(backend):
    from scipy import sparse

    for kind in (sparse.csr_matrix, sparse.coo_array, sparse.dok_matrix):
        with pytest.raises(TypeError, match=r"\.toarray\(\)"):
            backend(2, [1]).predict(kind(np.eye(2)))


def test_names_are_seen_in_records_and_in_rows_that_come_one_at_a_time(backend):
    model = train(backend(2, [1]), X.itertuples(index=False))
    for table in (SWAPPED.itertuples(index=False), SWAPPED.to_records(index=False)):
        with pytest.raises(ValueError, match="another order"):
            model.predict(table)


def test_predict_checks_the_names_for_a_subclass_that_writes_call():
    model = type("Mine", (TensorMLP,), {"__call__": lambda m, x: m.layers[0](x)})(2, [1])
    with pytest.raises(ValueError, match="another order"):
        train(model).predict(SWAPPED)
