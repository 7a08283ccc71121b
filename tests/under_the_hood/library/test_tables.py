"""Lists, arrays and DataFrames give the same result, and an error names any invalid entry."""

import math
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from small_fit import X, Y, train

from micrograd_nn import MLP, Model
from micrograd_nn.tensor import Tensor, TensorMLP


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
    frame = pd.DataFrame(rows, columns=["a", "bp"], index=[9, 3, 7, 1, 5])
    for table, words in [(rows, "column 1"), (frame, r"index 5\), column 1 \('bp'")]:
        with pytest.raises((TypeError, ValueError), match=f"X, row 4.*{words}"):
            train(model, table, batch_size=1)
    with pytest.raises((TypeError, ValueError), match="y, row 4"):
        train(model, X, [*Y[:4], cell], batch_size=1)
    assert model.matrices() == before


def test_a_masked_cell_is_missing(backend):
    with pytest.raises(TypeError, match="row 4, column 1"):
        backend(2, [1]).predict(np.ma.masked_equal(X, 3))
    with pytest.raises(TypeError, match="column 1"):
        MLP(2, [1]).predict([[0, np.ma.masked]])


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_dates_and_durations_beside_numbers_are_rejected(library):
    days = np.array(["2020-01-01", "2020-01-03"], "datetime64[ns]")
    for column in (days, days - days[0], days.astype("datetime64[D]")):
        frame = import_module(library).DataFrame({"size": [0.5, 1.5], "when": column})
        for kind in (MLP, TensorMLP):
            for table in (frame, frame["when"], column, column[:, None]):
                with pytest.raises(TypeError, match="row 0"):
                    kind(np.ndim(column) + hasattr(table, "columns"), [1]).predict(table)


@pytest.mark.parametrize("table", [{1, 2}, {0: 1, 1: 2}, "12", b"12", 1.0, Tensor([1, 2])])
def test_something_that_is_not_an_ordered_list_of_plain_rows_is_rejected(backend, table):
    with pytest.raises(TypeError, match="X must be"):
        backend(1, [1]).predict(table)


def test_a_custom_model_receives_integers_and_a_lists_booleans_and_predicts_floats():
    seen = []
    model = type("Spy", (Model,), {"forward": lambda self, x: seen.extend(x) or {"y": x[0]}})()
    assert repr(model.predict([[1, True, 2.0]])) == "[{'y': 1.0}]"
    for table in (pd.DataFrame({"a": [1], "b": [2.0]}), np.array([[1]]), np.array([[True]])):
        model.predict(table)
    assert list(map(type, seen)) == [int, bool, float, int, float, int, float]
    with pytest.raises(ValueError, match=r"X, row 0, column 1, entry 2.*missing"):
        model.predict([[[0, 0, 0], [0, 0, math.nan]]])
