"""XOR by hand. There are only four inputs, so this tries them all."""

from random import Random

from micrograd_nn import MLP

from .cases import Mistake, Names, case, expect
from .own_work import BACKWARD_PASS, answer

X = [[0, 0], [0, 1], [1, 0], [1, 1]]


def check(names: Names, rng: Random) -> None:
    phi = answer(names, "phi", BACKWARD_PASS)()
    model = MLP.from_matrices(phi, "heaviside", output_activation="heaviside")
    if model.sizes != [2, 2, 1]:
        raise Mistake(f"Use 2 inputs, 2 hidden neurons and 1 output, not {model.sizes}.")
    with case(f"the inputs {X}"):
        expect(
            sorted(neuron.predict(X) for neuron in model.layers[0].neurons),
            [[0, 0, 1, 0], [0, 1, 0, 0]],
            "Each hidden neuron must fire for its one input only. A negative weight can veto.",
        )
        hint = "The hidden layer is right, but the output is not. To fire, its sum must pass b."
        expect(model.predict(X), [0, 1, 1, 0], hint)
