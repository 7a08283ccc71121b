"""Which inputs are accepted as numbers, and how a node is formatted."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import micrograd_nn as nn
from micrograd_nn import Value, explain, tanh
from micrograd_nn.tensor import Tensor


def test_a_node_takes_attributes_of_your_own(node):
    p = node(1)
    p.m = p.g = 0.25
    (3 * p).backward()
    assert (p.m, p.g, p.grad) == (0.25, 0.25, 3)


@pytest.mark.parametrize("shown", ["(a+b)", "(a / b)", "(-a)", "(w[0]*x)", "w[0]", "1e-06"])
def test_only_a_label_that_is_a_formula_is_put_in_brackets(shown):
    label = shown.strip("()")
    assert f"y = {shown} * c" in str(explain(Value(1, label) * Value(2, "c")))


def test_item_needs_one_entry():
    assert [type(x.item()) for x in (Value(1), Tensor([[1]]))] == [float, float]
    with pytest.raises(ValueError, match="one entry"):
        Tensor([1, 2]).item()


@pytest.mark.parametrize(
    "one", [1, True, np.True_, np.float32(1), np.uint8(1), np.array(1.0), Fraction(1), Decimal(1)]
)
def test_any_real_number_becomes_a_float(node, one):
    y = node(one) + one
    assert y.data == 2 and np.asarray(y.data).dtype == np.float64


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ("3", TypeError),
        (1j, TypeError),
        (np.complex128(1j), TypeError),
        (None, TypeError),
        (math.nan, ValueError),
        (math.inf, ValueError),
        (-math.inf, ValueError),
    ],
)
def test_anything_else_is_rejected(node, bad, error):
    for attempt in (node, lambda x: node(1) * x, tanh, nn.heaviside, nn.Layer(1, 1)):
        with pytest.raises(error):
            attempt(bad)


def test_numpy_scalars_neither_wrap_around_nor_cut_the_graph(node):
    assert node(np.uint8(200)) + np.uint8(100) == 300
    x = node(2)
    (np.float64(2) * x ** np.int64(3)).backward()
    assert x.grad == 24


def test_a_value_formats_as_its_number():
    assert f"{Value(2):.2f} {Value(2, 'x').detach()}" == "2.00 Value(2.0, label='x')"


@pytest.mark.parametrize("name", ["exp", "log", "sqrt", "sin", "cos", *nn.nn.ACTIVATIONS])
def test_a_method_applies_the_function_of_the_same_name(name):
    function, y = getattr(nn, name), getattr(Value(2), name)()
    assert y.op is function and function.name == name
    assert type(y.data) is type(function(2)) is float


def test_the_result_of_an_operation_becomes_a_float():
    assert repr(nn.Op("step", lambda x: x > 0, None)(Value(2))) == "Value(1.0)"
