"""Lesson 3: the five activations and their slopes. A slope near 0 means no learning."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from common import command_line, keep

from micrograd_nn import grad, heaviside, relu, sigmoid, softplus, tanh
from micrograd_nn.viz import plot_activations


def rescaled_sigmoid(z: Any) -> Any:
    return 2 * sigmoid(2 * z) - 1


def main() -> None:
    out = command_line(__doc__).parse_args().out
    figure, axes = plt.subplots(2, 4, figsize=(17, 8))

    points = [-20, -2, 0, 2, 20]
    print(f"{'slope at z =':<12}" + "".join(f"{z:>11}" for z in points))
    for sigma, ax in zip([heaviside, sigmoid, tanh, relu, softplus], axes.flat, strict=False):
        print(f"{sigma.name:<12}" + "".join(f"{grad(sigma)(z):>11.3g}" for z in points))
        plot_activations(sigma, ax).set_title(sigma.name)
    print("Notice: sigmoid and tanh are bounded, and pay with slopes that vanish on both sides.\n")

    zs = np.linspace(-4, 4, 201)
    gap = abs(tanh(zs) - rescaled_sigmoid(zs)).max()
    print(f"tanh(z) and 2*sigmoid(2z) - 1 differ by at most {gap:.1e}: they are one function.")
    print("Notice: tanh is four times as steep at 0, but the flatter one beyond |z| = 1.663.")
    ax = plot_activations([tanh, sigmoid], axes[1, 1])
    ax.plot(zs[::10], rescaled_sigmoid(zs[::10]), "k.", label="2·sigmoid(2z) − 1")
    ax.set(title="tanh is a rescaled sigmoid", ylim=(-1.9, 1.1))
    ax.legend(loc="lower right", fontsize=11)

    # The derivative of a graph is a graph, so `grad` can be applied again and again.
    f: Callable[..., Any] = tanh
    for order in range(1, 5):
        f = grad(f)
        ax = axes[1, 2] if order <= 2 else axes[1, 3]
        style = ("#0072B2", "-") if order % 2 else ("#D55E00", "--")
        ax.plot(zs, [f(z).data for z in zs], color=style[0], ls=style[1], label=f"order {order}")
        ax.set(title="derivatives of tanh", xlabel="z", ylabel="derivative")
        ax.legend(loc="lower left", fontsize=11)
    print("Notice: each further derivative of tanh crosses zero once more.")
    keep(figure, out / "03_activations.png")


if __name__ == "__main__":
    main()
