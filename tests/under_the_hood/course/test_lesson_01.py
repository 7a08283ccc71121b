"""Lesson 1: backpropagation and a tiny autograd engine."""

import itertools
import math
import textwrap

from lessons import DEMOS, code_in_answers, figures, run
from pytest import approx


def test_the_neuron_learns_its_target(printed):
    assert figures(printed, "step 30: output +#") == approx([0.8], abs=0.01)


def test_backward_needs_the_topological_order(lesson):
    """y = u + u² with u = 2x has the gradient 2 + 8x. Only one of the six orders finds it."""

    def graph():
        x = lesson.Value(3.0)
        u = x + x
        square = u**2
        return x, [u + square, square, u]

    found = []
    for order in itertools.permutations(range(3)):
        x, nodes = graph()
        nodes[0].grad = 1.0
        for node in (nodes[i] for i in order):
            for source, slope in zip(node.inputs, node.slopes):
                source.grad += slope * node.grad
        found.append(x.grad)
    x, nodes = graph()
    nodes[0].backward()
    assert x.grad == found[0] == 26 and 26 not in found[1:]


def test_answer_1_exp_is_its_own_slope():
    method = textwrap.indent(code_in_answers("01"), "    ")
    x = run("01", ("    def tanh", f"{method}\n    def tanh")).Value(1.0)
    x.exp().backward()
    assert x.grad == approx((math.exp(1 + 1e-6) - math.e) / 1e-6) == approx(2.718, abs=5e-4)


def test_answer_2_without_accumulation_a_loses_one_of_its_paths():
    found = run("01", ("x.grad +=", "x.grad ="), until="y.backward()")
    assert (found.a.grad, found.b.grad) == (-3, 2)


def test_answer_3_the_inner_node_passes_on_its_old_gradient_again():
    found = run("01", ("y.backward()", "y.backward(); y.backward()"), until="y.backward()")
    assert (found.y.inputs[0].grad, found.a.grad) == (2, -7)


def one_page(layers, seed):
    """The variables of one_page.py, after it has run with these layers and this seed."""
    code, names = (DEMOS / "one_page.py").read_text("utf-8"), {"__name__": "__main__"}
    for old, new in [("MLP(2, [8, 1])", f"MLP(2, {layers})"), ("seed(0)", f"seed({seed})")]:
        assert old in code
        code = code.replace(old, new)
    exec(code, names)
    return names


def test_answer_4_the_network_has_33_parameters():
    assert len(one_page([8, 1], seed=0)["model"].parameters()) == 33


def test_answer_5_one_neuron_always_predicts_a_half(seed):
    found = one_page([1], seed)
    assert [p.data for p in found["model"].parameters()] == approx([0, 0, -0.5], abs=1e-4)
    assert found["loss"].data == approx(0.5**2)
