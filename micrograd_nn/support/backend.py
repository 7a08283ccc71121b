"""How the scalar code reaches the NumPy backend, which is imported when the first array arrives."""

from functools import cache
from types import ModuleType


def is_array(x: object) -> bool:
    """True for a NumPy array or a Tensor, without importing either."""
    return hasattr(x, "__array_function__")


@cache
def backend() -> ModuleType:
    from .. import tensor  # only now, so that scalars need no NumPy

    return tensor
