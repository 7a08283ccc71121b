"""Converting input to floats. Only finite real numbers are accepted.

>>> convert(True), convert(Decimal("0.5"))
(1.0, 0.5)
"""

from collections.abc import Iterator
from decimal import Decimal
from math import inf, isfinite
from numbers import Real
from typing import Any

from .base_node import BaseNode

NOT_PLAIN = (
    " If you only need its number, use .data. To keep the gradient, do not mix Values with "
    "Tensors. With Values, for example inside `grad`, the model must be scalar, such as an MLP."
)
NOT_OURS = (
    " It comes from another autograd engine. Use this library's own Value and functions, such as "
    'the activation "relu".'
)
NOT_ONE = (
    " A Value holds one number, and a scalar model takes one example per call. Apply a function to "
    "each entry on its own, as in [tanh(z) for z in zs] or [model(x) for x in X]."
)


def convert(x: Any) -> float:
    """Convert any real number or boolean to a finite float."""
    if type(x) is float and isfinite(x):
        return x
    if hasattr(type(x), "dtype"):  # NumPy's durations count as Real, and its booleans do not
        is_real = x.shape == () and getattr(x.dtype, "kind", "?") in "biuf"
    else:
        is_real = isinstance(x, (int, float, Real, Decimal))
    if not is_real:
        is_many = isinstance(x, (list, tuple, Iterator)) or getattr(x, "ndim", 0) > 0
        advice = NOT_ONE if is_many else ""
        if hasattr(x, "backward"):
            advice = NOT_PLAIN if isinstance(x, BaseNode) else NOT_OURS
        raise TypeError(f"Expected a real number, not the {type(x).__name__} {x!r:.64}.{advice}")
    number = float(x.tolist() if hasattr(x, "mask") else x)  # a masked entry is None
    if not isfinite(number):
        advice = " For a mask, use -1e9." if number == -inf else ""
        raise ValueError(f"Expected a finite number, not {x}.{advice}")
    return number
