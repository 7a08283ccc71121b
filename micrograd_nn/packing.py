"""Regroup arrays into equal pieces for an optimizer. Floats pass through as they are.

An update treats each entry alone, so any grouping gives the same result. Many small arrays are
slow because each NumPy call has a fixed cost; one huge array, because it overflows the cache.
"""

import sys
from contextlib import nullcontext
from typing import Any

PIECE = 8192  # entries


class Unpacked:
    """For Values: each parameter is a piece."""

    def pack(self, numbers: list[Any]) -> list[Any]:
        return numbers

    def unpack(self, pieces: list[Any]) -> list[Any]:
        return pieces

    def quiet(self) -> Any:
        return nullcontext()


class Packed(Unpacked):
    """For Tensors: all entries end to end, cut into pieces."""

    def __init__(self, arrays: list[Any]) -> None:
        self.places, size = [], 0
        for array in arrays:
            self.places.append((slice(size, size + array.size), array.shape))
            size += array.size
        self.size = size
        self.cuts = [slice(start, start + PIECE) for start in range(0, size, PIECE)]

    def pack(self, numbers: list[Any]) -> list[Any]:
        flat = sys.modules["numpy"].concatenate(numbers, axis=None)
        if flat.size != self.size:
            raise ValueError("A .data or .grad has changed shape. To clear one, use zero_grad().")
        return [flat[cut] for cut in self.cuts]

    def unpack(self, pieces: list[Any]) -> list[Any]:
        flat = pieces[0] if len(pieces) == 1 else sys.modules["numpy"].concatenate(pieces)
        return [flat[place].reshape(shape) for place, shape in self.places]

    def quiet(self) -> Any:
        """A context without NumPy's warnings, for a caller that checks the results itself."""
        return sys.modules["numpy"].errstate(all="ignore")
