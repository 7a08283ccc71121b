"""Users' tables (lists, arrays, pandas objects) as rows of floats, or the cell that is at fault."""

from contextlib import suppress
from typing import Any

from .inputs import as_array, as_float, as_list, is_list, is_node


def read_rows(table: Any, name: str, width: int | None = None) -> list[Any]:
    """Rows of `width` floats. Without a width, as for targets, a single column comes back flat."""
    if is_node(table) or not is_list(table):
        raise TypeError(
            f"{name} must be a list, array or pandas object of plain numbers with one row per "
            f"example, not a {type(table).__name__}."
        )
    rows = [as_list(row) for row in as_list(table)]
    if not rows:
        raise ValueError(f"{name} is empty. It needs one row per example.")
    expected = len(rows[0]) if width is None else width
    for i, row in enumerate(rows):
        if len(row) != expected:
            raise ValueError(
                f"{name}, row {i}, has length {len(row)}, but {expected} is needed. Give one row "
                f"of {expected} numbers for each example; a single example x is passed as [x]."
            )
        rows[i] = _read_row(row, table, name, i)
    return [row[0] for row in rows] if width is None and expected == 1 else rows


def read_array(np: Any, table: Any, name: str, width: int | None = None) -> Any:
    """The same as an array. A clean table is taken whole; any other goes through `read_rows`."""
    with suppress(TypeError, ValueError, OverflowError):
        # NumPy would turn a DataFrame that mixes floats and booleans into Python objects.
        numeric = hasattr(table, "columns") and all(t.kind in "biuf" for t in table.dtypes)
        array = as_array(np, table.to_numpy(float) if numeric else table, copy=None)
        if array.ndim in (1, 2) and array.size:
            rows = array.reshape(len(array), -1)
            if width in (None, rows.shape[1]):
                return rows[:, 0] if width is None and rows.shape[1] == 1 else rows
    return np.array(read_rows(table, name, width))


def _read_row(row: list[Any], table: Any, name: str, i: int) -> list[float]:
    """Row i of `table` as floats."""
    numbers: list[float] = []
    try:
        for cell in row:
            numbers.append(as_float(cell))
    except (TypeError, ValueError, OverflowError) as error:
        j = len(numbers)
        index = f" (index {table.index[i]})" if hasattr(table, "iloc") else ""
        title = f" ({table.columns[j]!r})" if hasattr(table, "columns") else ""
        raise type(error)(
            f"{name}, row {i}{index}, column {j}{title}: {error} "
            "Fill or drop missing cells, and encode text as numbers."
        ) from None
    return numbers
