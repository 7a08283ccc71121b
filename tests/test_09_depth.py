"""In a deep network, little of the gradient may reach the first layer, or none."""

from micrograd_nn import MLP, grad, sigmoid


def test_depth_alone_makes_a_gradient_vanish():
    """Ten sigmoids, each at its steepest point, pass on 0.25¹⁰ ≈ 1e-6."""

    def ten_layers(z):
        for _ in range(10):
            z = sigmoid(z) - 0.5
        return z

    assert grad(ten_layers)(0) == 0.25**10


def test_relu_units_die_so_a_narrow_deep_network_often_gets_no_gradient():
    """For one example, a neuron is off half of the time, and a layer of two a quarter of the time.

    All ten layers stay open with the chance ¾¹⁰ = 6%, so 94% of the networks are blocked.
    """
    blocked = 0
    for seed in range(100):
        model = MLP(2, [2] * 10 + [1], "relu", init=lambda rng, _: rng.uniform(-1, 1), seed=seed)
        model([1, -1]).backward()
        blocked += not any(p.grad for p in model.layers[0].parameters())
    assert 94 - 7 <= blocked < 100  # three standard deviations
