"""A solution to 05_xor_by_hand.py."""

from typing import Any


def phi() -> Any:
    return [([[1, -1], [-1, 1]], [0.5, 0.5]), ([[1, 1]], [0.5])]
