"""A `Network` connects neurons in any directed graph. If the graph has a cycle, it is an RNN."""

from pytest import approx

from micrograd_nn import MLP, SGD, Network, Neuron, fit, mse

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def linear(*w):
    """A neuron that outputs the weighted sum of its inputs, with the weights w and no bias."""
    return Neuron.from_weights(w, 0, "identity")


def test_five_nand_gates_make_a_half_adder_in_whatever_order_they_are_listed():
    """A NAND gate outputs 0 only if both inputs are 1. A half adder adds two bits in binary."""
    nand = Neuron.from_weights([-2, -2], 3, "heaviside", bias_sign=+1)
    gates = {
        "sum": (nand, ["p", "q"]),
        "carry": (nand, ["n", "n"]),
        "p": (nand, ["a", "n"]),
        "q": (nand, ["b", "n"]),
        "n": (nand, ["a", "b"]),
    }
    adder = Network(["a", "b"], gates, ["carry", "sum"])
    assert adder.is_feed_forward
    assert adder.predict(BITS) == [[0, 0], [0, 1], [0, 1], [1, 0]]


def test_an_mlp_is_a_special_case_of_a_network():
    phi = [([[1, 2], [3, -4]], [0.5, -1]), ([[5, 6]], [7])]
    for sign in (-1, +1):
        model = MLP.from_matrices(phi, "tanh", bias_sign=sign)
        assert Network.from_mlp(model).predict(BITS) == model.predict(BITS)


def test_an_edge_on_a_cycle_carries_the_value_from_the_previous_time_step():
    """The hidden state is h(t) = x(t) + 10·h(t − 1). Before the first time step, h is 0."""
    net = Network(["x"], {"h": (linear(1, 10), ["x", "h"])}, ["h"])
    assert not net.is_feed_forward
    assert net.run([[1], [2], [3]]) == [1, 12, 123]


def test_only_the_edges_on_a_cycle_are_delayed():
    """The edges from a to b and from b to a form a cycle, so each takes one time step.

    The edges from x to a and from b to out are not on a cycle, so they have no delay.
    """
    neurons = {"out": (linear(1), ["b"]), "b": (linear(2), ["a"]), "a": (linear(1, 1), ["x", "b"])}
    net = Network(["x"], neurons, ["a", "out"])
    assert net.run([[1], [0], [0], [0]]) == [[1, 0], [0, 2], [2, 0], [0, 4]]


def test_a_weight_used_at_every_time_step_sums_the_gradients_from_all_steps():
    """The neuron computes h(t) = w·x(t) + u·h(t − 1), with w = 1 and u = 10.

    After the inputs 1, 2 and 3, the hidden state is h = w(u² + 2u + 3).
    So ∂h/∂w = u² + 2u + 3 = 123, and ∂h/∂u = w(2u + 2) = 22.
    """
    neuron = linear(1, 10)
    Network(["x"], {"h": (neuron, ["x", "h"])}, ["h"]).run([[1], [2], [3]])[-1].backward()
    assert [w.grad for w in neuron.w] == [123, 22]


def test_fit_can_train_a_feedforward_network():
    """The output neuron reads x directly, as well as the hidden neuron h = relu(x).

    With this skip connection, two neurons are enough to learn |x|, which is 2·relu(x) − x.
    """
    hidden, output = Neuron.from_weights([1], 0, "relu"), linear(0, 0)
    net = Network(["x"], {"h": (hidden, ["x"]), "y": (output, ["h", "x"])}, ["y"])
    fit(net, [-2, -1, 1, 2], [2, 1, 1, 2], loss=mse, optimizer=SGD(output.w, 0.2), epochs=300)
    assert [w.data for w in output.w] == approx([2, -1])
