"""Lesson 5: a network is its weights. It becomes a function once we choose an activation."""

import matplotlib.pyplot as plt
import numpy as np
from common import command_line, keep

from micrograd_nn import MLP


def piecewise_sine(width: int) -> MLP:
    """A ReLU net through width + 1 points of the sine curve. No training is needed.

    The neuron relu(x − knot) is 0 up to its knot and rises after it. So its outgoing weight
    bends the line at that knot, and changes nothing to the left.
    """
    knots = np.linspace(0, 2 * np.pi, width + 1)
    slopes = np.diff(np.sin(knots)) / np.diff(knots)
    bends = np.diff(slopes, prepend=0)
    return MLP.from_matrices([(np.ones((width, 1)), knots[:-1]), ([bends], [0])], "relu")


def main() -> None:
    out = command_line(__doc__).parse_args().out
    figure, (top, bottom) = plt.subplots(2, 4, figsize=(17, 8))

    phi = [([[3], [3], [3]], [-3, 0, 3]), ([[1, -2, 1]], [0])]
    xs = np.linspace(-3, 3, 301)
    for sigma, ax in zip(["heaviside", "tanh", "relu", "softplus"], top, strict=True):
        ax.plot(xs, MLP.from_matrices(phi, sigma).predict(xs), color="#0072B2", linewidth=2.5)
        ax.set(title=f"one Φ, realized with {sigma}", xlabel="x", ylabel="output")
    print(f"phi = {phi}")
    print("Notice: the same weights give steps, a wave, a tent or a bump.\n")

    xs = np.linspace(0, 2 * np.pi, 301)
    print("width  largest error against sin(x)")
    for width, ax in zip([3, 6, 12, 24], bottom, strict=True):
        ys = piecewise_sine(width).predict(xs)
        print(f"{width:5}  {abs(ys - np.sin(xs)).max():.4f}")
        ax.plot(xs, np.sin(xs), "k--", label="sin x")
        ax.plot(xs, ys, color="#D55E00", linewidth=2.5, label="network")
        ax.set(title=f"{width} ReLU neurons", xlabel="x", ylabel="output")
        ax.legend()
    print(
        "Notice: each neuron adds one straight piece. Twice the width, about a quarter the error."
    )
    keep(figure, out / "05_realization.png")


if __name__ == "__main__":
    main()
