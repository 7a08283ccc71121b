"""`draw`, `explain` and `step_through` on Values of lesson 1's engine, which one_page.py shares."""

import math
import re
from types import SimpleNamespace

import numpy as np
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


def named(op, y, *inputs):
    """Return the result y of an operation that a student has added."""
    return Value(y, inputs, [1] * len(inputs), op)


@pytest.mark.parametrize(
    ("formula", "change"),
    [
        *((f, 1e-5) for f in ["w * 2", "w + 1", "w - 1", "w**2", "w**0.5", "1 / w", "w.tanh()"]),
        ("w**1e-05", 1),
        ("w * 1e-9", 0.1),
        ("Value(5).tanh() * w", 0.1),
        ("named('ReLU', 1.5, w)", 0.005),
        ("named('log', math.log(1.5), w)", 2),
    ],
)
def test_a_graph_whose_weights_have_been_updated_is_not_shown(formula, change):
    w = Value(1.5)
    y = eval(formula)
    explain(y)
    w.data -= change
    for show in (draw, explain, step_through):
        with pytest.raises(ValueError, match="forward pass"):
            show(y)


def test_any_engine_whose_nodes_have_the_four_fields_works():
    fields = {"data": 2, "grad": 0, "inputs": [], "slopes": []}
    y = SimpleNamespace(data=6, grad=0, inputs=Value(2), slopes=3)  # (x) in place of (x,)
    assert "y = f(2)" in str(explain(y)) and explain(y).steps[0].total == 3
    explain(SimpleNamespace(**fields))
    for missing in fields:
        with pytest.raises(TypeError, match="SimpleNamespace"):
            explain(SimpleNamespace(**{k: v for k, v in fields.items() if k != missing}))


@pytest.mark.parametrize("p", [1e-3, 0.5, 0.995, 1])
def test_a_function_that_differs_from_the_librarys_on_purpose_is_shown(p):
    log = Value(math.log(p + 1e-7), (Value(p),), (1 / p,), "log")
    leaky = Value(0.1 * log.data, (log,), (0.1,), "relu")
    assert explain(leaky).steps[-1].total == pytest.approx(0.1 / p)


def test_a_weight_that_has_become_a_float32_is_not_taken_for_an_updated_one():
    w = Value(0.0)
    w.data = np.float32(0.3)
    assert explain((w - 0.299) * 0.1).steps[0].slope == 0.1


def test_a_leaf_without_a_label_is_shown_by_its_number_with_enough_digits():
    assert "y = 1.00001 - 1 = 1e-05" in "".join(captions(Value(1.00001) - 1))
    a = Value(3.0, label="a")
    assert "y = 1.00001 - 1 " in str(explain(Value(1.00001) - 1))
    assert "y = 0.3333 * a" in str(explain(Value(1 / 3) * a))
    assert list(explain(a * 7).names.values()) == ["a", "7", "y"]
    table = str(explain(2 * a + 2 + Value(-3.0, (a,), (-1,), "-")))
    assert "v1 = a * 2" in table and "v2 = v1 + 2" in table and "#" not in table
    assert "w1#2" in str(explain(MLP(1, [1, 1])([5]))).partition("Note")[2]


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
    assert HIGHLIGHT not in str(draw(y).graph)
    model.parameters()[0].grad += 1
    (cell,) = re.findall(f'bgcolor="{HIGHLIGHT}">(.*?)</td>', str(draw(y).graph))
    assert ".grad" in cell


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
    assert max(step.total for step in explain(sum([x] * 1200)).steps) == 1200


@pytest.mark.parametrize("count", [1, 3])
def test_a_wrong_number_of_slopes_names_the_operation(count):
    with pytest.raises(ValueError, match=f"mean.* 2 inputs.* {count} slopes"):
        explain(Value(1.5, (Value(1), Value(2)), [0.5] * count, "mean"))


@pytest.mark.parametrize("show", [draw, explain, step_through])
def test_any_other_object_is_named_by_module_and_class(show):
    other_engine = type("Value", (), {"__module__": "my_engine", "data": 1.0, "grad": 0.0})
    others = {"my_engine.Value": other_engine(), "builtins.list": [], "one_page.MLP": MLP(1, [1])}
    if show is not draw:
        others["micrograd_nn.tensor.tensor.Tensor"] = Tensor(1)
    for name, other in others.items():
        with pytest.raises(TypeError, match=re.escape(name)):
            show(other)
