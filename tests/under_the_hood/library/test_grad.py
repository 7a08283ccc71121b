"""`grad`: the arguments that it accepts, and its errors when part of a gradient would be lost."""

import numpy as np
import pandas as pd
import pytest

import micrograd_nn as nn
from micrograd_nn import MLP, Neuron, Value, grad, tanh
from micrograd_nn.tensor import Tensor


def test_grad_rejects_a_function_that_uses_a_parameter_directly():
    model = MLP.from_matrices([([[3]], [1])], "tanh")
    earlier = model([1])

    def penalty(ps):
        return sum(p * p for p in ps)

    for f in (lambda ps: model([1]) ** 2 + penalty(ps), lambda ps: earlier + penalty(ps)):
        for derivative in (grad(f), grad(lambda ps, f=f: grad(f)(ps)[0])):
            with pytest.raises(ValueError, match="from_matrices"):
                derivative(model.parameters())

    def rebuilt(ps):
        twin = MLP.from_matrices([([ps[:1]], ps[1:])], "tanh")
        return twin([1]) ** 2 + penalty(twin.parameters())

    assert grad(rebuilt)(model.parameters()) == [4 + 6, -4 + 2]
    assert grad(lambda ps: grad(rebuilt)(ps)[0])(model.parameters()) == [4, -2]


def test_grad_uses_the_numbers_of_the_forward_pass():
    def f(x):
        b, e = Value(7), nn.exp(x)
        y = x * b + e + nn.dot([x], [b]) + x * x
        b.data = e.data = x.data = 100
        return y

    assert (grad(f)(0), grad(grad(f))(0)) == (7 + 1 + 7, 1 + 2)


def test_a_slope_that_fails_names_its_step_even_if_grad_does_not_need_it():
    assert grad(lambda x: x**3)(-2) == 12
    with pytest.raises(ValueError, match=r"\*\*.*no slope.*plain number"):
        grad(lambda x: x ** Value(3))(-2)


@pytest.mark.parametrize("form", [np.array, pd.Series])
def test_an_array_argument_supports_array_arithmetic_inside_grad(form):
    assert grad(lambda v: sum((2 * v) ** 2) + v[0])(form([1, 2])).tolist() == [8 + 1, 16]


def test_grad_passes_on_the_other_arguments_and_does_not_differentiate_them():
    w = Value(3)
    assert grad(lambda a, b, c: a * (b - c))(w, w, 1) == 2
    assert grad(lambda w, scale=1, x=0: scale * w * w + x * w)(3.0, scale=2, x=1) == 13


@pytest.mark.parametrize("form", [list, np.array])
def test_the_gradient_at_a_matrix_is_a_matrix(form):
    def determinant(A):
        return A[0][0] * A[1][1] - A[0][1] * A[1][0]

    A = form([[1, 2], [3, 4]])
    first, second = grad(determinant)(A), grad(lambda A: grad(determinant)(A)[0][0])(A)
    assert type(first) is type(second) is type(A)
    assert np.array([first, second]).tolist() == [[[4, -3], [-2, 1]], [[0, 0], [0, 1]]]


def test_the_gradient_for_a_whole_network_has_the_structure_of_phi():
    phi = [(np.array([[2, 3]]), [5])]
    [[A, b]] = grad(lambda phi: MLP.from_matrices(phi, "tanh")([7, 11]))(phi)
    assert (A.tolist(), b) == ([[7, 11]], [-1])


def test_f_may_edit_the_list_that_it_is_given():
    assert grad(lambda v: 2 * v.pop() + v.pop())([0, 0]) == [1, 2]


@pytest.mark.parametrize("f", [lambda x: x * x, nn.tanh, lambda x: Neuron(1)([x]), grad(nn.exp)])
def test_a_node_put_into_data_is_named_with_a_remedy_that_works(f):
    x, y = Value(3), Value(3)
    x.data -= grad(f)(x)
    with pytest.raises(TypeError, match=r"\.data holds a node.*\.data of every node"):
        f(x)
    y.data -= grad(f)(y).data
    assert type(f(y).data) is float


def test_a_node_put_into_data_by_a_plain_update_does_not_blame_grad():
    p = Value(3)
    p.data = p - 0.1 * p.grad
    with pytest.raises(TypeError, match=r"p\.data = p\.data - ") as caught:
        p * p
    assert "`grad`" not in str(caught.value) and "grad(" not in str(caught.value)


@pytest.mark.parametrize(
    ("f", "x", "words"),
    [(tanh, Tensor([1]), "scalar"), (lambda x: Tensor(1), 1, "scalar"), (lambda x: [x], 1, "sum")],
)
def test_grad_is_for_scalars_only(f, x, words):
    with pytest.raises(TypeError, match=words):
        grad(f)(x)


def test_each_derivative_is_a_new_value_even_if_it_is_constant():
    b = Value(7)
    slopes = [*grad(lambda v: v[0] * b + v[1] * b - v[2])([1, 2, 3, 4]), grad(lambda x: 5)(1)]
    assert [slope.data for slope in slopes] == [7, 7, -1, 0, 0] and len({b, *slopes}) == 6
    assert grad(lambda v: b)([]) == [] and grad(lambda x: x * b)(1) is not b


def test_a_step_that_does_not_depend_on_the_argument_needs_no_slope():
    zero = Value(0)
    earlier = nn.sqrt(zero)
    assert grad(lambda x: x * (earlier + nn.sqrt(zero) + 2))(zero) == 2


def test_the_gradient_for_weights_needs_a_model_built_from_the_argument():
    neuron = Neuron.from_weights([2], 0, "identity")
    with pytest.raises(ValueError, match="from_weights"):
        grad(lambda w: neuron([3]))(neuron.w)
    assert grad(lambda w: Neuron.from_weights(w, 0, "identity")([3]))(neuron.w) == [3]
