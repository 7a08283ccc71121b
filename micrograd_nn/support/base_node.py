"""The manners that a `Value` and a `Tensor` share: formatting, meeting NumPy, copying, freeing."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, Self
from weakref import WeakValueDictionary

from ..graph import clock, history
from .errors import GRAPH_CUT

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

    # Each kind of node writes these itself.
    gradients: Callable[..., dict[Any, Any]]
    zero_grad: Callable[..., None]
    detach: Callable[..., Any]
    item: Callable[..., float]

    def record(self, op: Any, given: Sequence[object]) -> Self:
        """op(*given), where this node is one of those given."""
        raise NotImplementedError

    def __format__(self, spec: str) -> str:
        return format(self.data, spec) if spec else repr(self)

    def __float__(self) -> NoReturn:
        """Refuse, because math.exp(x) would return a float that has forgotten x."""
        raise TypeError(GRAPH_CUT)

    __array_priority__ = 100  # NumPy then leaves `array * node` and `array += node` to us

    def __getstate__(self) -> Fields | tuple[deque[Self], Fields]:
        """What to copy or pickle: first the history, oldest first, and then this node's fields.

        Each node then finds its inputs already copied, and Python need not recurse along the chain.
        """
        if not self.inputs or id(self) in _listed:
            return vars(self)
        earlier = deque(history(self, stop=lambda node: id(node) in _listed)[:-1])
        _listed.update({id(node): earlier for node in earlier if id(node) not in _listed})
        return earlier, vars(self)

    def __setstate__(self, state: Fields | tuple[object, Fields]) -> None:
        """A copied or unpickled node is born now, after its inputs. A leaf counts as oldest."""
        for name, field in (state if isinstance(state, dict) else state[1]).items():
            setattr(self, name, field)
        self.born = next(clock) if self.inputs else -1

    if sys.platform == "emscripten":  # Python in a browser

        def __del__(self) -> None:
            """Freeing a long chain by recursion would overflow the stack there, so use a loop."""
            _to_free.append(vars(self).pop("inputs", ()))
            if len(_to_free) == 1:  # no loop is running yet, and an entry left at [0] says one is
                _to_free.insert(0, ())
                while len(_to_free) > 1:
                    _to_free.pop()
                _to_free.clear()


_listed: WeakValueDictionary[int, object] = WeakValueDictionary()  # empties when a copy is finished
_to_free: list[object] = []
