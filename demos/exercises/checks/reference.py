"""The right answers, worked out with no engine at all: from the definitions, and by nudging."""

import cmath
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Any

from .cases import numbers

Phi = list[tuple[list[list[Any]], list[Any]]]  # [(A1, b1), …], of floats, complex numbers or nodes


def nudged_gradient(f: Callable[[list[complex]], complex], point: Sequence[float]) -> list[float]:
    """∂f/∂x for each x of the point.

    The nudge is imaginary: f(x + ih) ≈ f(x) + ih·f′(x), so the slope is the imaginary part over h.
    Nothing is subtracted, so h can be tiny and no digits are lost.
    """
    h = 1e-30
    return [
        f([complex(x, h if j == i else 0) for j, x in enumerate(point)]).imag / h
        for i in range(len(point))
    ]


def random_phi(rng: Random, sizes: list[int]) -> Phi:
    return [
        ([numbers(rng, nin, 1) for _ in range(nout)], numbers(rng, nout, 1))
        for nin, nout in pairwise(sizes)
    ]


def flat(phi: Phi) -> list[Any]:
    """Each neuron's weights and then its bias, in the order of model.parameters()."""
    return [p for A, b in phi for row, bias in zip(A, b) for p in (*row, bias)]


def refilled(phi: Phi, parameters: Sequence[object]) -> Phi:
    """A network of the same shape that holds these parameters. This undoes `flat`."""
    rest, layers = iter(parameters), []
    for A, _ in phi:
        neurons = [[next(rest) for _ in range(len(row) + 1)] for row in A]
        layers.append(([n[:-1] for n in neurons], [n[-1] for n in neurons]))
    return layers


def realize(phi: Phi, sigma: Callable[[Any], Any], x: Sequence[Any]) -> list[Any]:
    z: list[Any] = []
    for A, b in phi:
        z = [sum(w * xj for w, xj in zip(row, x)) - bias for row, bias in zip(A, b)]
        x = [sigma(zi) for zi in z]
    return z


def mean_squared_error(phi: Phi, X: list[list[float]], y: list[float]) -> complex:
    errors: list[complex] = [realize(phi, cmath.tanh, x)[0] - t for x, t in zip(X, y)]
    return sum(error * error for error in errors) / len(errors)


def descend(phi: Phi, X: list[list[float]], y: list[float], lr: float, steps: int = 1) -> Phi:
    """The tanh network after some steps of gradient descent on its mean squared error."""
    ps = flat(phi)
    for _ in range(steps):
        grads = nudged_gradient(lambda ps: mean_squared_error(refilled(phi, ps), X, y), ps)
        ps = [p - lr * grad for p, grad in zip(ps, grads)]
    return refilled(phi, ps)
