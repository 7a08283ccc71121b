"""Python's operators, each sent to its row of the table: a + b becomes record(add, (a, b)).

>>> from micrograd_nn import Value
>>> 1 - Value(3.0) ** 2
Value(-8.0)
"""

from typing import Any, NoReturn, Self

from . import ops
from .checks.inputs import GRAPH_CUT, comparable, not_parameter


class Operators:
    """Arithmetic for any class that has `.data` and can `record` an operation."""

    __slots__ = ()
    __array_ufunc__ = None  # NumPy then leaves `array * node` to us, so that it is recorded
    data: Any

    def record(self, op: ops.Op, inputs: tuple[Any, ...]) -> Self:
        raise NotImplementedError

    # fmt: off
    def __add__(self, other: Any) -> Self:      return self.record(ops.add, (self, other))
    def __radd__(self, other: Any) -> Self:     return self.record(ops.add, (other, self))
    def __sub__(self, other: Any) -> Self:      return self.record(ops.subtract, (self, other))
    def __rsub__(self, other: Any) -> Self:     return self.record(ops.subtract, (other, self))
    def __mul__(self, other: Any) -> Self:      return self.record(ops.multiply, (self, other))
    def __rmul__(self, other: Any) -> Self:     return self.record(ops.multiply, (other, self))
    def __truediv__(self, other: Any) -> Self:  return self.record(ops.divide, (self, other))
    def __rtruediv__(self, other: Any) -> Self: return self.record(ops.divide, (other, self))
    def __rpow__(self, other: Any) -> Self:     return self.record(ops.power, (other, self))
    def __neg__(self) -> Self:                  return self.record(ops.negate, (self,))
    def __abs__(self) -> Self:                  return self.record(ops.absolute, (self,))

    def exp(self) -> Self:       return self.record(ops.exp, (self,))
    def log(self) -> Self:       return self.record(ops.log, (self,))
    def sqrt(self) -> Self:      return self.record(ops.sqrt, (self,))
    def sin(self) -> Self:       return self.record(ops.sin, (self,))
    def cos(self) -> Self:       return self.record(ops.cos, (self,))
    def heaviside(self) -> Self: return self.record(ops.heaviside, (self,))
    def sigmoid(self) -> Self:   return self.record(ops.sigmoid, (self,))
    def tanh(self) -> Self:      return self.record(ops.tanh, (self,))
    def relu(self) -> Self:      return self.record(ops.relu, (self,))
    def softplus(self) -> Self:  return self.record(ops.softplus, (self,))
    def identity(self) -> Self:  return self.record(ops.identity, (self,))

    # Comparing goes by .data and hashing by identity: look a node up in a set, never in a list.
    def __eq__(self, other: Any) -> Any: return self.data == comparable(self, other)
    def __ne__(self, other: Any) -> Any: return self.data != comparable(self, other)
    def __lt__(self, other: Any) -> Any: return self.data < comparable(self, other)
    def __le__(self, other: Any) -> Any: return self.data <= comparable(self, other)
    def __gt__(self, other: Any) -> Any: return self.data > comparable(self, other)
    def __ge__(self, other: Any) -> Any: return self.data >= comparable(self, other)
    def __bool__(self) -> bool:          return bool(self.data)
    __hash__ = object.__hash__

    # `p -= step` would bind the name p to a new node, and leave the model as it was.
    def __iadd__(self, other: Any) -> Self:     return not_parameter(self, "+=").__add__(other)
    def __isub__(self, other: Any) -> Self:     return not_parameter(self, "-=").__sub__(other)
    def __imul__(self, other: Any) -> Self:     return not_parameter(self, "*=").__mul__(other)
    def __itruediv__(self, other: Any) -> Self: return not_parameter(self, "/=").__truediv__(other)
    def __ipow__(self, other: Any) -> Self:     return not_parameter(self, "**=").__pow__(other)
    # fmt: on

    def __pow__(self, other: Any) -> Self:
        op = ops.power if isinstance(other, Operators) else ops.constant_power
        return self.record(op, (self, other))

    def __float__(self) -> NoReturn:
        """Refuse, because math.exp(x) would return a float that has forgotten x."""
        raise TypeError(GRAPH_CUT)
