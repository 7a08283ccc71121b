"""XOR by hand. There are only four inputs, so this tries them all."""

from micrograd_nn import MLP

from .cases import Mistake, Names, case, expect, show
from .own_work import BACKWARD_PASS, answer

X = [(0, 0), (0, 1), (1, 0), (1, 1)]


def check(names: Names) -> None:
    phi = answer(names, "phi", BACKWARD_PASS)()
    model = MLP.from_matrices(phi, "heaviside", output_activation="heaviside")
    expect(model.sizes, [2, 2, 1], "Use 2 inputs, 2 hidden neurons and 1 output.")
    hidden, (output,) = model.layers[0].neurons, model.layers[1].neurons
    fired = [[x for x in X if neuron(x).data] for neuron in hidden]
    for neuron, inputs in zip(hidden, fired):
        sums = [neuron.pre_activation(x).data + neuron.b.data for x in X]
        with case(f"for {X}, its sums are {show(sums)}, and its b is {show(neuron.b.data)}"):
            if inputs not in ([(0, 1)], [(1, 0)]):
                raise Mistake(f"A hidden neuron fires for {inputs}, not for (0, 1) or (1, 0) only.")
    if fired[0] == fired[1]:
        raise Mistake(f"Both hidden neurons fire for {fired[0]}. One must take the other input.")
    sums = [output.pre_activation(model.layers[0](x)).data + output.b.data for x in X]
    with case(f"for {X}, its sums are {show(sums)}, and its b is {show(output.b.data)}"):
        expect(model.predict(X), [0, 1, 1, 0], "The hidden neurons are right, the output is not.")
