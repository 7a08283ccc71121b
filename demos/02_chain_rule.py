"""Lesson 2: watch the chain rule happen, as a table, a picture and a page to step through."""

from pathlib import Path

from common import command_line, keep

from micrograd_nn import MLP, Neuron, Value, explain
from micrograd_nn.viz import draw, step_through


def show(y: Value, stem: Path) -> None:
    print(explain(y))
    keep(draw(y), stem.with_suffix(".png"))
    keep(step_through(y), stem.with_suffix(".html"))


def main() -> None:
    out = command_line(__doc__).parse_args().out

    print("One neuron, from Stanford's CS231n notes: y = sigmoid(2*x0 - 3*x1 - 3).\n")
    neuron = Neuron.from_weights([2, -3], -3, "sigmoid", bias_sign=+1)
    show(neuron([Value(-1, "x0"), Value(-2, "x1")]), out / "02_neuron")
    print(
        "Notice: the slope to each weight is its input, and the slope to each input its weight.\n"
    )

    print("The network of Mazur's 'A Step by Step Backpropagation Example'.\n")
    phi = [
        ([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35]),
        ([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60]),
    ]
    model = MLP.from_matrices(phi, "sigmoid", output_activation="sigmoid", bias_sign=+1)
    h1, h2 = model.layers[0]([0.05, 0.10])
    o1, o2 = model.layers[1]([h1, h2])
    E = 0.5 * ((0.01 - o1) ** 2 + (0.99 - o2) ** 2)
    h1.label, h2.label, o1.label, o2.label, E.label = "h1", "h2", "o1", "o2", "E"
    show(E, out / "02_mazur")
    keep(draw(model), out / "02_mazur_neurons.png")
    print("Notice: h1 and h2 feed both outputs, so each collects two contributions.")
    print("Open the .html files in a browser, and step with the arrow keys.")


if __name__ == "__main__":
    main()
