"""Lesson 4: Heaviside neurons are logic gates. One fires when its weighted sum passes b."""

import random

import matplotlib.pyplot as plt
from common import command_line, keep

from micrograd_nn import MLP, Network, Neuron, mse
from micrograd_nn.viz import draw, plot_decision_boundary

X = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]


def gate(w: list[float], b: float) -> Neuron:
    return Neuron.from_weights(w, b, "heaviside")


def bits(outputs: list[float]) -> str:
    return " ".join(f"{y:g}" for y in outputs)


def perceptron_rule(neuron: Neuron, targets: list[int], epochs: int = 100) -> int | None:
    """After a miss, move the sum toward the right side of b. Returns the first perfect epoch."""
    for epoch in range(epochs):
        if neuron.predict(X) == targets:
            return epoch
        for x, target in zip(X, targets, strict=True):
            miss = target - neuron(x).data
            for w, xi in zip(neuron.w, x, strict=True):
                w.data += 0.25 * miss * xi
            neuron.b.data -= 0.25 * miss
    return None


def main() -> None:
    options = command_line(__doc__).parse_args()
    random.seed(options.seed)

    print("Gates, on the inputs 00 01 10 11:")
    for name, w, b in [("AND", 1, 1.5), ("OR", 1, 0.5), ("NAND", -1, -1.5)]:
        print(f"  {name:<5} w = [{w:2}, {w:2}], b = {b:4}:  {bits(gate([w, w], b).predict(X))}")

    learner = Neuron(2, "heaviside")
    mse([learner(x) for x in X], AND).backward()
    print(f"\nA random gate's gradient toward AND: {[p.grad for p in learner.parameters()]}")
    print("Notice: Heaviside is flat wherever it has a slope, so gradient descent cannot move.")
    print(f"The perceptron rule needs no slope: AND in {perceptron_rule(learner, AND)} epochs.")

    stuck = Neuron(2, "heaviside")
    verdict = "still wrong" if perceptron_rule(stuck, XOR) is None else "right"
    print(f"\nOn XOR it is {verdict} after 100 epochs.")
    print("XOR needs 0 <= b, w0 > b and w1 > b. But then w0 + w1 > b, so 11 fires as well.")
    phi = [([[1, 1], [1, 1]], [0.5, 1.5]), ([[1, -1]], [0.5])]  # OR, and not AND
    xor = MLP.from_matrices(phi, "heaviside", output_activation="heaviside")
    print(f"Two layers, written by hand as 'OR and not AND':  {bits(xor.predict(X))}")
    print("Notice: one neuron draws one line. XOR needs two.")

    figure, axes = plt.subplots(1, 3, figsize=(15, 5))
    titles = ["AND: learned by one neuron", "XOR: one neuron fails", "XOR: two layers"]
    for model, y, ax, title in zip(
        [learner, stuck, xor], [AND, XOR, XOR], axes, titles, strict=True
    ):
        plot_decision_boundary(model, X, y, ax).set_title(title)
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=3, fontsize=11)

    adder = Network(
        inputs=["a", "b"],
        neurons={
            "carry": (gate([1, 1], 1.5), ["a", "b"]),
            "sum": (gate([1, 1, -2], 0.5), ["a", "b", "carry"]),  # a and b skip a layer
        },
        outputs=["carry", "sum"],
    )
    print("\nA half adder. In a graph, edges may skip a layer, and then two neurons are enough:")
    for (a, b), output in zip(X, adder.predict(X), strict=True):
        print(f"  {a} + {b} = {bits(output)}")
    keep(figure, options.out / "04_boundaries.png")
    keep(draw(adder), options.out / "04_half_adder.png")


if __name__ == "__main__":
    main()
