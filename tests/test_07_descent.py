"""Loss functions and optimizers.

A loss is a single number that measures how wrong the outputs for a batch are. An optimizer uses
the gradients of the loss to update the parameters.
"""

import pytest
from pytest import approx

from micrograd_nn import MLP, SGD, Adam, Value, hinge, mse


def test_the_gradient_of_mse_is_proportional_to_the_error():
    """The loss is ((1 − 2)² + (7 − 4)²)/2 = 5, and the gradient of each output is 2·error/2."""
    outputs = [Value(1), Value(7)]
    loss = mse(outputs, [2, 4])
    loss.backward()
    assert (loss.data, [y.grad for y in outputs]) == (5, [-1, 3])


def test_mse_averages_over_every_entry():
    assert mse([[1, 2], [3, 4]], [[0, 0], [0, 0]]) == (1 + 4 + 9 + 16) / 4


def test_the_hinge_loss_ignores_points_with_a_margin_of_at_least_one():
    """The margin of a point is sign·score.

    Here the margins are 3, 1, ½ and −1, so the losses of the four points are 0, 0, ½ and 2.
    """
    scores = [Value(3), Value(-1), Value(0.5), Value(1)]
    loss = hinge(scores, [1, -1, 1, -1])
    loss.backward()
    assert (loss.data, [s.grad for s in scores]) == (2.5 / 4, [0, 0, -0.25, 0.25])


def path(make_optimizer, gradients):
    """Start a weight at 1, take one step for each gradient, and return its value after each."""
    w = Value(1)
    optimizer, visited = make_optimizer([w]), []
    for w.grad in gradients:
        optimizer.step()
        visited.append(w.data)
    return visited


def test_gradient_descent_steps_in_the_opposite_direction_to_the_gradient():
    assert path(lambda ps: SGD(ps, lr=0.25), [2, -4]) == [1 - 0.5, 1 - 0.5 + 1]


def test_momentum_remembers_earlier_gradients():
    """Each step is half the previous step plus the gradient: 2, ½·2 + 2 = 3 and ½·3 + 0 = 1.5."""
    assert path(lambda ps: SGD(ps, lr=1, momentum=0.5), [2, 2, 0]) == [-1, -4, -5.5]


def test_the_first_step_of_adam_equals_the_learning_rate_for_small_and_large_gradients():
    """Adam's step is about lr · m/√v, where m averages the gradients and v averages their squares.

    After a single gradient g, these averages are m = g and v = g², so the step is lr · g/|g|.
    """
    for g in (0.01, 1000):
        assert path(lambda ps: Adam(ps, lr=0.1), [g]) == approx([0.9], 1e-6)


def test_adam_divides_the_mean_gradient_by_its_root_mean_square():
    """The exact step is lr · m/(√v + eps). The betas say how much of each old average is kept.

    With betas of ½ and ¾, the gradients 2 and 4 give the running averages 2.5 and 4.75. These are
    too small because they started at 0, so Adam divides each by 1 − beta² at the second step.
    That gives m = 2.5/¾ and v = 4.75/(7/16).
    """
    first, second = path(lambda ps: Adam(ps, lr=1, betas=(0.5, 0.75), eps=1), [2, 4])
    assert first == approx(1 - 2 / (2 + 1))
    assert second == approx(first - (2.5 / 0.75) / ((4.75 / (7 / 16)) ** 0.5 + 1))


def test_updating_a_parameter_without_data_raises_an_error():
    """`p -= …` would only assign a new Value to the variable p, and leave the model unchanged."""
    p = MLP(1, [1]).parameters()[0]
    with pytest.raises(TypeError, match=r"p\.data -="):
        p -= 0.1 * p.grad


def test_mazurs_network_takes_the_published_step():
    """Take one step of gradient descent with Mazur's network from lesson 2.

    Mazur reports the slightly different loss 0.291027924, because his backward pass uses weights
    that he has already updated.
    """
    phi = [([[0.15, 0.2], [0.25, 0.3]], [0.35] * 2), ([[0.4, 0.45], [0.5, 0.55]], [0.6] * 2)]
    model = MLP.from_matrices(phi, "sigmoid", output_activation="sigmoid", bias_sign=+1)
    outputs = model([0.05, 0.10])
    assert [o.data for o in outputs] == approx([0.7513650695523157, 0.7729284653214625], 1e-14)

    E = mse(outputs, [0.01, 0.99])  # Mazur halves the sum, which for two outputs is the mean
    E.backward()
    assert E.data == approx(0.2983711087600027, 1e-14)
    first_weights = [layer.neurons[0].w[0].grad for layer in model.layers]
    assert first_weights == approx([0.0004385677344743467, 0.08216704056423077], 1e-12)

    SGD([w for layer in model.layers for n in layer.neurons for w in n.w], lr=0.5).step()
    assert mse(model([0.05, 0.10]), [0.01, 0.99]).data == approx(0.29102777369359933, 1e-14)
