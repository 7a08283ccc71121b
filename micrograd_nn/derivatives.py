"""`grad(f)` is f′ as a function, and so `grad(grad(f))` is f″.

>>> grad(grad(lambda x: x**3))(2.0)
Value(12.0)

There is no second table of derivatives. `backward` gives a row's slope formulas floats; `grad`
gives them nodes. The derivative is then itself a graph, which can be differentiated again.
"""

from collections.abc import Callable
from typing import Any

from .checks.inputs import as_list, is_array, is_list, is_node
from .checks.slopes import careful_slopes
from .graph import Node, chain_rule, clock, history
from .value import Value


def grad(f: Callable[..., Any]) -> Callable[..., Any]:
    """The derivative of f by its first argument: a Value, or a list of them for a list."""

    def derivative(x: Any, *others: Any) -> Any:
        start = next(clock)
        # New nodes, so that we differentiate by this argument only, even if f also closes over x.
        variables = [
            v.identity() if isinstance(v, Value) else Value(v) for v in as_list(_scalar(x))
        ]
        y = _scalar(f(list(variables) if is_list(x) else variables[0], *others))
        if is_list(y):
            raise TypeError("grad needs a function that returns one number. Pick an entry, or sum.")
        _refuse_bypassed_parameters(as_list(x), variables, y, start)
        grads = _grads_as_nodes(y if isinstance(y, Value) else Value(y), variables, start)
        return grads if is_list(x) else grads[0]

    return derivative


def _grads_as_nodes(y: Value, variables: list[Value], start: int) -> list[Value]:
    # The chain rule writes to `.grad`, so it runs on stand-ins. Only what depends on a variable
    # gets one; every other node counts as a constant.
    twins = {v: Node(v) for v in variables}
    for node in history(y, since=start):
        inputs = tuple(twins.get(x) if isinstance(x, Value) else None for x in node.inputs)
        if any(twin is not None for twin in inputs):
            twins[node] = Node(node)
            twins[node].inputs = inputs
    if y in twins:
        chain_rule(history(twins[y]), _slopes_as_nodes, zero=0.0, one=Value(1.0))
    grads = [twins[v].grad for v in variables]
    return [g if isinstance(g, Value) else Value(g) for g in grads]


def _slopes_as_nodes(twin: Node) -> list[Any]:
    """The row's slopes, with each number of the forward step replaced by the node it came from."""
    node, inputs = twin.data, iter(twin.data.inputs)

    def lift(operand: Any) -> Any:
        if isinstance(operand, list):
            return [lift(number) for number in operand]
        x = next(inputs, None)
        return x if isinstance(x, Value) else operand

    wanted = [x is not None for x in twin.inputs]
    return careful_slopes(node.op, node, lift(list(node.operands)), wanted)


def _refuse_bypassed_parameters(xs: list[Any], variables: list[Value], y: Any, start: int) -> None:
    """A model uses its own parameters, not f's arguments, so every derivative would be 0."""
    parameters = any(getattr(x, "is_parameter", False) for x in xs)
    if parameters and is_node(y) and set(variables).isdisjoint(history(y, since=start)):
        raise ValueError(
            "f does not use its argument. To differentiate by weights, build the model from the "
            "argument inside f, with from_weights or from_matrices; or use backward()."
        )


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
