"""How `predict` and `fit` pass a dataset to a model. `TensorModel` overrides parts of this."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any

from . import errors, lost_leaves, tables
from .backend import is_array
from .base_node import BaseNode
from .column_names import check_columns, column_names, rereadable
from .floats import convert
from .own_code import is_built_in, is_ours
from .tables import map_entries


class BaseModel:
    parameters: Callable[..., list[Any]]
    fitted_columns: list[str] | None = None  # the column names of the X given to `fit`, if any
    _example_shape: tuple[int, ...] | None = None  # the shape of one example given to `fit`
    _holds_tensors = False
    _read: Any = staticmethod(tables.read_table)

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if not is_ours(cls):
            lost_leaves.check_class(cls)

    def predict(self, X: object) -> Any:
        """Return the outputs for each row of X as floats, in a list or an array to match X."""
        rows = self._to_predict(X)
        with errors.advising(errors.FLAT_X, len(tables.shape_of(rows)) == 1):
            outputs = [map_entries(_number, self._output(x), keep_arrays=False) for x in rows]
        with suppress(ValueError):  # outputs of different sizes cannot form an array
            return tables.like(X, outputs)
        return outputs

    def _by_position(self, x: object) -> object:
        """Read one example. Check a pandas row's names. A custom model gets the row as a list."""
        if isinstance(x, list):
            return x
        self._check_columns(column_names(x, is_table=False))
        return tables.as_list(x) if hasattr(type(x), "iloc") and not is_built_in(self) else x

    def _check_columns(self, names: list[str] | None) -> None:
        check_columns(names, self.fitted_columns)

    def _to_predict(self, X: object) -> Any:
        """Read X for `predict`. A one-dimensional X stays so, unless `fit` was given rows."""
        rows, fitted = self._read_examples(X), self._example_shape
        if len(tables.shape_of(rows)) > 1 or not fitted:
            return rows
        if fitted != (1,):
            raise tables.wrong_shape("X", tables.shape_of(rows), fitted)
        return tables.as_column(rows)

    def _read_examples(self: Any, X: object) -> Any:
        X = rereadable(X)
        self._check_columns(column_names(X))
        if is_built_in(self):
            return self._read(X, "X", self.nin)
        if {is_array(p) for p in self.parameters()} - {self._holds_tensors}:
            raise TypeError(
                f"The parameters of {type(self).__name__} do not match its base class. If they are "
                "Values, subclass Model, which takes one example at a time. If they are Tensors, "
                "subclass TensorModel from micrograd_nn.tensor, which takes a whole batch."
            )
        return self._read(X, "X")

    def _outputs(self, rows: Any) -> Any:
        """Return the outputs for a batch as nodes, with their computational graph."""
        return [self._output(x) for x in rows]

    def _output(self: Any, x: Any) -> Any:
        """Call the model on a copy of one row, so that `forward` may modify it."""
        if not isinstance(x, list):
            return self(x)
        return self(deepcopy(x) if isinstance(x[0], list) else x.copy())


def _number(y: object) -> object:
    return y.data if isinstance(y, BaseNode) else convert(y)
