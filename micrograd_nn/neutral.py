"""A 0 and a 1 that do no work: 0.0 + g would copy an array, and 1.0 * g would record a node.

>>> g = [1, 2, 3]
>>> ZERO + g is g and ONE * g is g
True
"""

from typing import Any


class Zero:
    def __add__(self, other: Any) -> Any:
        return other


class One:
    def __mul__(self, other: Any) -> Any:
        return other


ZERO, ONE = Zero(), One()
