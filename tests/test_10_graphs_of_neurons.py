"""A network is any directed graph of neurons. A cycle makes it recurrent."""

from pytest import approx

from micrograd_nn import MLP, SGD, Network, Neuron, fit, mse

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def linear(*w):
    return Neuron.from_weights(w, 0, "identity")


def test_five_nand_gates_make_a_half_adder_in_any_listing_order():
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


def test_an_mlp_is_a_special_case():
    model = MLP(2, [3, 2], seed=0)
    assert Network.from_mlp(model).predict(BITS) == model.predict(BITS)


def test_an_edge_on_a_cycle_carries_the_previous_steps_value_and_zero_at_first():
    """h(t) = x(t) + 10·h(t − 1)."""
    net = Network(["x"], {"h": (linear(1, 10), ["x", "h"])}, ["h"])
    assert not net.is_feed_forward
    assert net.run([[1], [2], [3]]) == [1, 12, 123]


def test_every_edge_of_a_cycle_is_delayed_and_no_other():
    """A pulse enters a at once, then takes a step to reach b and another to return."""
    neurons = {"out": (linear(1), ["b"]), "b": (linear(2), ["a"]), "a": (linear(1, 1), ["x", "b"])}
    net = Network(["x"], neurons, ["a", "out"])
    assert net.run([[1], [0], [0], [0]]) == [[1, 0], [0, 2], [2, 0], [0, 4]]


def test_a_weight_used_at_every_step_collects_a_gradient_from_each():
    """After the inputs 1, 2, 3 the state is w(u² + 2u + 3). At u = 10, ∂/∂u = 2u + 2."""
    neuron = linear(1, 10)
    Network(["x"], {"h": (neuron, ["x", "h"])}, ["h"]).run([[1], [2], [3]])[-1].backward()
    assert [w.grad for w in neuron.w] == [123, 22]


def test_a_feed_forward_graph_trains_with_fit():
    """The skip edge lets y = 2·relu(x) − x, which is |x|, be made from two neurons."""
    hidden, output = Neuron.from_weights([1], 0, "relu"), linear(0, 0)
    net = Network(["x"], {"h": (hidden, ["x"]), "y": (output, ["h", "x"])}, ["y"])
    fit(net, [-2, -1, 1, 2], [2, 1, 1, 2], loss=mse, optimizer=SGD(output.w, 0.2), epochs=300)
    assert [w.data for w in output.w] == approx([2, -1])
