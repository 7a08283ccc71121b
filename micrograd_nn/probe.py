"""For `gradcheck`: a user's function, seen as a function of one flat list of numbers.

>>> probe = Probe(lambda a, v: a * v[1], (2.0, [3.0, 4.0]))
>>> probe.names, probe.backward(probe.numbers)[0]
(['input 0', 'input 1[0]', 'input 1[1]'], [4.0, 0.0, 2.0])
"""

import math
from collections.abc import Callable
from typing import Any

from .checks.inputs import as_float, as_list, data_of, is_array, is_list, is_node
from .derivatives import gradients
from .finite_differences import Estimate, measure
from .graph import history
from .value import Value


class Probe:
    """f as a function of one flat list of numbers, with one number as its result."""

    def __init__(self, f: Callable[..., Any], point: tuple[Any, ...]) -> None:
        self.f, self.point = f, point
        self.kept: dict[Any, Any] = {}  # the parameters' own data, to put back
        entries = [entry for i, x in enumerate(point) for entry in _flatten(x, f"input {i}")]
        self.names = [name for name, _ in entries]
        self.numbers = [as_float(data_of(x)) for _, x in entries]

    def run(self, numbers: list[float]) -> tuple[Any, list[Any]]:
        """f's result on new leaves that hold these numbers, and the leaves."""
        supply, leaves = iter(numbers), []

        def rebuild(x: Any) -> Any:
            if is_array(x) and (is_node(x) or x.shape):
                from .tensor import Tensor  # only now, so that scalars need no NumPy

                flat = Tensor([next(supply) for _ in range(math.prod(x.shape))])
                leaves.append(Tensor(flat.data.reshape(x.shape)))
            elif is_list(x):
                return [rebuild(entry) for entry in as_list(x)]
            else:
                leaves.append(Value(next(supply)))  # type: ignore[arg-type]
            if getattr(x, "is_parameter", False):  # f may reach it through its model
                self.kept.setdefault(x, x.data)
                x.data, leaves[-1] = leaves[-1].data, x
            return leaves[-1]

        y = self.f(*map(rebuild, self.point))
        if is_list(y):  # unequal weights, so that errors in different entries do not cancel
            flat: Any = y.reshape(-1) if is_array(y) else [entry for _, entry in _flatten(y, "")]
            weights = [1 + math.sin(k) / 2 for k in range(len(flat))]
            y = (
                flat @ weights
                if is_array(y)
                else sum(w * v for w, v in zip(weights, flat, strict=True))
            )
        return y if is_node(y) else Value(y), leaves

    def backward(self, numbers: list[float]) -> tuple[list[float], float]:
        """The gradient, and Σ |node · its gradient|: times ε, this bounds f's rounding error."""
        y, leaves = self.run(numbers)
        grads = gradients(y)
        gradient = [grads.get(leaf, 0 * leaf.data) for leaf in leaves]
        size = sum(abs(term) for node, g in grads.items() for term in _entries(node.data * g))
        return _entries(gradient), size

    def measure(self, numbers: list[float], i: int, expected: float, size: float) -> Estimate:
        def along(x: float) -> float:
            return float(self.run([*numbers[:i], x, *numbers[i + 1 :]])[0].data)

        return measure(along, numbers[i], expected, size)

    def constants(self, numbers: list[float]) -> list[float]:
        """Every number in f's graph that backward() takes to be independent of the inputs."""
        y, leaves = self.run(numbers)
        nodes, ours = history(y), set(leaves)
        found = [node.data for node in nodes if not node.inputs and node not in ours]
        for node in nodes:
            if node.inputs and node.op.name != "shifted exp":  # softmax's shift cancels out
                found += [x for x in node.inputs if not is_node(x)]
        return _entries(found)


def _flatten(x: Any, name: str) -> list[tuple[str, Any]]:
    if is_array(x):
        x = data_of(x).tolist()
    if not is_list(x):
        return [(name, x)]
    return [pair for i, entry in enumerate(as_list(x)) for pair in _flatten(entry, f"{name}[{i}]")]


def _entries(x: Any) -> list[float]:
    return [entry for _, entry in _flatten(x, "")]
