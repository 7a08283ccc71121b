"""`lib(x)` finds the primitives: an array's own library, or this file for a single float.

The ones here have the names and habits of NumPy's. Where `math` would raise on overflow, they give
inf. A formula such as 1 / (1 + e⁻ˣ) then comes to its limit; an inf left in a result is reported.

>>> 1 / (1 + lib(1000.0).exp(1000.0))
0.0
"""

import math
import sys
from math import cos, log, log1p, sin, sqrt, tanh  # noqa: F401
from typing import Any

FOR_FLOATS = sys.modules[__name__]
LIBRARIES: dict[type, Any] = {int: FOR_FLOATS}


def lib(a: Any, b: Any = 0.0) -> Any:
    x = b if type(a) is float else a
    if type(x) is float:
        return FOR_FLOATS
    if type(x) not in LIBRARIES:  # asking an array is slow, so each type is asked once
        LIBRARIES[type(x)] = x.__array_namespace__()
    return LIBRARIES[type(x)]


def exp(x: float) -> float:
    return math.inf if x > 709.782712893384 else math.exp(x)  # ln of the largest float


def cosh(x: float) -> float:
    return math.cosh(x) if abs(x) <= 710 else math.inf


def power(a: float, b: float) -> float:
    return math.pow(a, b) if a < 0 else a**b  # ** would make (−4)^0.5 a complex number


def maximum(a: float, b: float) -> float:
    return b if b > a else a


def minimum(a: float, b: float) -> float:
    return b if b < a else a
