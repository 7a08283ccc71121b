"""How a model meets a whole table, in `predict` and `fit`. `TensorModel` has its own versions."""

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


class BaseModel:
    parameters: Callable[..., list[Any]]
    fitted_columns: list[str] | None = None  # their names, if `fit` was given a table with names
    _example_shape: tuple[int, ...] | None = None  # of the examples that `fit` was given
    _holds_tensors = False
    _read: Any = staticmethod(tables.read_table)

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if not is_ours(cls):
            lost_leaves.check_class(cls)

    def predict(self, X: object) -> Any:
        """The outputs for each row of X, as floats: in a list for a list, and else in an array."""
        rows = self._to_predict(X)
        with errors.advising(errors.FLAT_X, len(tables.shape_of(rows)) == 1):
            outputs = [tables.each_entry(_number, self._output(x)) for x in rows]
        with suppress(ValueError):  # several heads of different sizes do not form an array
            return tables.like(X, outputs)
        return outputs

    def _by_position(self, x: object) -> object:
        """One example. A row of a pandas table is checked by name, and then goes by position."""
        if isinstance(x, list):
            return x
        self._check_columns(column_names(x, is_table=False))
        return tables.as_list(x) if hasattr(type(x), "iloc") else x

    def _check_columns(self, names: list[str] | None) -> None:
        check_columns(names, self.fitted_columns)

    def _to_predict(self, X: object) -> Any:
        """A flat X goes on as it is, unless `fit` has seen that an example is a row."""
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
                f"{type(self).__name__} holds nodes of the other backend. For Values, one example "
                "at a time, subclass Model. For Tensors, a whole batch at a time, subclass "
                "TensorModel from micrograd_nn.tensor."
            )
        return self._read(X, "X")

    def _outputs(self, rows: Any) -> Any:
        """The outputs for a batch, with their graph."""
        return [self._output(x) for x in rows]

    def _output(self: Any, x: Any) -> Any:
        """`forward` gets a copy of a row, which it is free to edit."""
        if not isinstance(x, list):
            return self(x)
        return self(deepcopy(x) if isinstance(x[0], list) else x.copy())


def _number(y: object) -> object:
    return y.data if isinstance(y, BaseNode) else convert(y)
