"""Access to the NumPy backend, which is imported only when the first array is used."""

from functools import cache
from types import ModuleType


def is_array(x: object) -> bool:
    """True for a NumPy array or a Tensor, without importing either."""
    return hasattr(x, "__array_function__")


@cache
def backend() -> ModuleType:
    from .. import tensor  # imported here, so that the scalar engine works without NumPy

    return tensor
