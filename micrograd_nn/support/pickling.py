"""Pickling an operation by name, because its formulas are often lambdas, which pickle rejects."""

import sys
from pkgutil import resolve_name
from typing import Any


def by_name(op: Any) -> tuple[Any, tuple[object, ...]]:
    """For `__reduce__`: refer to op by its name in its module, or else by its three attributes."""
    formulas = [op.slopes, op.value]
    homes = [str(getattr(formula, "__module__", "")) for formula in formulas]
    has_lambda = any("<" in getattr(formula, "__qualname__", "") for formula in formulas)
    if has_lambda or op.is_built_in:
        for home in filter(sys.modules.__contains__, [*homes, "__main__"]):
            for name, x in vars(sys.modules[home]).items():
                if x is op and name.strip("_0123456789"):  # skip a notebook's results: _, _1, …
                    return resolve_name, (f"{home}:{name}",)
    return type(op), (op.name, op.value, op.slopes)
