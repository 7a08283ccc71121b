"""How a model meets a whole table, in `predict` and `fit`. `TensorModel` has its own versions."""

from copy import deepcopy
from typing import Any

from .backend import is_array
from .base_node import BaseNode
from .column_names import check_columns, column_names, rereadable
from .floats import convert
from .own_code import is_built_in
from .tables import as_list, is_list, read_table


class BaseModel:
    fitted_columns: list[str] | None = None  # their names, if `fit` was given a table with names
    _holds_tensors = False

    def parameters(self) -> list[Any]:
        raise NotImplementedError

    def predict(self, X: object) -> Any:
        """The outputs for each row of X, as plain floats."""
        return [_numbers(y) for y in self._outputs(self._read_examples(X))]  # one graph at a time

    def _by_position(self, x: object) -> object:
        """One example. A row of a pandas table is checked by name, and then goes by position."""
        if isinstance(x, list):
            return x
        self._check_columns(column_names(x, is_table=False))
        return as_list(x) if hasattr(type(x), "iloc") else x

    def _check_columns(self, names: list[str] | None) -> None:
        check_columns(names, self.fitted_columns)

    def _read_examples(self, X: object) -> Any:
        X = rereadable(X)
        self._check_columns(column_names(X))
        if is_built_in(self):
            return self._read(X, "X", getattr(self, "nin", None))
        if {is_array(p) for p in self.parameters()} - {self._holds_tensors}:
            raise TypeError(
                f"{type(self).__name__} holds nodes of the other backend. For Values, one example "
                "at a time, subclass Model. For Tensors, a whole batch at a time, subclass "
                "TensorModel from micrograd_nn.tensor."
            )
        return self._read(X, "X")

    def _read(self, table: object, name: str, width: int | None = None) -> Any:
        return read_table(table, name, width)

    def _outputs(self: Any, rows: Any) -> Any:
        """Each row is copied, in case `forward` edits its x."""
        return (self(deepcopy(x) if isinstance(x[0], list) else x.copy()) for x in rows)


def _numbers(y: Any) -> object:
    if isinstance(y, BaseNode):
        return y.data
    if isinstance(y, dict):
        return {name: _numbers(head) for name, head in y.items()}
    return [_numbers(entry) for entry in as_list(y)] if is_list(y) else convert(y)
