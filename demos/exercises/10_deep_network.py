"""Exercise 10: cure a deep network that will not train. Do it after lesson 9.

This one is trained with plain gradient descent to fit a curve, and learns only the curve's mean.
Keep its eight hidden layers of four neurons, and change how it is built.
"""

from marking import mark

from micrograd_nn import MLP


def build(seed: int) -> MLP:
    """A network with one input and one output."""
    return MLP(1, [4] * 8 + [1], "sigmoid", init=lambda rng, nin: rng.uniform(-0.1, 0.1), seed=seed)


if __name__ == "__main__":
    mark(__file__, globals())
