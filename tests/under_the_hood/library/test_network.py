"""`Network` on random and on large graphs."""

import functools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from micrograd_nn import MLP, Network, Neuron, Value, gradcheck
from micrograd_nn.tensor import TensorMLP


def linear(*w):
    return Neuron.from_weights(w, 0, "identity")


@given(
    st.lists(st.lists(st.sampled_from("xabcde"), min_size=1, max_size=3), min_size=5, max_size=5)
)
def test_random_graphs_follow_the_definition_of_delayed_edges(wiring):
    sources = dict(zip("abcde", wiring, strict=True))
    upstream = {name: set(sources.get(name, [])) for name in "xabcde"}
    for _ in range(5):
        upstream = {n: up.union(*(upstream[s] for s in up)) for n, up in upstream.items()}

    @functools.cache
    def value(name, t):
        if t < 0 or name == "x":
            return t + 1
        return sum(value(s, t - (name in upstream[s])) for s in sources[name])

    neurons = {name: (linear(*[1] * len(s)), s) for name, s in sources.items()}
    net = Network(["x"], neurons, list("abcde"))
    assert net.run([1, 2, 3]) == [[value(name, t) for name in "abcde"] for t in range(3)]
    assert net.is_feed_forward == all(name not in upstream[name] for name in upstream)


def test_gradients_through_time_match_finite_differences():
    def last_output(u, v, b):
        neurons = {
            "g": (Neuron.from_weights(u, b, "tanh"), ["x", "g", "h"]),
            "h": (Neuron.from_weights(v, b, "sigmoid"), ["g", "h"]),
        }
        return Network(["x"], neurons, ["h"]).run([1, -1, 0.5, 2, 0])[-1]

    assert gradcheck(last_output, [0.5, -0.8, 1.1], [1.3, 0.4], 0.2) is None


def test_long_chains_and_long_sequences_need_no_recursion():
    chain = {f"n{i}": (linear(1), [f"n{i - 1}"]) for i in range(1500, 0, -1)}
    assert Network(["n0"], chain, ["n1500"])([7]) == 7
    counter = linear(1, 1)
    Network(["x"], {"h": (counter, ["x", "h"])}, ["h"]).run([1] * 1500)[-1].backward()
    assert counter.w[0].grad == 1500


@pytest.mark.parametrize(
    ("inputs", "neurons", "outputs", "words"),
    [
        (["x"], {"h": (linear(1), ["z"])}, ["h"], "'z' as a source of 'h'"),
        (["x"], {"h": (linear(1), ["x"])}, ["z"], "'z' as an output"),
        (["x"], {"x": (linear(1), ["x"])}, ["x"], "'x' is repeated"),
        (["x", "x"], {"h": (linear(1), ["x"])}, ["h"], "'x' is repeated"),
        (["x"], {"h": (linear(1, 1), ["x"])}, ["h"], "'h' has 2 weights but 1 sources"),
        ("x", {"h": (linear(1), ["x"])}, ["h"], "list of names"),
        (["x"], {"h": (linear(1), ["x", "x"])}, ["h"], "'h' has 1 weights but 2 sources"),
        (["x"], {"h": (linear(1), "x")}, ["h"], "sources of 'h'"),
        (["x"], {"h": (linear(1), ["x"])}, ["h", 0], "outputs"),
        (["x"], [(linear(1), ["x"])], ["h"], "dict"),
        (["x"], {"h": (["x"], linear(1))}, ["h"], "pair"),
        (["x"], {"h": (linear(1), ["x"], ["x"])}, ["h"], "pair"),
        (["x"], {0: (linear(1), ["x"])}, ["x"], "keys"),
        (["x"], {"h": linear(1)}, ["h"], "must be a pair"),
    ],
)
def test_bad_wiring_is_named(inputs, neurons, outputs, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Network(inputs, neurons, outputs)


def test_a_recurrent_network_takes_sequences_only_and_starts_each_one_afresh():
    neurons = {"h": (linear(1, 10), ["x", "h"]), "g": [Neuron(1, bias_sign=+1), ["u"]]}
    net = Network(["x", "u", "v"], neurons, ["h"])
    assert net.run([[1, 0, 0], [2, 0, 0]]) == net.run([[1, 5, 6], [2, 7, 8]]) == [1, 12]
    assert repr(net) == "Network(inputs=3, neurons=2, outputs=1, recurrent, bias_sign=+1/-1)"
    with pytest.raises(ValueError, match=r"net\.run"):
        net.predict([[1, 2, 3]])
    for x in ([1, 2], [1, 2, 3, 4]):
        with pytest.raises(ValueError, match=f"3 inputs.* {len(x)}"):
            net.run([x])


def test_gradients_reach_the_inputs_and_the_weights_are_named_after_their_neuron():
    x, neuron = Value(5), linear(2, Value(3, "mine"))
    h, same, plain = Network(["x", "u"], {"h": (neuron, ["u", "x"])}, ["h", "x", "u"])([x, 7])
    (h + 10 * same + 100 * plain).backward()
    assert (x.grad, plain.grad) == (3 + 10, 100)
    assert [p.label for p in neuron.parameters()] == ["h.w[0]", "mine", "h.b"]


def test_from_mlp_copies_the_weights_and_each_neurons_own_settings():
    model = MLP.from_matrices([([[1, 2], [3, 4]], [5, 6])], "tanh")
    edited = model.layers[0].neurons[1]
    edited.activation, edited.bias_sign = abs, +1
    net = Network.from_mlp(model)
    assert net([-10, -100]) == [-210 - 5, abs(-430 + 6)]
    assert set(net.parameters()).isdisjoint(model.parameters())
    assert list(net.neurons) == ["n1_0", "n1_1"] and "feed-forward" in repr(net)
    with pytest.raises(TypeError, match="to_mlp"):
        Network.from_mlp(TensorMLP(2, [2]))
