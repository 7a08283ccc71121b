"""`gradcheck`: compare `backward()` with finite differences, and say what looks wrong.

>>> from micrograd_nn import Op
>>> cube = Op("cube", lambda x: x**3, lambda y, x: (x**2,))
>>> gradcheck(cube, 2.0)
Traceback (most recent call last):
AssertionError: For input 0, backward() gives 4, but finite differences give 12. It is off by a \
constant factor: 0.333333 times the true slope.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .finite_differences import Estimate
from .probe import Probe


def gradcheck(f: Callable[..., Any], *point: Any) -> None:
    """Quiet if the gradient of f at `point` is right; otherwise an AssertionError.

    f is given a Value for each number, a list for each list, and a Tensor for each array.
    A model's parameters are passed as they are, so gradcheck(f, model.parameters()) checks a model.
    """
    if not point:
        raise TypeError("gradcheck needs a point to check at, as in gradcheck(f, 2.0).")
    probe = Probe(f, point)
    try:
        _compare(probe)
    finally:
        for parameter, data in probe.kept.items():
            parameter.data = data


def _compare(probe: Probe) -> None:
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


def _diagnose(probe: Probe, i: int, ours: list[float], measured: list[Estimate]) -> str:
    flipped = measured[i].allows(-ours[i])
    wrong = [j for j, estimate in enumerate(measured) if not estimate.allows(ours[j])]
    for j in wrong if len(wrong) == 2 or not flipped else []:
        if j != i and measured[i].allows(ours[j]) and measured[j].allows(ours[i]):
            also = ", or both signs are flipped" if flipped else ""
            return f"The slopes for {probe.names[i]} and {probe.names[j]} look swapped{also}."
    if flipped:
        return "The sign looks flipped."
    elsewhere = list(probe.numbers)
    elsewhere[i] = 0.99 * elsewhere[i] or 0.01
    with suppress(ArithmeticError, ValueError):  # `elsewhere` may be outside f's domain
        if probe.constants(probe.numbers) != probe.constants(elsewhere):
            return "The graph is cut: a number taken with .data or .detach() counts as a constant."
    with suppress(ArithmeticError, ValueError):
        there, size = probe.backward(elsewhere)
        factor = ours[i] / measured[i].slope
        if probe.measure(elsewhere, i, there[i], size).allows(there[i] / factor):
            return f"It is off by a constant factor: {factor:.6g} times the true slope."
    return "A slope's formula is wrong. Check each of your operations on its own."
