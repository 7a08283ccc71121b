"""Checks that the row and column names in pandas agree with the positions that we use."""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any


def rereadable(table: object) -> object:
    """Convert an iterator of rows, such as itertuples(), to a list that can be read twice."""
    return list(table) if isinstance(table, Iterator) else table


def column_names(data: Any, is_table: bool = True) -> list[str] | None:
    """Return the column names of a dataset or of one example. Integer labels are not names."""
    kind = type(data)
    if hasattr(kind, "columns"):  # a DataFrame
        names = list(data.columns)
    elif hasattr(kind, "iloc"):  # a Series: one column or one row of a DataFrame
        names = [data.name] if is_table else list(data.index)
    elif is_table and isinstance(data, (list, tuple)) and data:  # a list of rows
        return column_names(data[0], is_table=False)
    else:  # a row from itertuples, or an array from to_records
        names = [*getattr(data, "_fields", getattr(getattr(data, "dtype", ()), "names", ()) or ())]
    if all(name is None or isinstance(name, Integral) for name in names):
        return None
    return [str(name) for name in names]


def check_columns(given: list[str] | None, expected: Sequence[str] | None) -> None:
    if given is None or expected is None or given == list(expected):
        return
    missing, new = sorted({*expected} - {*given}), sorted({*given} - {*expected})
    fault = f"lack {missing}" * bool(missing), f"also include {new}" * bool(new)
    raise ValueError(
        f"The columns {given} {' and '.join(filter(None, fault)) or 'are in another order'}. "
        f"This model expects {list(expected)}. Select those columns with X[{list(expected)}], or "
        "after get_dummies with X.reindex(columns=..., fill_value=0). To ignore the names, pass "
        "X.to_numpy()."
    )


def check_rows_match(X: Any, y: Any) -> None:
    """Raise an error if only one of two pandas objects has been shuffled or sorted."""
    if not (hasattr(type(X), "iloc") and hasattr(type(y), "iloc")) or X.index.equals(y.index):
        return
    if len(X) == len(y) and set(X.index) == set(y.index):
        raise ValueError(
            "X and y have the same index labels in different orders, so it is unclear which target "
            "belongs to which row. If they are already in the same order, and one of them only got "
            "a new index (as pd.DataFrame(array) gives it), pass y.to_numpy(). If you shuffled or "
            "sorted just one of them, and both kept their index labels, pass y.loc[X.index]."
        )
