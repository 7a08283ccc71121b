"""In a deep network, the gradient that reaches the first layer can be tiny, or exactly 0."""

from micrograd_nn import MLP, grad, sigmoid


def test_depth_alone_makes_a_gradient_vanish():
    """The sigmoid's largest slope is 0.25, at z = 0. Ten such slopes give 0.25¹⁰ ≈ 1e-6."""

    def ten_layers(z):
        for _ in range(10):
            z = sigmoid(z) - 0.5  # subtracting 0.5 keeps z at 0 for the next sigmoid
        return z

    assert grad(ten_layers)(0) == 0.25**10


def test_dead_relus_often_block_the_gradient_in_a_deep_narrow_network():
    """With random weights, a ReLU neuron outputs 0 for a given example with probability ½.

    So a layer of two neurons is dead with probability ¼. The probability that none of the ten
    layers is dead is (¾)¹⁰ ≈ 6%. In the other 94% of networks, the first layer gets no gradient.
    """
    blocked = 0
    for seed in range(100):
        model = MLP(2, [2] * 10 + [1], "relu", init=lambda rng, _: rng.uniform(-1, 1), seed=seed)
        model([1, -1]).backward()
        blocked += not any(p.grad for p in model.layers[0].parameters())
    assert 94 - 7 <= blocked < 100  # 7 allows for chance: it is three standard deviations
