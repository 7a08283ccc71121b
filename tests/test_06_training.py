"""Training repeats three steps: forward, backward, update."""

import pytest
from pytest import approx

from micrograd_nn import MLP, SGD, Adam, Neuron, Value, bce, bce_with_logits, fit, mse

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def path(make_optimizer, gradients):
    """Where a weight that starts at 1 goes, when it is given these gradients in turn."""
    w = Value(1)
    optimizer, visited = make_optimizer([w]), []
    for w.grad in gradients:
        optimizer.step()
        visited.append(w.data)
    return visited


def test_gradient_descent_steps_against_the_gradient():
    assert path(lambda ps: SGD(ps, lr=0.25), [2, -4]) == [1 - 0.5, 1 - 0.5 + 1]


def test_momentum_remembers_earlier_gradients():
    """The velocity is 2, then ½·2 + 2 = 3, then ½·3 + 0 = 1.5."""
    assert path(lambda ps: SGD(ps, lr=1, momentum=0.5), [2, 2, 0]) == [-1, -4, -5.5]


def test_weight_decay_shrinks_a_weight_that_has_no_gradient():
    """w ← w − lr · decay · w = ¾ w."""
    assert path(lambda ps: SGD(ps, lr=0.5, weight_decay=0.5), [0, 0]) == [0.75, 0.75**2]


def test_adams_first_step_is_lr_whatever_the_size_of_the_gradient():
    """After the correction m = g and v = g², so the step is lr · g/|g|."""
    for g in (0.01, 1000):
        assert path(lambda ps: Adam(ps, lr=0.1), [g]) == approx([0.9], 1e-6)


def test_adam_divides_the_mean_gradient_by_its_root_mean_square():
    """With β = (½, ¾) and gradients 2, 4: m = 2.5/¾ and v = 4.75/(7/16) at the second step."""
    first, second = path(lambda ps: Adam(ps, lr=1, betas=(0.5, 0.75), eps=1), [2, 4])
    assert first == approx(1 - 2 / (2 + 1))
    assert second == approx(first - (2.5 / 0.75) / ((4.75 / (7 / 16)) ** 0.5 + 1))


def test_an_update_must_change_data_because_minus_equals_only_rebinds_a_name():
    p = MLP(1, [1]).parameters()[0]
    with pytest.raises(TypeError, match=r"p\.data -="):
        p -= 0.1 * p.grad


def test_mazurs_network_takes_the_published_step():
    """The post's 0.291027924 differs because it goes back through weights already updated."""
    phi = [([[0.15, 0.2], [0.25, 0.3]], [0.35] * 2), ([[0.4, 0.45], [0.5, 0.55]], [0.6] * 2)]
    model = MLP.from_matrices(phi, "sigmoid", output_activation="sigmoid", bias_sign=+1)
    outputs = model([0.05, 0.10])
    assert [o.data for o in outputs] == approx([0.7513650695523157, 0.7729284653214625], 1e-14)

    E = mse(outputs, [0.01, 0.99])  # with two outputs, the mean is Mazur's ½Σ
    E.backward()
    assert E.data == approx(0.2983711087600027, 1e-14)
    first_weights = [layer.neurons[0].w[0].grad for layer in model.layers]
    assert first_weights == approx([0.0004385677344743467, 0.08216704056423077], 1e-12)

    SGD([w for layer in model.layers for n in layer.neurons for w in n.w], lr=0.5).step()
    assert mse(model([0.05, 0.10]), [0.01, 0.99]).data == approx(0.29102777369359933, 1e-14)


def test_fit_returns_the_loss_before_each_epochs_step():
    """y = wx − b from 0, toward 4 at x = 1. Each step of ⅛ moves w and b by ¼ of the error."""
    model = MLP.from_matrices([([[0]], [0])], "identity")
    optimizer = SGD(model.parameters(), lr=0.125)
    assert fit(model, [[1]], [4], loss=mse, optimizer=optimizer, epochs=3) == [4**2, 2**2, 1**2]


def test_one_sigmoid_neuron_learns_probabilities():
    """At x = 0 one patient in four is ill, and at x = 1 three in four."""
    neuron, X, y = Neuron(1, "sigmoid", seed=0), [[0]] * 4 + [[1]] * 4, [1, 0, 0, 0, 1, 1, 1, 0]
    fit(neuron, X, y, loss=bce, optimizer=SGD(neuron.parameters(), lr=4), epochs=200)
    assert neuron.predict([[0], [1]]) == approx([0.25, 0.75], 1e-4)


def test_squashing_twice_is_refused():
    """σ(σ(z)) lies between 0.5 and 0.73, so such a model could never say 'no'."""
    neuron = Neuron(2, "sigmoid")
    optimizer = SGD(neuron.parameters(), 0.1)
    with pytest.raises(ValueError, match="already squashed"):
        fit(neuron, BITS, [0, 0, 0, 1], loss=bce_with_logits, optimizer=optimizer, epochs=1)


def test_a_hidden_layer_learns_xor_from_almost_any_start():
    learned = 0
    for seed in range(20):
        model = MLP(2, [4, 1], seed=seed)
        optimizer = Adam(model.parameters(), lr=0.05)
        fit(model, BITS, [0, 1, 1, 0], loss=mse, optimizer=optimizer, epochs=300)
        learned += model.predict(BITS) == approx([0, 1, 1, 0], abs=0.1)
    assert learned >= 19
