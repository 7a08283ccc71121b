"""`gradcheck` accepts correct slopes and detects wrong ones, at large and small arguments."""

import numpy as np
import pytest

from micrograd_nn import Op, cross_entropy, exp, gradcheck, log, ops, relu, sin, sqrt, tanh
from micrograd_nn.tensor import Tensor

CASES = [(op, x) for op in (log, sqrt) for x in (1e-30, 1e-9, 1e-3, 1, 1e9, 1e100)]
CASES += [(op, x) for op in (exp, sin, tanh, ops.softplus) for x in (-5, 0, 1e-12, 3)]
CASES += [(exp, 700), (exp, -300), (sin, 1e6), (relu, 1e-8), (ops.sigmoid, -40)]
CASES += [(Op("cube", lambda x: x**3, lambda y, x: (3 * x**2,)), x) for x in (1e-8, -1e8)]


@pytest.mark.parametrize(("op", "x"), CASES)
def test_a_slope_that_is_a_tenth_of_a_percent_off_is_caught(op, x):
    wrong = Op("wrong", op, lambda y, x: (1.001 * op.slopes(y, x)[0],))
    for point in (x, np.array([x])):
        gradcheck(op, point)
        with pytest.raises(AssertionError, match=r"constant factor: 1\.00"):
            gradcheck(wrong, point)


@pytest.mark.parametrize(
    ("f", "x"),
    [
        (tanh, 30),
        (sin, 1e11),
        (lambda x: sin(x * x), 1e5),
        (relu, -1e-8),
        (lambda x: x**2, 0),
        (lambda x: x**3, 0),
        (lambda x: x + 1e12, 1),
        (lambda x: (x + 1e6) - 1e6, 0.1),
        (lambda x: 1 - x.cos(), 1e-6),
        (lambda x: log(1 + x), 1e-14),
        (lambda x: tanh(1e6 * x), 1e-7),
        (lambda x: cross_entropy([x, 0], 0), 33),
        (lambda x: cross_entropy([x, 0], 0), 50),
        (lambda x: 5, 1),
    ],
)
def test_hard_but_right_slopes_raise_no_alarm(f, x):
    assert gradcheck(f, x) is None


@pytest.mark.parametrize("f", [abs, relu, ops.heaviside, lambda x: x**1.5, lambda x: relu(x) + 100])
def test_a_point_without_a_derivative_is_called_a_kink(f):
    with pytest.raises(AssertionError, match="kink"):
        gradcheck(f, 0)


def product(slopes):
    return Op("product", lambda a, b: a * b, slopes)


@pytest.mark.parametrize(
    ("f", "point", "words"),
    [
        (product(lambda y, a, b: (b, 1.00003 * a)), (2, 3), r"argument 2\D*2\.00006\D*2\. "),
        (product(lambda y, a, b: (b / 2, a)), (0, 3), r"factor: 0\.5 "),
        (product(lambda y, a, b: (b + a / 100, a)), (2, 3), "formula"),
        (product(lambda y, a, b: (a, b)), (2, -2), "swapped.*flipped"),
        (product(lambda y, a, b: (-b, a)), (2, -2), "^(?!.*swapped).*flipped"),
        (product(lambda y, a, b: (a, 7)), (2, 3), "^(?!.*swapped)"),
        (product(lambda y, a, b: (7, b)), (2, 3), "^(?!.*swapped)"),
        (lambda a, b: a + b.data, (2, 0), "argument 2.*cut"),
        (lambda a: abs(a) + 3 * a, (0,), r"kink.* 2 .*left.* 4 .*right"),
        (lambda a, b: abs(b - 4) / 100 + a * b, (1, 4), "argument 2 = 4.*kink"),
        (lambda a, A: a * A[0][0] + A[0][1].data, (1, [[2, 3]]), r"argument 2\[0\]\[1\]"),
        (lambda a, b: [a - a.data + b.data, b - b.data + a.data], (2, 3), "argument 1"),
        (lambda a: [a, [a, a.data]], (2,), "cut"),
        (lambda a: a.data, (2,), "cut"),
    ],
)
def test_the_message_gives_the_entry_the_two_slopes_and_the_cause(f, point, words):
    with pytest.raises(AssertionError, match=words):
        gradcheck(f, *point)


def test_for_a_tensor_the_entry_is_named_and_no_gradient_is_touched():
    bystander = Tensor([1, 2])
    with pytest.raises(AssertionError, match=r"argument 1\[1\]\[0\].*cut"):
        gradcheck(lambda x: x[0] * bystander + x.data[1, 0], Tensor([[1, 2], [3, 4]]))
    assert not bystander.grad.any()


def test_a_model_is_checked_through_its_own_parameters_and_left_as_it_was(backend):
    flipped = Op("flipped", exp, lambda y, x: (-y,))
    right, wrong = backend(2, [2, 1], seed=0), backend(2, [2, 1], flipped, seed=0)
    gradcheck(lambda _: right([1, 2]) ** 2, right.parameters())
    with pytest.raises(AssertionError, match="sign looks flipped"):
        gradcheck(lambda _: wrong([1, 2]) ** 2, wrong.parameters())
    assert right.matrices() == wrong.matrices() == backend(2, [2, 1], seed=0).matrices()
