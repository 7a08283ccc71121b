"""A solution to 10_deep_network.py."""

from micrograd_nn import MLP


def build(seed: int) -> MLP:
    # tanh has slope 1 at 0, and the default weights are large enough to keep a signal's size.
    return MLP(1, [4] * 8 + [1], "tanh", seed=seed)
