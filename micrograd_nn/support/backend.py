"""Access to the NumPy backend, which is imported only when the first array is used."""

from typing import TYPE_CHECKING, TypeGuard

__all__ = ["backend", "is_array", "is_tensor"]


def is_array(x: object) -> bool:
    """True for a NumPy array or a Tensor, without importing either."""
    return hasattr(x, "__array_function__")


def is_tensor(x: object) -> TypeGuard["backend.Tensor"]:
    return is_array(x) and hasattr(x, "backward")


class LateImport:
    """Acts as the package `tensor`, and imports it when one of its names is first needed."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):  # tools such as help() ask every object for special names
            raise AttributeError(name)
        from .. import tensor  # imported here, so that the scalar engine works without NumPy

        vars(self).update(vars(tensor))  # Python now finds the names without calling this method
        return getattr(tensor, name)


if TYPE_CHECKING:
    from .. import tensor as backend
else:
    backend = LateImport()
