"""The one door from the scalar code to the NumPy backend. It opens when the first array arrives."""

from functools import cache
from types import ModuleType


def is_array(x: object) -> bool:
    """True for a NumPy array or a Tensor, without importing either."""
    return hasattr(x, "__array_function__")


@cache
def backend() -> ModuleType:
    """tensor/entrance.py, which lists everything that the scalar code asks of the backend."""
    from .tensor import entrance  # only now, so that scalars need no NumPy

    return entrance
