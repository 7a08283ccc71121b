"""A list of expressions, compared with mpmath and finite differences on both backends."""

from types import SimpleNamespace

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import micrograd_nn as nn
from micrograd_nn import Op, Value, explain, grad, gradcheck, ops
from micrograd_nn.graph import history
from micrograd_nn.tensor import Tensor

mpmath.mp.dps = 120
OURS = SimpleNamespace(**vars(ops), cube=Op("cube", lambda x: x**3, lambda y, x: (3 * x**2,)))
EXACT = SimpleNamespace(
    **{
        n: getattr(mpmath, n) for n in ["exp", "log", "log1p", "sqrt", "sin", "cos", "tanh", "sech"]
    },
    sigmoid=lambda x: 1 / (1 + mpmath.exp(-x)),
    softplus=lambda x: mpmath.log(1 + mpmath.exp(x)),
    relu=lambda x: max(x, 0),
    heaviside=lambda x: mpmath.mpf(x > 0),
    identity=lambda x: x,
    cube=lambda x: x * x * x,
    maximum=max,
    minimum=min,
)
SMOOTH = [
    "a + b", "a - b", "a * b", "a / b", "-a", "2 - a", "2 / b", "a / 3", "b ** a", "2 ** a",
    "a ** 3", "a ** 2", "a ** 0", "b ** -1.5", "exp(a)", "log(b)", "log1p(b)", "sqrt(b)", "sin(a)",
    "cos(a)", "tanh(a)", "sech(a)", "sigmoid(a)", "softplus(a)", "identity(a)", "cube(a)",
    "tanh(a * b) * exp(-a) / b",
]  # fmt: skip
KINKED = ["abs(a)", "relu(a)", "heaviside(a)", "maximum(a, b)", "minimum(a, b)", "maximum(0.5, b)"]
POINTS = [(-1.3, 0.7), (0.4, 2.5), (2.2, 0.3)]


def function(text, library):
    return eval(f"lambda a, b: {text}", dict(vars(library)))


def exact(text, point, orders):
    return float(mpmath.diff(function(text, EXACT), point, orders))


def test_the_catalogue_uses_every_elementwise_operation():
    graphs = [function(text, OURS)(Value(1), Value(2)) for text in SMOOTH + KINKED]
    used = {node.op for y in graphs for node in history(y)}
    table = {op for op in vars(ops).values() if isinstance(op, Op)}
    assert {op for op in table - used if op.slopes.__module__ == ops.__name__} == set()


@pytest.mark.parametrize("text", SMOOTH + KINKED)
def test_values_and_slopes_match_mpmath_and_finite_differences(text):
    f = function(text, OURS)
    A, B = (Tensor(column) for column in zip(*POINTS, strict=True))
    Y = f(A, B)
    Y.sum().backward()
    for i, point in enumerate(POINTS):
        a, b = map(Value, point)
        y = f(a, b)
        y.backward()
        truth = approx([exact(text, point, n) for n in [(0, 0), (1, 0), (0, 1)]], 1e-13, 1e-15)
        assert [y.data, a.grad, b.grad] == truth
        assert [Y.data[i], A.grad[i], B.grad[i]] == truth
        assert f(*point) == y.data
        gradcheck(f, *point)
    gradcheck(f, A, B)
    assert np.array_equal(f(A.data, B.data), Y.data) and type(f(A.data, B.data)) is np.ndarray


@pytest.mark.parametrize("text", KINKED)
def test_at_a_kink_and_just_beside_it_arrays_give_the_same_numbers_as_values(text):
    f, near = function(text, OURS), [-1e-300, 0.0, 1e-300]
    A, values = Tensor(near), [*map(Value, near)]
    Y, ys = f(A, A * 0) + 0 * A, [f(a, a * 0) + 0 * a for a in values]
    Y.sum().backward()
    sum(ys).backward()
    assert Y.data.tolist() == ys == [f(a, 0.0) for a in near]
    assert A.grad.tolist() == [a.grad for a in values]


@pytest.mark.parametrize("text", SMOOTH + KINKED)
def test_derivatives_up_to_the_fourth_match_mpmath(text):
    f = function(text, OURS)
    for a, b in [(-1.3, 0.7)] + [(0.0, 1.0)] * (text in SMOOTH):
        by_a, by_b = lambda x, b=b: f(x, b), lambda x, a=a: f(a, x)
        for n in range(1, 5):
            by_a, by_b = grad(by_a), grad(by_b)
            truth = [exact(text, (a, b), (n, 0)), exact(text, (a, b), (0, n))]
            assert [by_a(a).data, by_b(b).data] == approx(truth, 1e-11, 1e-13)


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "softplus"])
def test_values_and_slopes_keep_twelve_digits_near_0_and_in_saturation(name):
    """In a large array, the slope changes its formula at 4.147 (tanh) or at 6.906 (sigmoid)."""
    zs = np.outer([-1, 1], [1e-9, 1e-3, 4.14, 4.15, 5.5, 6.9, 6.91, 8, 12, 19.5, 36.5, 100])
    truth = [[exact(f"{name}(a)", (z, 1), (n, 0)) for z in zs.flat] for n in (0, 1)]
    f, results = getattr(nn, name), []
    for rows, filler in [(339, 0), (340, 0), (340, 50)]:  # around 4,096 entries; mostly saturated
        x = Tensor(np.pad(zs, [(0, rows), (0, 0)], constant_values=filler).T)
        f(x.T).sum().backward()  # .T stores the entries in another order
        results.append([f(x.T).data[:2].ravel(), x.grad.T[:2].ravel()])
    for xs in ([*map(Value, zs.flat)], [*map(Tensor, zs.flat)]):
        sum(map(f, xs)).backward()
        results.append([[f(x).data for x in xs], [x.grad for x in xs]])
    assert np.array(results) == approx(np.array([truth] * 5), rel=1e-12, abs=0)


@pytest.mark.parametrize("z", [-60, 60])
@pytest.mark.parametrize("t", [0, 1])
def test_binary_cross_entropy_keeps_twelve_digits_in_the_tails(node, z, t):
    text = "-log(sigmoid(a))" if t else "-log(1 - sigmoid(a))"
    truth = approx([exact(text, (z, 1), (n, 0)) for n in (0, 1)], rel=1e-12, abs=0)
    for loss in (nn.bce_with_logits, lambda z, t: nn.bce(z.sigmoid(), t)):
        x = node(z)
        y = loss(x, np.full(np.shape(x.data), t))
        y.backward()
        assert [float(y.data), *np.ravel(x.grad)] == truth


def test_second_derivatives_pass_through_dot_softmax_and_cross_entropy():
    def ours(a):
        z = [nn.dot([a, 2, a], [a, a, -1]), a, 0.5]
        return nn.cross_entropy([z], [1]) + nn.softmax(z)[0]

    def theirs(a):
        e = [mpmath.exp(z) for z in (a * a + a, a, 0.5)]
        return -mpmath.log(e[1] / sum(e)) + e[0] / sum(e)

    assert grad(grad(ours))(0.7).data == approx(float(mpmath.diff(theirs, 0.7, 2)), 1e-12)


STEPS = ["a + b", "a - b", "tanh(a * b)", "a / (1 + b * b)", "sin(a)", "sigmoid(a)", "softplus(b)"]
programs = st.lists(
    st.tuples(st.sampled_from(STEPS), st.integers(0, 99), st.integers(0, 99)),
    min_size=1,
    max_size=15,
)


def run(program, library, *leaves):
    """A random graph: each step combines two earlier results, so nodes are shared."""
    made = list(leaves)
    for text, i, j in program:
        made.append(function(text, library)(made[i % len(made)], made[j % len(made)]))
    return sum(made)


@given(programs, st.floats(-2, 2), st.floats(-2, 2))
def test_on_random_graphs_every_route_to_the_gradient_agrees_with_mpmath(program, p, q):
    truth = [
        float(mpmath.diff(lambda a, b: run(program, EXACT, a, b), (p, q), n))
        for n in [(1, 0), (0, 1)]
    ]
    a, b, A, B = Value(p), Value(q), Tensor(p), Tensor(q)
    y = run(program, OURS, a, b)
    steps = explain(y).steps
    y.backward()
    run(program, OURS, A, B).backward()
    symbolic = grad(lambda v: run(program, OURS, *v))([p, q])
    for found in ([a.grad, b.grad], [A.grad, B.grad], [g.data for g in symbolic]):
        assert found == approx(truth, 1e-9, 1e-11)
    nodes = [node for node in history(y)[:-1] if not node.is_constant]
    assert {s.input: s.total for s in steps} == {node: node.grad for node in nodes}
    gradcheck(lambda a, b: run(program, OURS, a, b), p, q)
