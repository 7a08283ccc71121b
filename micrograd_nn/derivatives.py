"""`grad(f)` is f′ as a function, and so `grad(grad(f))` is f″.

>>> grad(grad(lambda x: x**3))(2.0)
Value(12.0)

There is no second table of derivatives. `backward` gives a row's slope formulas floats; `grad`
gives them nodes. The derivative is then itself a graph, which can be differentiated again.
"""

from collections.abc import Callable, Iterator
from typing import Any

from .checks.inputs import as_list, is_array, is_list, is_node
from .checks.slopes import careful_slopes
from .graph import Node, chain_rule, clock, history
from .neutral import ONE, ZERO
from .value import Value


def grad(f: Callable[..., Any]) -> Callable[..., Any]:
    """The derivative of f by its first argument: a Value, or a list of them for a list."""

    def derivative(x: Any, *others: Any) -> Any:
        start, several = next(clock), is_list(_scalar(x))
        xs = as_list(x) if several else [x]
        # New nodes, so that we differentiate by this argument only, even if f also closes over x.
        variables = [v.identity() if isinstance(v, Value) else Value(v) for v in xs]
        y = f(list(variables) if several else variables[0], *others)
        if not isinstance(y, Value):
            if is_list(_scalar(y)):
                raise TypeError("grad needs a function that returns one number. Pick one, or sum.")
            y = Value(y)
        found = _grads_as_nodes(y, set(variables), start)
        if not found and any(getattr(v, "is_parameter", False) for v in xs):
            raise ValueError(
                "f does not use its argument: a model uses its own parameters. Build the model "
                "from the argument inside f, with from_weights or from_matrices; or use backward()."
            )
        grads = [found[v] if v in found else Value(0.0) for v in variables]
        return grads if several else grads[0]

    return derivative


class Twin:
    """The chain rule writes to `.grad`, so here it runs on stand-ins for the nodes."""

    op = grad = None

    def __init__(self, node: Value, inputs: list[Any]) -> None:
        self.node, self.inputs = node, inputs

    def slopes(self) -> list[Any]:
        """The row's slopes, with the nodes in place of their numbers."""
        node, inputs = self.node, iter(self.node.inputs)
        operands = [_lift(operand, inputs) for operand in node.operands]
        slopes = careful_slopes(node.op, node, operands, self.inputs)
        return [ONE if type(slope) is float and slope == 1 else slope for slope in slopes]


def _grads_as_nodes(y: Value, variables: set[Value], start: int) -> dict[Value, Any]:
    """Only what depends on a variable gets a twin. Every other node counts as a constant."""
    twins: dict[Value, Twin] = {}
    for node in history(y, since=start):
        inputs = [twins.get(x) if isinstance(x, Value) else None for x in node.inputs]
        if node in variables:
            twins[node] = Twin(node, [])
        elif any(inputs):
            twins[node] = Twin(node, inputs)
    if twins:
        chain_rule(list(twins.values()), Twin.slopes, zero=ZERO, one=Value(1.0))
    return {v: twins[v].grad for v in variables if v in twins}


def _lift(operand: Any, inputs: Iterator[Any]) -> Any:
    if isinstance(operand, list):
        return [_lift(number, inputs) for number in operand]
    x = next(inputs, None)
    return x if isinstance(x, Value) else operand


def _scalar(x: Any) -> Any:
    if is_node(x) and is_array(x):
        raise TypeError("grad works on scalar Values only. For a Tensor, use .backward().")
    return x


def gradients(y: Node) -> dict[Any, Any]:
    """What `y.backward()` finds for each node, oldest node first. Every `.grad` is put back."""
    kept = {node: node.grad for node in history(y)}
    try:
        for node in kept:
            node.zero_grad()
        y.backward()
        return {node: node.grad for node in kept}
    finally:
        for node, earlier in kept.items():
            node.grad = earlier
