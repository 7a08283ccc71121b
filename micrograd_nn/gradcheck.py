"""`gradcheck`: compare `backward()` with finite differences, and say what looks wrong.

>>> from micrograd_nn import Op
>>> cube = Op("cube", lambda x: x**3, lambda y, x: (x**2,))
>>> gradcheck(cube, 2.0)
Traceback (most recent call last):
AssertionError: For input 0, backward() gives 4, but finite differences give 12. It is off by a \
constant factor: 0.333333 times the true slope.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .checks.inputs import as_float, as_list, data_of, is_array, is_list, is_node
from .derivatives import gradients
from .finite_differences import Estimate, measure
from .graph import history
from .value import Value


def gradcheck(f: Callable[..., Any], *point: Any) -> None:
    """Quiet if the gradient of f at `point` is right; otherwise an AssertionError.

    f is given a Value for each number, a list for each list, and a Tensor for each array.
    """
    if not point:
        raise TypeError("gradcheck needs a point to check at, as in gradcheck(f, 2.0).")
    probe = Probe(f, point)
    ours, size = probe.backward(probe.numbers)
    measured = [probe.measure(probe.numbers, i, slope, size) for i, slope in enumerate(ours)]
    for i, (slope, estimate) in enumerate(zip(ours, measured, strict=True)):
        if estimate.kink:
            raise AssertionError(
                f"At {probe.names[i]} = {probe.numbers[i]:g}, f has a kink, a jump or the end of "
                f"its domain, so no derivative exists (slope {estimate.left:.6g} on the left, "
                f"{estimate.right:.6g} on the right). Check at another point."
            )
        if not estimate.allows(slope):
            raise AssertionError(
                f"For {probe.names[i]}, backward() gives {slope:.6g}, but finite differences give "
                f"{estimate.slope:.6g}. {_diagnose(probe, i, ours, measured)}"
            )


def _diagnose(probe: "Probe", i: int, ours: list[float], measured: list[Estimate]) -> str:
    elsewhere = list(probe.numbers)
    elsewhere[i] = 1.01 * elsewhere[i] or 0.01
    with suppress(ArithmeticError, ValueError):  # `elsewhere` may be outside f's domain
        if probe.constants(probe.numbers) != probe.constants(elsewhere):
            return "The graph is cut: a number taken with .data or .detach() counts as a constant."
    flipped = measured[i].allows(-ours[i])
    for j, other in enumerate(measured):
        if j != i and measured[i].allows(ours[j]) and other.allows(ours[i]):
            also = ", or both signs are flipped" if flipped else ""
            return f"The slopes for {probe.names[i]} and {probe.names[j]} look swapped{also}."
    if flipped:
        return "The sign looks flipped."
    with suppress(ArithmeticError, ValueError):
        there, size = probe.backward(elsewhere)
        factor = ours[i] / measured[i].slope
        if probe.measure(elsewhere, i, there[i], size).allows(there[i] / factor):
            return f"It is off by a constant factor: {factor:.6g} times the true slope."
    return "A slope's formula is wrong. Check each of your operations on its own."


class Probe:
    """f as a function of one flat list of numbers, with one number as its result."""

    def __init__(self, f: Callable[..., Any], point: tuple[Any, ...]) -> None:
        self.f, self.point = f, point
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
        gradient = [grads.get(leaf, leaf.grad) for leaf in leaves]
        size = sum(abs(term) for node, g in grads.items() for term in _entries(node.y * g))
        return _entries(gradient), size

    def measure(self, numbers: list[float], i: int, expected: float, size: float) -> Estimate:
        def along(x: float) -> float:
            return float(self.run([*numbers[:i], x, *numbers[i + 1 :]])[0].data)

        return measure(along, numbers[i], expected, size)

    def constants(self, numbers: list[float]) -> list[float]:
        """Every number in f's graph that backward() takes to be independent of the inputs."""
        y, leaves = self.run(numbers)
        nodes, ours = history(y), set(leaves)
        found = [node.y for node in nodes if not node.inputs and node not in ours]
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
