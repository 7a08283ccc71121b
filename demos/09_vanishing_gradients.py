"""Lesson 9: going back through a layer multiplies the gradient by slopes and weights.

Ten factors of 0.25, the sigmoid's steepest slope, make one millionth.
"""

import random
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from common import command_line, keep

from micrograd_nn import MLP, SGD, fit, mse
from micrograd_nn.initialization import Init, he_uniform
from micrograd_nn.viz import plot_gradient_sizes, plot_learning_curves

DEPTH, WIDTH, SEEDS = 10, 6, 20
ACTIVATIONS = ["sigmoid", "tanh", "relu", "softplus", "heaviside"]
INITS: dict[str, Init] = {
    "default, U(-sqrt(6/n), sqrt(6/n))": he_uniform,
    "small, U(-0.3, 0.3)": lambda rng, nin: rng.uniform(-0.3, 0.3),
}


def after_backward(sigma: str, init: Init, X: Any, y: Any, width: int = WIDTH) -> MLP:
    model = MLP(2, [width] * DEPTH + [1], sigma, init=init)
    mse([model(x) for x in X], y).backward()
    return model


def dead_units(model: MLP, X: Any) -> int:
    """Hidden neurons whose slope is exactly 0 for every example, so that they can never learn."""
    dead = 0
    for layer in model.layers[:-1]:
        rows = [layer(x) for x in X]
        dead += sum(all(y.slopes()[0] == 0 for y in column) for column in zip(*rows, strict=True))
        X = rows
    return dead


def main() -> None:
    options = command_line(__doc__).parse_args()
    random.seed(options.seed)
    X = [[random.uniform(-1.5, 1.5) for _ in range(2)] for _ in range(12)]
    y = [a * b for a, b in X]
    figure, axes = plt.subplots(2, 2, figsize=(14, 10), sharey="row")

    print(f"{DEPTH} hidden layers of {WIDTH} neurons, over {SEEDS} random starts each.")
    for (name, init), (top, bottom) in zip(INITS.items(), axes.T, strict=True):
        print(f"\nWeights {name}")
        print("  activation  layer 1's largest gradient  dead units  loss before, after training")
        models, curves = {}, {}
        for sigma in ACTIVATIONS:
            group = [after_backward(sigma, init, X, y) for _ in range(SEEDS)]
            first = np.median([max(abs(p.grad) for p in m.layers[0].parameters()) for m in group])
            dead = np.mean([dead_units(m, X) for m in group]) / (DEPTH * WIDTH)
            if first > 0:  # a log axis has no place for Heaviside's 0
                models[sigma] = group

            model = MLP(2, [WIDTH] * DEPTH + [1], sigma, init=init)
            optimizer = SGD(model.parameters(), lr=0.01, momentum=0.8)
            curves[sigma] = losses = fit(model, X, y, loss=mse, optimizer=optimizer, epochs=60)
            print(f"  {sigma:<12}{first:26.1e}{dead:12.0%}{losses[0]:13.3f},{losses[-1]:15.3f}")
        plot_gradient_sizes(models, top).set_title(f"Weights {name}")
        plot_learning_curves(curves, bottom).set(
            title="Training one such network", ylim=(0, 2 * np.var(y))
        )

    print(f"\nAlways answering the mean would give a loss of {np.var(y):.3f}.")
    print("Notice: where little gradient reaches layer 1, training stalls near that loss.")
    print("A low, flat line is no better: there the signal also fades on its way forward.")
    print("With Heaviside only the affine last layer can learn.")
    narrow = [
        after_backward("relu", lambda rng, _: rng.uniform(-1, 1), X[:1], y[:1], 2)
        for _ in range(100)
    ]
    blocked = sum(not any(p.grad for p in m.layers[0].parameters()) for m in narrow)
    print(
        f"Notice: ReLU is no cure-all. At width 2, {blocked} of 100 starts pass layer 1 exactly 0."
    )
    keep(figure, options.out / "09_vanishing_gradients.png")


if __name__ == "__main__":
    main()
