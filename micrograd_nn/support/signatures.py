"""Return types for type checkers. The decorators here return their function unchanged."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar, overload

from .base_node import BaseNode

N = TypeVar("N", bound=BaseNode)
T = TypeVar("T")
Output = TypeVar("Output", covariant=True)


class Call(Protocol):
    """A node gives a node, numbers give a float, and an array gives an array."""

    @overload
    def __call__(self, x: N, /, *others: object) -> N: ...
    @overload
    def __call__(self, x: float, other: N, /, *others: object) -> N: ...
    @overload
    def __call__(self, x: float, /, *others: float) -> float: ...
    @overload
    def __call__(self, x: T, /, *others: T | float) -> T: ...
    @overload
    def __call__(self, *xs: object) -> Any: ...


class Dot(Protocol):
    @overload
    def __call__(self, ws: Sequence[N], xs: object) -> N: ...
    @overload
    def __call__(self, ws: Sequence[float], xs: Sequence[N]) -> N: ...
    @overload
    def __call__(self, ws: Sequence[float], xs: Sequence[float]) -> float: ...
    @overload
    def __call__(self, ws: N, xs: object) -> N: ...
    @overload
    def __call__(self, ws: object, xs: object) -> Any: ...


class HasForward(Protocol[Output]):
    """model(x) returns what that model's `forward` returns."""

    @property
    def forward(self) -> Callable[..., Output]: ...
    @property
    def fitted_columns(self) -> object: ...
    def _by_position(self, x: object) -> object: ...


def of_an_op(call: Any) -> Call:
    return call  # type: ignore[no-any-return]


def of_dot(call: Any) -> Dot:
    return call  # type: ignore[no-any-return]
