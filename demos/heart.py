"""Reads a file of the UCI heart disease dataset, such as processed.cleveland.data.

Janosi, Steinbrunn, Pfisterer and Detrano (1989), Heart Disease, doi:10.24432/C52P4X, CC BY 4.0.
"""

import csv
import math
from pathlib import Path
from typing import Any

import numpy as np

# The allowed values of each column, or None if the column is a measurement.
COLUMNS: dict[str, tuple[int, ...] | None] = {
    "age": None, "sex": (0, 1), "cp": (1, 2, 3, 4), "trestbps": None, "chol": None, "fbs": (0, 1),
    "restecg": (0, 1, 2), "thalach": None, "exang": (0, 1), "oldpeak": None, "slope": (1, 2, 3),
    "ca": (0, 1, 2, 3), "thal": (3, 6, 7), "num": (0, 1, 2, 3, 4),
}  # fmt: skip
CATEGORIES = ("cp", "restecg", "slope", "thal")
ADVICE = "Use an original processed.*.data file from UCI. Some copies use other codes and labels."


def open_heart(path: str | Path) -> tuple[Any, Any, list[int]]:
    """Return X, y and the column numbers of the categorical features.

    Prints a summary of the missing values. If the file cannot be read, exits with a message.
    """
    try:
        X, y = read_heart(Path(path))
    except (OSError, ValueError) as error:
        raise SystemExit(f"Cannot read {path}. {error}") from None
    missing = np.isnan(X).sum(axis=0)
    print(f"{len(y)} patients, {sum(y)} with heart disease; {missing.sum()} missing values.")
    for name, count in zip(COLUMNS, missing):
        if count == len(y):
            print(f"The column {name} has no values, so it is left out.")
        elif count > len(y) / 3:
            print(f"The column {name} has {count} missing values, which will be filled in.")
    kept = [name for name, count in zip(COLUMNS, missing) if count < len(y)]
    return X[:, missing < len(y)], y, [i for i, name in enumerate(kept) if name in CATEGORIES]


def read_heart(path: Path) -> tuple[Any, Any]:
    """Return X, with nan for missing values, and y, which is 1 if an artery is over 50% blocked."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        lines = list(csv.reader(text.replace(";", ",").replace("\t", ",").splitlines()))
    except (UnicodeError, csv.Error) as error:
        raise ValueError("It is not comma-separated UTF-8 text. Save it as 'CSV UTF-8'.") from error
    rows = []
    for number, line in enumerate(lines, start=1):
        cells = [cell.strip() for cell in line]
        if not any(cells[len(COLUMNS) :]):  # ignore empty columns added by a spreadsheet
            cells = cells[: len(COLUMNS)]
        if not any(cells) or [cell.lower() for cell in cells] == list(COLUMNS):
            continue  # a blank line, or a header with the column names
        if number == 1 and cells[0].lower().startswith("sep="):
            continue  # some spreadsheets name their separator on the first line
        if len(cells) != len(COLUMNS):
            raise ValueError(
                f"Line {number} has {len(cells)} cells, but the format has 14: "
                f"{', '.join(COLUMNS)}. {_remedy(text.splitlines()[number - 1], len(cells))}"
            )
        rows.append([_read_cell(*pair, number) for pair in zip(cells, COLUMNS, strict=True)])
    table = np.array(rows).reshape(-1, len(COLUMNS))
    X, y = table[:, :-1], (table[:, -1] > 0).astype(int)
    if min(sum(y), sum(1 - y)) < 5:
        raise ValueError(
            f"It has {sum(y)} patients with the disease and {sum(1 - y)} without, but "
            "cross-validation with five folds needs at least 5 of each."
        )
    return X, y


def _remedy(line: str, cells: int) -> str:
    if cells == 1:
        return "Separate the values with commas, and remove any title line."
    if cells < len(COLUMNS):
        return "Add the missing cells, and write ? for any unknown value."
    if "," in line and (";" in line or "\t" in line):
        return "Write decimals with a point, not a comma."
    return "Remove the extra columns, such as a column of row numbers."


def _read_cell(cell: str, column: str, line: int) -> float:
    where = f"Line {line}, column {column}, holds {cell!r}"
    try:
        number = math.nan if cell in ("?", "") else float(cell)
    except ValueError:
        header = " Remove any title, and use UCI's names in a header." if column == "age" else ""
        raise ValueError(f"{where}, which is not a number or '?'.{header} {ADVICE}") from None
    # For "not measured", some hospitals wrote -9, or 0 for blood pressure or cholesterol.
    if math.isnan(number) or number == -9 or (number == 0 and column in ("trestbps", "chol")):
        if column == "num":
            raise ValueError(f"{where}, but every patient needs a diagnosis. Remove the line.")
        return math.nan
    codes = COLUMNS[column]
    if codes and number not in codes:
        raise ValueError(f"{where}, but the allowed codes are {codes}. {ADVICE}")
    if abs(number) > 1000:
        raise ValueError(f"{where}, which is too large. Correct it, or write ? if it is unknown.")
    return number
