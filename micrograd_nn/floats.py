"""The primitives for single floats, with the names and habits of NumPy's for arrays.

Where `math` would raise on overflow, these give inf. A formula such as 1 / (1 + e⁻ˣ) then comes
to its limit, and an inf that is left in a result is reported by whoever asked for it.

>>> 1 / (1 + exp(1000.0))
0.0
"""

import math
from math import cos, log, log1p, sin, sqrt, tanh  # noqa: F401


def exp(x: float) -> float:
    return math.exp(x) if x <= 709.782712893384 else math.inf  # ln of the largest float


def cosh(x: float) -> float:
    return math.cosh(x) if abs(x) <= 710 else math.inf


def power(a: float, b: float) -> float:
    return math.pow(a, b) if a < 0 else a**b  # ** would make (−4)^0.5 a complex number


def maximum(a: float, b: float) -> float:
    return a if a > b else b


def minimum(a: float, b: float) -> float:
    return a if a < b else b
