"""What may come in as a number.

>>> convert(True), convert(Decimal("0.5"))
(1.0, 0.5)
"""

from decimal import Decimal
from math import inf, isfinite
from numbers import Real
from typing import Any

NOT_PLAIN = (
    " For its number alone, cut from the graph, take .data. To keep the graph, do not mix Values "
    "and Tensors: for Values, as inside `grad`, the model must be scalar, such as an MLP."
)


def convert(x: Any) -> float:
    """Any real number or boolean, as a finite float."""
    if type(x) is float and isfinite(x):
        return x
    if hasattr(type(x), "dtype"):  # NumPy counts a duration as a real number, and its True as none
        is_real = x.shape == () and getattr(x.dtype, "kind", "?") in "biuf"
    else:
        is_real = isinstance(x, (int, float, Real, Decimal))
    if not is_real:
        advice = NOT_PLAIN if hasattr(x, "backward") else ""
        raise TypeError(f"Expected a real number, not the {type(x).__name__} {x!r:.40}.{advice}")
    number = float(x.tolist() if hasattr(x, "mask") else x)  # a masked entry is None
    if not isfinite(number):
        advice = " For a mask, use -1e9." if number == -inf else ""
        raise ValueError(f"Expected a finite number, not {x}.{advice}")
    return number
