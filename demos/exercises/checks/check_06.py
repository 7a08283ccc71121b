"""Checks exercise 6 on networks with different depths, widths and activation functions."""

from functools import partial
from itertools import pairwise
from typing import Any

from micrograd_nn import MLP, Op, identity, relu, sin, tanh

from .cases import Names, Slips, compare, numbers, rng
from .own_work import answer

Phi = list[tuple[list[list[Any]], list[Any]]]  # [(A1, b1), …], holding floats or nodes


def random_phi(depth: int, nout: int = 1) -> tuple[Phi, int]:
    """Return a random network and its number of inputs."""
    sizes = [*(rng.randint(1, 3) for _ in range(depth)), nout]
    phi = [([numbers(n, 1) for _ in range(m)], numbers(m, 1)) for n, m in pairwise(sizes)]
    return phi, sizes[0]


def realize(phi: Phi, sigma: Op, x: list[float], **options: Any) -> list[float]:
    (z,) = MLP.from_matrices(phi, sigma, **options).predict([x])
    return z if isinstance(z, list) else [z]


SLIPS: Slips = {
    "You apply the activation function to the last layer too, but that layer has none.": (
        lambda phi, sigma, x: [sigma(z) for z in realize(phi, sigma, x)]
    ),
    "You never apply the activation function. Every layer except the last needs it.": (
        lambda phi, _, x: realize(phi, identity, x)
    ),
    "You add each bias. Here the bias is a threshold, so subtract it.": (
        partial(realize, bias_sign=+1)
    ),
    "You leave out the biases. Subtract b[i] from the weighted sum of neuron i.": (
        lambda phi, sigma, x: realize([(A, [0] * len(b)) for A, b in phi], sigma, x)
    ),
    "You always use tanh. Use the function `sigma` that you receive.": (
        lambda phi, _, x: realize(phi, tanh, x)
    ),
}


def check(names: Names) -> None:
    cases = []
    for depth in [1, 2, 3, 4, 5, 9] * 15:
        phi, nin = random_phi(depth, nout=rng.randint(1, 3))
        cases.append((phi, rng.choice([tanh, sin, relu]), numbers(nin)))
    cases.sort(key=lambda args: len(args[0]))
    theirs = answer(names, "realize", {"forward", "pre_activation"})
    compare("realize({}, {}, {})", cases, theirs, realize, SLIPS)
