"""The manners that a `Value` and a `Tensor` share: comparing, printing, copying, and `p -= …`.

None of this is calculus. The fields are explained in value.py.
"""

import itertools
from collections.abc import Sequence
from typing import Any, Self

from .door import is_array
from .operation import Op
from .operators import Operators

clock = itertools.count()  # next(clock) gives 0, 1, 2, …: each new node's time of birth


class Node(Operators):
    data: Any  # a float, or an array
    grad: Any
    y: Any
    op: Op | None
    inputs: tuple[Self, ...]
    operands: tuple[Any, ...]
    born: int
    label: str

    is_constant = False  # a plain number that took part in an operation; it gets no gradient
    is_parameter = False  # held by a model or an optimizer
    has_gradient = False  # a leaf that a backward pass has reached

    def slopes(self) -> Sequence[Any]:
        raise NotImplementedError

    def gradients(self) -> dict[Self, Any]:
        raise NotImplementedError

    def detach(self) -> Self:
        raise NotImplementedError

    def item(self) -> float:
        """The number in a Value, or in a Tensor of one entry, as a plain float."""
        return float(self.data)

    def zero_grad(self) -> None:
        self.grad = 0.0

    def sources(self) -> list[Self]:
        """The nodes that computed this node's numbers. (A Tensor may only have moved them.)"""
        return [self]

    def input_of(self, op: Op) -> Self | None:
        """If this node is op(z), and neither has had its .data edited since, return z."""
        is_true = self.op is op and (self.inputs[0].data, self.data) == (self.operands[0], self.y)
        return self.inputs[0] if is_true else None

    # Comparing goes by .data and hashing by identity: look a node up in a set, never in a list.
    # fmt: off
    def __eq__(self, other: object) -> Any: return self.data == self._number_in(other)
    def __ne__(self, other: object) -> Any: return self.data != self._number_in(other)
    def __lt__(self, other: object) -> Any: return self.data < self._number_in(other)
    def __le__(self, other: object) -> Any: return self.data <= self._number_in(other)
    def __gt__(self, other: object) -> Any: return self.data > self._number_in(other)
    def __ge__(self, other: object) -> Any: return self.data >= self._number_in(other)
    def __bool__(self) -> bool:             return bool(self.data)
    __hash__ = object.__hash__

    def __iadd__(self, other: object) -> Self:     return self._rebound("+", other) + other
    def __isub__(self, other: object) -> Self:     return self._rebound("-", other) - other
    def __imul__(self, other: object) -> Self:     return self._rebound("*", other) * other
    def __itruediv__(self, other: object) -> Self: return self._rebound("/", other) / other
    def __ipow__(self, other: object) -> Self:     return self._rebound("**", other) ** other
    # fmt: on

    def _number_in(self, other: object) -> object:
        if not isinstance(other, Node):
            return other
        if is_array(self) != is_array(other):
            raise TypeError("A Value and a Tensor cannot be compared. Compare their .data.")
        return other.data

    def _rebound(self, sign: str, other: object) -> Self:
        """`p -= step` binds the name p to a new node. Refuse it where an update must be meant."""
        is_update = self.is_parameter or (self.has_gradient and not isinstance(other, Node))
        if is_update and not self.inputs:
            raise TypeError(
                f"`p {sign}= ...` would make a new node and leave the parameter unchanged. To "
                f"update it, write `p.data {sign}= ...`. To compute with it, `y = p {sign} ...`."
            )
        return self

    def __format__(self, spec: str) -> str:
        return format(self.data, spec) if spec else repr(self)

    def __setstate__(self, state: dict[str, object] | tuple[None, dict[str, object]]) -> None:
        """A copied or unpickled node is born now, after its inputs. A leaf counts as oldest."""
        fields = state if isinstance(state, dict) else state[1]  # a pair in version 0.1's pickles
        for name, field in fields.items():
            setattr(self, name, field)
        self.born = next(clock) if self.inputs else -1
