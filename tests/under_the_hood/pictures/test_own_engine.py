"""`draw`, `explain` and `step_through` on Values of lesson 1's engine, which one_page.py shares."""

import math
import re

import pytest
from one_page import MLP, Value
from picture_texts import captions, texts

import micrograd_nn as library
from micrograd_nn import explain
from micrograd_nn.tensor import Tensor
from micrograd_nn.viz import draw, step_through
from micrograd_nn.viz.colours import HIGHLIGHT


def example(Value):
    a, b = Value(2.0, label="a"), Value(-3.0, label="b")
    y = (a * b + a).tanh() - b
    y.backward()
    return y


def test_the_table_and_the_diagram_equal_the_librarys():
    ours, theirs = example(Value), example(library.Value)
    assert str(explain(ours)) == str(explain(theirs))
    assert texts(draw(ours)) == texts(draw(theirs)) and captions(ours) == captions(theirs)


def test_a_power_shows_its_exponent_and_an_added_operation_its_slope():
    x = Value(2.0)
    y = Value(math.exp(2), (x,), (math.exp(2),)) ** 3
    table = str(explain(y))
    assert "y = v1 ** 3" in table and "v1 = f(2)" in table
    assert explain(y).steps[-1].total == pytest.approx(3 * math.exp(6))
    assert "y = v1 ** 3" in texts(draw(y)) and "7.389 ** 3 = 403.4" in "".join(captions(y))
    assert x.grad == 0


@pytest.mark.parametrize("show", [draw, explain, step_through])
@pytest.mark.parametrize(
    "formula",
    ["(w * 2 - 1) ** 2", "w + 1", "1 - w", "w**2", "1 / w", "w.tanh()", "named(w, 'ReLU', 3)"],
)
def test_a_graph_whose_weights_have_been_updated_is_not_shown(show, formula):
    w = Value(3.0)
    y = eval(formula, {"w": w, "named": lambda x, op, y: Value(y, (x,), (y,), op)})
    y.backward()
    explain(y)
    w.data -= 0.1
    with pytest.raises(ValueError, match="forward pass again"):
        show(y)


@pytest.mark.parametrize("p", [1e-3, 0.5, 0.995, 1])
def test_a_function_that_differs_from_the_librarys_on_purpose_is_shown(p):
    log = Value(math.log(p + 1e-7), (Value(p),), (1 / p,), "log")
    leaky = Value(0.1 * log.data, (log,), (0.1,), "relu")
    assert explain(leaky).steps[-1].total == pytest.approx(0.1 / p)


def test_a_leaf_without_a_label_is_shown_by_its_number_with_enough_digits():
    assert "y = 1.00001 - 1 = 1e-05" in "".join(captions(Value(1.00001) - 1))
    a = Value(3.0, label="a")
    table = str(explain(2 * a + 2 + Value(-3.0, (a,), (-1,), "-")))
    assert "v1 = a * 2" in table and "v2 = v1 + 2" in table and "#" not in table
    assert "w1 and w1#2" in " ".join(str(explain(MLP(1, [1, 1])([5]))).split())


@pytest.mark.parametrize("wrong", [-3.0, 0.0])
def test_a_wrong_grad_appears_beside_the_right_one_and_nowhere_else(wrong):
    a = Value(2.0)
    y = a * -3 + a
    assert "grad 1, but .grad is 0" in texts(draw(y))  # as if `self.grad = 1.0` were missing
    y.backward()
    a.grad = wrong
    assert [text for text in texts(draw(y)) if ".grad" in text] == [
        f"grad -2, but .grad is {wrong:g}"
    ]


@pytest.mark.parametrize("width", [1, 4], ids=["a box for each node", "a box for each neuron"])
def test_only_a_wrong_grad_is_highlighted(width):
    model = library.MLP(2, [width, 1], seed=0)
    y = model([1, 2])
    y.backward()
    assert HIGHLIGHT.lower() not in draw(y)._repr_svg_()
    model.parameters()[0].grad += 1
    assert draw(y)._repr_svg_().count(f'fill="{HIGHLIGHT.lower()}"') == 1


def test_a_wrong_slope_is_not_detected():
    x = Value(3.0)
    y = Value(9.0, (x,), (5.0,), "square")  # the correct slope is 6
    y.backward()
    shown = texts(draw(y))
    assert "grad 5" in shown and not any(".grad" in text for text in shown)


def test_a_network_and_a_long_chain_work():
    y = MLP(2, [2, 1])([1, 0])
    y.backward()
    assert not [text for text in texts(draw(y)) if ".grad" in text]
    x = Value(1.0)
    assert max(step.total for step in explain(sum([x] * 3000)).steps) == 3000


def test_a_missing_slope_names_the_operation():
    with pytest.raises(ValueError, match=r"mean has 2 inputs but 1 slopes"):
        explain(Value(1.5, (Value(1), Value(2)), (0.5,), "mean"))


@pytest.mark.parametrize("show", [draw, explain, step_through])
def test_any_other_object_is_named_by_module_and_class(show):
    other_engine = type("Value", (), {"__module__": "my_engine", "data": 1.0, "grad": 0.0})
    others = {"my_engine.Value": other_engine(), "builtins.list": [], "one_page.MLP": MLP(1, [1])}
    if show is not draw:
        others["micrograd_nn.tensor.tensor.Tensor"] = Tensor(1)
    for name, other in others.items():
        with pytest.raises(TypeError, match=re.escape(name)):
            show(other)
