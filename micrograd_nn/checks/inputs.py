"""What may come in: finite real numbers, alone, in a list or in an array."""

import sys
from collections.abc import Mapping, Set
from decimal import Decimal
from math import isfinite
from numbers import Real
from typing import Any, TypeVar

T = TypeVar("T")

GRAPH_CUT = (
    "Turning a node into plain numbers would cut it from the graph and lose its gradient. Use "
    "micrograd_nn's functions (exp(x), x.sum()) in place of math's or NumPy's, or take x.data."
)


def is_node(x: Any) -> bool:
    return hasattr(x, "record") and callable(x.record)


def is_array(x: Any) -> bool:
    """True for a NumPy array or a Tensor, without importing either."""
    return hasattr(x, "shape") and (is_node(x) or hasattr(x, "__array_namespace__"))


def is_list(x: Any) -> bool:
    """True for anything that holds several things in order. Text counts as one thing."""
    if not hasattr(x, "__iter__") or isinstance(x, (str, bytes, Mapping, Set)):
        return False
    return getattr(x, "shape", None) != ()


def data_of(x: Any) -> Any:
    return x.data if is_node(x) else x


def is_finite(x: Any) -> bool:
    """For a number, or for all entries of an array."""
    if type(x) is float or not hasattr(x, "dtype"):
        return isinstance(x, (float, int)) and isfinite(x)
    np = sys.modules["numpy"]  # loaded already, since x is one of its arrays
    # A finite sum of squares is the quicker proof, though the squares alone may overflow.
    return isfinite(np.vdot(x, x)) or bool(np.isfinite(x).all())


def as_float(x: Any) -> float:
    """Any real number or boolean, as a finite float."""
    if type(x) is float and isfinite(x):
        return x
    if not isinstance(x, (int, float, Real, Decimal)):
        if is_node(x):
            raise TypeError(
                f"Expected a plain number, not a {type(x).__name__}. Take its .data. (A node "
                "cannot hold another node, and Value and Tensor do not mix.)"
            )
        if getattr(x, "shape", None) == () and getattr(x.dtype, "kind", "") in ("b", "i", "u", "f"):
            return as_float(x.tolist())  # np.True_, or an array without axes
        raise TypeError(f"Expected a real number, not the {type(x).__name__} {x!r:.40}.")
    if not isfinite(x):
        raise ValueError(f"Expected a finite number, not {x}.")
    return float(x)


def as_list(x: Any) -> list[Any]:
    """The entries of a list, tuple, array or pandas object. A lone number is a list of one."""
    if type(x) is list:
        return x
    if hasattr(x, "columns"):  # a DataFrame would otherwise yield its column names
        x = x.to_numpy(dtype=object)
    if not is_list(x):
        return [x]
    return list(x.tolist() if hasattr(x, "tolist") else x)


def as_array(np: Any, x: Any, copy: bool | None = True) -> Any:
    """An array of finite float64s, by the rules of `as_float`."""
    if type(x) is np.ndarray and x.dtype.char == "d" and is_finite(x):  # the usual case
        return x.copy() if copy else x
    try:
        # np.array would read past the mask of a masked array; tolist turns those cells to None.
        array = np.array(x.tolist() if hasattr(x, "recordmask") else x, copy=copy, order="C")
    except ValueError as error:
        raise ValueError("The rows of an array must all have the same length.") from error
    if array.dtype.kind in "biuf":
        array = array.astype(float, copy=False)
        if is_finite(array):
            return array
    cells = np.array(x, dtype=object) if array.dtype.kind in "US" else array  # 1 has become "1"
    return np.array([as_float(cell) for cell in cells.flat]).reshape(array.shape)


def comparable(node: Any, other: Any) -> Any:
    """The number in `other`, to compare with the one in `node`."""
    if is_node(other) and is_array(node) != is_array(other):
        raise TypeError("A Value and a Tensor cannot be compared. Compare their .data.")
    return data_of(other)


def not_parameter(node: T, sign: str) -> T:
    if getattr(node, "is_parameter", False):
        raise TypeError(
            f"`p {sign} ...` would make a new node and leave the model's parameter unchanged. "
            f"To update it, write `p.data {sign} ...`. To compute with it, `y = p {sign[:-1]} ...`."
        )
    return node
