"""`Network` on random and on large graphs."""

import functools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from micrograd_nn import Network, Neuron, gradcheck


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


def test_ten_thousand_neurons_and_ten_thousand_steps():
    chain = {f"n{i}": (linear(1), [f"n{i - 1}"]) for i in range(10_000, 0, -1)}
    assert Network(["n0"], chain, ["n10000"])([7]) == 7
    counter = linear(1, 1)
    Network(["x"], {"h": (counter, ["x", "h"])}, ["h"]).run([1] * 10_000)[-1].backward()
    assert counter.w[0].grad == 10_000


@pytest.mark.parametrize(
    ("inputs", "neurons", "outputs", "words"),
    [
        (["x"], {"h": (linear(1), ["z"])}, ["h"], "'z' as a source of 'h'"),
        (["x"], {"h": (linear(1), ["x"])}, ["z"], "'z' as an output"),
        (["x"], {"x": (linear(1), ["x"])}, ["x"], "'x' is repeated"),
        (["x", "x"], {"h": (linear(1), ["x"])}, ["h"], "'x' is repeated"),
        (["x"], {"h": (linear(1, 1), ["x"])}, ["h"], "'h' has 2 weights but 1 sources"),
        ("x", {"h": (linear(1), ["x"])}, ["h"], "list of names"),
        (["x"], {"h": linear(1)}, ["h"], "must be a pair"),
    ],
)
def test_bad_wiring_is_named(inputs, neurons, outputs, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Network(inputs, neurons, outputs)


def test_a_recurrent_network_takes_sequences_only():
    with pytest.raises(ValueError, match=r"net\.run"):
        Network(["x"], {"h": (linear(1, 1), ["x", "h"])}, ["h"]).predict([[1], [2]])
