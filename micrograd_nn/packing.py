"""Regroup arrays into equal pieces for an optimizer. Floats pass through as they are.

An update treats each entry alone, so any grouping gives the same result. Many small arrays are
slow because each NumPy call has a fixed cost; one huge array, because it overflows the cache.
"""

from contextlib import nullcontext
from typing import Any

from .checks.inputs import is_array

PIECE = 8192  # entries


def pack(numbers: list[Any]) -> list[Any]:
    if not is_array(numbers[0]):
        return numbers
    flat = numbers[0].__array_namespace__().concatenate(numbers, axis=None, dtype=float)
    return [flat[start : start + PIECE] for start in range(0, len(flat), PIECE)]


def unpack(pieces: list[Any], like: list[Any]) -> list[Any]:
    """Undo `pack(like)`."""
    if not is_array(like[0]):
        return pieces
    flat, arrays = like[0].__array_namespace__().concatenate(pieces), []
    for old in like:
        arrays.append(flat[: old.size].reshape(old.shape))
        flat = flat[old.size :]
    return arrays


def quiet(piece: Any) -> Any:
    """A context without NumPy's warnings, for a caller that checks the results itself."""
    return piece.__array_namespace__().errstate(all="ignore") if is_array(piece) else nullcontext()
