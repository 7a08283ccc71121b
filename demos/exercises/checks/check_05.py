"""XOR by hand, tried on all four inputs."""

from micrograd_nn import MLP, Neuron

from .cases import Names, case, expect, show
from .own_work import BACKWARD_PASS, answer

X = [(0, 0), (0, 1), (1, 0), (1, 1)]


def check(names: Names) -> None:
    phi = answer(names, "phi", BACKWARD_PASS)()
    model = MLP.from_matrices(phi, "heaviside", output_activation="heaviside")
    expect(model.sizes, [2, 2, 1], "Use 2 inputs, 2 hidden neurons and 1 output.")
    hidden, (output,) = model.layers[0].neurons, model.layers[1].neurons
    with case(f"for the inputs {X}, the sums are {' and '.join(sums(n, X) for n in hidden)}"):
        fired = sorted([x for x in X if neuron(x).data] for neuron in hidden)
        expect(fired, [[(0, 1)], [(1, 0)]], "Compare the inputs that fire each hidden neuron.")
    with case(f"for the inputs {X}, its sums are {sums(output, model.layers[0].predict(X))}"):
        expect(model.predict(X), [0, 1, 1, 0], "The hidden neurons are right, the output is not.")


def sums(neuron: Neuron, rows: list[tuple[int, int]]) -> str:
    totals = [neuron.pre_activation(x).data + neuron.b.data for x in rows]
    return f"{show(totals)} against b = {show(neuron.b.data)}"
