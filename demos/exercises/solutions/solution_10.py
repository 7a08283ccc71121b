"""A solution to 10_deep_network.py."""

from micrograd_nn import MLP


def build(seed: int) -> MLP:
    # The slope of tanh is 1 at 0, while the slope of the sigmoid is at most 0.25. The default (He)
    # initialization gives weights that are large enough to stop the gradients from vanishing.
    return MLP(1, [4] * 8 + [1], "tanh", seed=seed)
