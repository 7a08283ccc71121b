"""Behavior that `Value` and `Tensor` share: comparisons, `+=`, formatting and copying."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Self
from weakref import WeakValueDictionary

from ..graph import clock, history
from . import errors
from .backend import is_array

Fields = dict[str, object]


class BaseNode:
    # The fields are explained in value.py.
    data: Any
    grad: Any
    y: Any
    op: Any
    inputs: tuple[Self, ...]
    operands: tuple[Any, ...]
    born: int
    label: str
    is_parameter = False  # True once a model holds this node as a weight
    has_gradient = False  # True for a leaf that a backward pass has reached

    # Each subclass defines these methods.
    gradients: Callable[..., dict[Any, Any]]
    zero_grad: Callable[..., None]
    detach: Callable[..., Any]
    item: Callable[..., float]
    if TYPE_CHECKING:

        def __add__(self, other: object) -> Self: ...

        __sub__ = __mul__ = __truediv__ = __pow__ = __add__

    def record(self, op: Any, given: Sequence[object]) -> Self:
        """Compute op(*given) and record it. This node is one of the given operands."""
        raise NotImplementedError

    # fmt: off
    # A comparison uses only the numbers, and is not recorded in the graph.
    def __eq__(self, other: object) -> Any: return self.data == self._unless_a_twin(other)
    def __ne__(self, other: object) -> Any: return self.data != self._unless_a_twin(other)
    def __lt__(self, other: object) -> Any: return self.data < self._number_in(other)
    def __le__(self, other: object) -> Any: return self.data <= self._number_in(other)
    def __gt__(self, other: object) -> Any: return self.data > self._number_in(other)
    def __ge__(self, other: object) -> Any: return self.data >= self._number_in(other)
    def __bool__(self) -> bool:             return bool(self.data)
    __hash__ = object.__hash__  # in a set or dict, nodes with equal numbers are still distinct

    # `total += x` means total = total + x: it creates a new node and assigns it to the variable.
    def __iadd__(self, other: object) -> Self:     return self._unless_an_update("+", other) + other
    def __isub__(self, other: object) -> Self:     return self._unless_an_update("-", other) - other
    def __imul__(self, other: object) -> Self:     return self._unless_an_update("*", other) * other
    def __itruediv__(self, other: object) -> Self: return self._unless_an_update("/", other) / other
    def __ipow__(self, other: object) -> Self:   return self._unless_an_update("**", other) ** other
    # fmt: on

    def _unless_an_update(self, sign: str, other: object) -> Self:
        """Raise an error for `w -= 0.1 * w.grad`, which would not change the weight's `.data`."""
        is_update = self.is_parameter or (self.has_gradient and not isinstance(other, BaseNode))
        if is_update and not self.inputs:
            raise errors.not_an_update(sign, self.is_parameter)
        return self

    def _unless_a_twin(self, other: object) -> object:
        """Raise an error for equal parameters, because `p in a_list` would confuse them."""
        number = self._number_in(other)
        if self.is_parameter and getattr(other, "is_parameter", False) and other is not self:
            is_same = self.data == number
            if getattr(is_same, "size", 1) == 1 and is_same:
                raise errors.twins()
        return number

    def _number_in(self, other: object) -> object:
        if not isinstance(other, BaseNode):
            return other
        if type(self) is not type(other) and is_array(self) != is_array(other):
            raise TypeError("A Value and a Tensor cannot be compared. Compare their .data.")
        return other.data

    def __format__(self, spec: str) -> str:
        return format(self.data, spec) if spec else repr(self)

    def __float__(self) -> NoReturn:
        """Raise an error, because math.exp(x) would return a float that is outside the graph."""
        raise TypeError(errors.GRAPH_CUT)

    __array_priority__ = 100  # makes NumPy call our methods for `array * node` and `array += node`

    def __getstate__(self) -> Fields | tuple[deque[Self], Fields]:
        """Return the state to copy or pickle: earlier nodes, oldest first, and then the fields.

        This way each node's inputs are copied before the node, which avoids deep recursion.
        """
        if not self.inputs or id(self) in _listed:
            return vars(self)
        earlier = deque(history(self, stop=lambda node: id(node) in _listed)[:-1])
        _listed.update({id(node): earlier for node in earlier if id(node) not in _listed})
        return earlier, vars(self)

    def __setstate__(self, state: Fields | tuple[object, Fields]) -> None:
        """Give a copied node a `born` later than that of its inputs. Leaves count as oldest."""
        for name, field in (state if isinstance(state, dict) else state[1]).items():
            setattr(self, name, field)
        self.born = next(clock) if self.inputs else -1

    if sys.platform == "emscripten":  # Python in a browser

        def __del__(self) -> None:
            """Free a long chain in a loop, because recursion would overflow a browser's stack."""
            _to_free.append(vars(self).pop("inputs", ()))
            if len(_to_free) == 1:  # no loop is running yet; the extra entry marks that one is
                _to_free.insert(0, ())
                while len(_to_free) > 1:
                    _to_free.pop()
                _to_free.clear()


_listed: WeakValueDictionary[int, object] = WeakValueDictionary()  # empties when a copy is finished
_to_free: list[object] = []
