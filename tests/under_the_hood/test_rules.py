"""The rules for edge cases, which are the same on both backends."""

import copy
import gc
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from micrograd_nn import Neuron, Op, Value, dot, exp, grad, log, maximum, sqrt, tanh
from micrograd_nn.tensor import Tensor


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
        (None, TypeError),
        (math.nan, ValueError),
        (-math.inf, ValueError),
    ],
)
def test_anything_else_is_refused(node, bad, error):
    for attempt in (lambda: node(bad), lambda: node(1) * bad, lambda: tanh(bad)):
        with pytest.raises(error):
            attempt()


def test_numpy_scalars_neither_wrap_around_nor_cut_the_graph(node):
    assert node(np.uint8(200)) + np.uint8(100) == 300
    x = node(2)
    (np.float64(2) * x ** np.int64(3)).backward()
    assert x.grad == 24


@pytest.mark.parametrize(
    ("f", "x", "error", "words"),
    [
        (lambda x: 1 / x, 0, ZeroDivisionError, "1.0 / 0.0"),
        (lambda x: x / x, 0, ZeroDivisionError, "0.0 / 0.0"),
        (lambda x: x**-1, 0, ZeroDivisionError, "0.0 ** (-1.0)"),
        (log, 0, ValueError, "log(0.0)"),
        (sqrt, -1, ValueError, "sqrt(-1.0)"),
        (lambda x: x**0.5, -4, ValueError, "(-4.0) ** 0.5"),
        (lambda x: x**2.5, -1e300, ValueError, "** 2.5"),
        (exp, 710, OverflowError, "exp(710.0)"),
        (lambda x: x * x, 1e200, OverflowError, "1e+200 * 1e+200"),
        (lambda x: x**2, 1e200, OverflowError, "1e+200 ** 2.0"),
    ],
)
def test_a_forward_fault_names_the_operation_and_its_operands(node, f, x, error, words):
    with pytest.raises(error) as caught:
        f(node(x))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("f", "x", "error", "words"),
    [
        (sqrt, 0, ValueError, "sqrt(0.0)"),
        (lambda x: sqrt(x) * sqrt(x), 0, ValueError, "sqrt(0.0)"),
        (lambda x: x**0.5, 0, ValueError, "0.0 ** 0.5"),
        (lambda x: (-2) ** x, 2, ValueError, "no slope"),
        (lambda x: 0**x, 2, ValueError, "no slope"),
        (lambda x: 1 / x, 1e-200, OverflowError, "1.0 / 1e-200"),
        (lambda x: x * 1e200 * 1e200, 1e-300, OverflowError, "1e+200"),
        (lambda x: x * 1e308 + x * 1e308, 0, OverflowError, "too large"),
    ],
)
def test_a_backward_fault_is_named_and_leaves_the_leaves_alone(node, f, x, error, words):
    x, bystander = node(x), node(0)
    (3 * x + 5 * bystander).backward()
    y = f(x) + bystander
    with pytest.raises(error) as caught:
        y.backward()
    assert words in str(caught.value)
    assert (x.grad, bystander.grad) == (3, 5)
    assert all(np.isfinite(part.grad).all() for part in y.inputs)


EDGES = [0.0, 1.0, -1.0, 0.5, -2.0, 1e-170, 5e-324, 1e170, -1e308, 1e308, 710.0, -746.0]
FORMULAS = [
    "a + b",
    "a * b",
    "a / b",
    "a ** b",
    "a ** 2",
    "a ** -0.5",
    "2 ** a",
    "abs(a)",
    "maximum(a, b)",
]
FORMULAS += [
    f"a.{name}()" for name in ["exp", "log", "sqrt", "tanh", "sigmoid", "softplus", "relu"]
]


@pytest.mark.parametrize("text", FORMULAS)
def test_at_the_edges_both_backends_give_the_same_numbers_or_the_same_kind_of_error(text):
    def outcome(make, p, q):
        a, b, stage = make(p), make(q), "forward"
        try:
            y, stage = eval(text, {"a": a, "b": b, "maximum": maximum}), "backward"
            y.backward()
        except (ArithmeticError, ValueError) as error:
            return f"{type(error).__name__} going {stage}"
        return np.ravel([y.data, a.grad, b.grad]).tolist()

    for p in EDGES:
        for q in EDGES if "b" in text.replace("abs", "") else [0]:
            same = outcome(Value, p, q)
            if isinstance(same, list):
                same = pytest.approx(same, rel=1e-12, abs=1e-307)
            assert outcome(lambda x: Tensor([x]), p, q) == same, (p, q)


def test_division_is_one_exact_operation(node):
    assert node(49) / 49 == 1
    a, b = node(1e-170), node(1e-170)
    (a / b).backward()
    assert np.ravel([a.grad, b.grad]) == pytest.approx([1e170, -1e170])


def test_underflow_is_zero(node):
    assert exp(node(-800)) == 0 == node(1e-200) * 1e-200


def test_the_slope_of_a_constant_raises_no_error(node):
    for f, at, slope in [
        (lambda x: x**3, -2, 12),
        (lambda x: (2.0**-600) ** x, -1, 2.0**600 * math.log(2.0**-600)),
        (lambda x: x / 2.0**-600, 1, 2.0**600),
    ]:
        x = node(at)
        f(x).backward()
        assert x.grad == slope == grad(f)(at)


def test_kinks_have_slope_zero(node):
    x = node(0)
    (abs(x) + x.relu()).backward()
    assert x.grad == 0


def test_leaves_accumulate_and_inner_nodes_do_not(node):
    x = node(1)
    h = x * 2
    (h * 3).backward()
    (h * 4).backward()
    assert (x.grad, h.grad) == (14, 4)


def test_editing_data_after_the_forward_pass_changes_no_gradient(node):
    a, b = node(0), node(7)
    e = exp(a)
    y = e * b
    for edited in (a, b, e, y):
        edited.data += 100  # in place, for a Tensor
    y.backward()
    assert (a.grad, b.grad) == (7, 1)


def test_editing_a_constant_array_or_an_index_changes_no_gradient():
    x, constant, rows = Tensor([1, 2]), np.array([3.0, 4.0]), [0, 0]
    y = (x * constant)[rows].sum() + constant @ x
    constant[:], rows[0] = 0, 1
    y.backward()
    assert x.grad.tolist() == [9, 4]


def test_no_two_tensors_share_a_gradient_array():
    x = Tensor([[1, 2]])
    flat, turned = x.reshape(2), x.T
    (flat.sum() + turned.sum() + x.reshape(2, 1).sum()).backward()
    assert (x.grad == 3).all() and (flat.grad == 1).all() and (turned.grad == 1).all()


@pytest.mark.parametrize("sign", ["+=", "-=", "*=", "/=", "**="])
def test_augmented_assignment_rebinds_but_is_refused_on_a_parameter(backend, sign):
    names = {"p": copy.deepcopy(backend(1, [1])).parameters()[0], "x": Value(6)}
    with pytest.raises(TypeError, match=r"p\.data"):
        exec(f"p {sign} 2", names)
    exec(f"x {sign} 2", names)
    assert names["x"] == eval(f"6 {sign[:-1]} 2")


def test_numpy_cannot_silently_cut_the_graph():
    x = Tensor([1, 2])
    for cut in (np.mean, np.exp, np.asarray, float, Tensor, lambda x: np.dot(x, x)):
        with pytest.raises(TypeError):
            cut(x)
    (np.array([3, 4]) * x).sum().backward()
    assert x.grad.tolist() == [3, 4]


def test_nodes_compare_by_data_and_hash_by_identity(node):
    a, b = node(1), node(1)
    assert a == b == 1 and a <= b < 2 and a >= b > 0 and a != 2 and not node(0)
    assert len({a, b}) == 2


def test_a_value_formats_as_its_number():
    assert f"{Value(2):.2f} {Value(2, 'x')}" == "2.00 Value(2.0, label='x')"


@pytest.mark.parametrize(
    "text", ["v + t", "t * v", "v == t", "t < v", "maximum(v, t)", "dot([v], [t])"]
)
def test_values_and_tensors_do_not_mix(text):
    with pytest.raises(TypeError):
        eval(text, {"v": Value(1), "t": Tensor(1), "maximum": maximum, "dot": dot})


@pytest.mark.parametrize("value", [math.exp, lambda x: x if x > 0 else 0.0])
def test_an_op_written_with_math_or_if_works_on_values_and_says_why_not_elsewhere(value):
    op = Op("mine", value, lambda y, x: (math.exp(x),))
    x = Value(0)
    op(x).backward()
    assert x.grad == 1
    for elsewhere in (lambda: op(Tensor([1, 2])), lambda: grad(op)(1)):
        with pytest.raises(TypeError, match=r"mine.*`math` or `if`"):
            elsewhere()


@pytest.mark.parametrize("slopes", [lambda y, x: 2 * x, lambda y, x: (), lambda y, x: (1, 2)])
def test_an_op_must_give_one_slope_per_operand(node, slopes):
    with pytest.raises(TypeError, match="slopes of mine"):
        Op("mine", lambda x: x * x, slopes)(node(3)).backward()


def test_comparisons_in_a_users_formula_count_as_one_and_zero(node):
    steps = Op("steps", lambda x: (x > 0) + (x > 1), lambda y, x: ((tanh(x) > 0) + (y > 1),))
    sign = Op("sign", lambda x: (x > 0) - (x < 0), lambda y, x: (np.float32(0.5),))
    x = node(2)
    y = steps(x) + sign(x)
    y.backward()
    assert (y.data, x.grad) == (3, 2.5) and np.asarray(x.grad).dtype == np.float64
    assert type(x.grad) in (float, np.float64, np.ndarray)
    assert steps(np.array([2, 0.5])).tolist() == [2, 1]


def test_nan_put_into_data_is_reported_by_the_next_operation(node):
    x = node(1)
    x.data = x.data * math.nan
    for f in (exp, lambda x: x.relu(), lambda x: x + 1):
        with pytest.raises(ValueError, match="nan"):
            f(x)


def test_deep_and_wide_graphs_need_no_recursion():
    xs = [Value(1) for _ in range(50_000)]
    (sum(xs) + Neuron.from_weights([2] * 1024, 0, "relu")(xs[:1024])).backward()
    assert (xs[0].grad, xs[-1].grad) == (3, 1)


def test_a_graph_holds_no_reference_cycles(node):
    gc.collect()
    x = node(2)
    tanh(x * x + 1).backward()
    del x
    assert gc.collect() == 0


@given(st.floats(-3, 3))
def test_a_copied_graph_gives_the_same_gradient(at):
    x = Value(at)
    y = tanh(x * x) * x
    twins = [copy.deepcopy((x, y)), pickle.loads(pickle.dumps((x, y)))]
    y.backward()
    for x2, y2 in twins:
        (y2 * 1).backward()
        assert x2.grad == x.grad


def test_a_neuron_given_values_among_plain_numbers_sends_each_its_own_gradient():
    neuron, x = Neuron.from_weights([2, 3, 5], 7, "identity"), Value(13)
    neuron([11, x, 17]).backward()
    assert [v.grad for v in [*neuron.parameters(), x]] == [11, 13, 17, -1, 3]


def test_an_array_taken_from_data_before_the_forward_pass_cannot_change_it():
    a, b = Tensor([2]), Tensor([7])
    numbers = b.data
    y = a * b + b[0]
    numbers[0] = 100
    y.backward()
    assert (y.data, y.inputs[1].data, a.grad) == (21, 7, 7)
