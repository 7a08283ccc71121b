"""Python's operators, each sent to its row of the table: a + b becomes binary(add, a, b).

Python runs `a + b` as `a.__add__(b)`. When a is a plain number, it runs `b.__radd__(a)` instead.

>>> from micrograd_nn import Value
>>> 1 - Value(3.0) ** 2
Value(-8.0)
"""

from typing import NoReturn, Self

from . import ops
from .errors import GRAPH_CUT
from .operation import Recorder


class Operators(Recorder):
    """Arithmetic for any class that can record an operation."""

    # fmt: off
    def __add__(self, other: object) -> Self:      return self.binary(ops.add, self, other)
    def __radd__(self, other: object) -> Self:     return self.binary(ops.add, other, self)
    def __sub__(self, other: object) -> Self:      return self.binary(ops.subtract, self, other)
    def __rsub__(self, other: object) -> Self:     return self.binary(ops.subtract, other, self)
    def __mul__(self, other: object) -> Self:      return self.binary(ops.multiply, self, other)
    def __rmul__(self, other: object) -> Self:     return self.binary(ops.multiply, other, self)
    def __truediv__(self, other: object) -> Self:  return self.binary(ops.divide, self, other)
    def __rtruediv__(self, other: object) -> Self: return self.binary(ops.divide, other, self)
    def __rpow__(self, other: object) -> Self:     return self.binary(ops.power, other, self)
    def __neg__(self) -> Self:                     return self.unary(ops.negate)
    def __abs__(self) -> Self:                     return self.unary(ops.absolute)

    def exp(self) -> Self:       return self.unary(ops.exp)
    def log(self) -> Self:       return self.unary(ops.log)
    def sqrt(self) -> Self:      return self.unary(ops.sqrt)
    def sin(self) -> Self:       return self.unary(ops.sin)
    def cos(self) -> Self:       return self.unary(ops.cos)
    def heaviside(self) -> Self: return self.unary(ops.heaviside)
    def sigmoid(self) -> Self:   return self.unary(ops.sigmoid)
    def tanh(self) -> Self:      return self.unary(ops.tanh)
    def relu(self) -> Self:      return self.unary(ops.relu)
    def softplus(self) -> Self:  return self.unary(ops.softplus)
    def identity(self) -> Self:  return self.unary(ops.identity)
    # fmt: on

    def __pow__(self, other: object) -> Self:
        op = ops.power if isinstance(other, Operators) else ops.constant_power
        return self.binary(op, self, other)

    def __float__(self) -> NoReturn:
        """Refuse, because math.exp(x) would return a float that has forgotten x."""
        raise TypeError(GRAPH_CUT)

    __array_ufunc__ = None  # NumPy then leaves `array * node` to us, so that it is recorded
