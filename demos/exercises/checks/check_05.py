"""Checks exercise 5 by running the network on all four inputs of XOR."""

from micrograd_nn import MLP, Neuron

from .cases import Mistake, Names, case, expect, show
from .own_work import BACKWARD_PASS, answer

X = [(0, 0), (0, 1), (1, 0), (1, 1)]
LAYOUT = "[([[w, w], [w, w]], [b, b]), ([[w, w]], [b])]"
WRONG_HIDDEN = (
    "One hidden neuron must fire only for (0, 1), and the other only for (1, 0). These are the "
    "inputs for which each hidden neuron fires:"
)
WRONG_OUTPUT = "The hidden neurons are correct, but the output neuron is not."


def check(names: Names) -> None:
    phi = answer(names, "phi", BACKWARD_PASS)()
    try:
        model = MLP.from_matrices(phi, "heaviside", output_activation="heaviside")
    except (TypeError, ValueError):
        raise Mistake(f"Return numbers in the form {LAYOUT}.\n  Got: {phi!r}") from None
    expect(model.sizes, [2, 2, 1], "Use 2 inputs, 2 hidden neurons and 1 output.")
    hidden, (output,) = model.layers[0].neurons, model.layers[1].neurons
    both_sums = " and ".join(sums(neuron, X) for neuron in hidden)
    with case(f"for the inputs {X}, the weighted sums are {both_sums}"):
        fired = sorted([x for x in X if neuron(x).data] for neuron in hidden)
        expect(fired, [[(0, 1)], [(1, 0)]], WRONG_HIDDEN)
    output_sums = sums(output, model.layers[0].predict(X))
    with case(f"for the inputs {X}, its weighted sums are {output_sums}"):
        expect(model.predict(X), [0, 1, 1, 0], WRONG_OUTPUT)


def sums(neuron: Neuron, rows: list[tuple[int, int]]) -> str:
    totals = [neuron.pre_activation(x).data + neuron.b.data for x in rows]
    return f"{show(totals)} with b = {show(neuron.b.data)}"
