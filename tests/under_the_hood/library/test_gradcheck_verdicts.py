"""`gradcheck` on many correct and deliberately wrong slopes. mpmath gives the true derivatives."""

import math
import random
from collections import Counter
from functools import cache

import mpmath
import numpy as np
import pytest

from micrograd_nn import Op, cross_entropy, gradcheck
from micrograd_nn.tensor import Tensor, TensorMLP, WholeOp


def verdict(f, *point):
    try:
        gradcheck(f, *point)
    except AssertionError as alarm:
        return next(
            (w for w in ("cannot tell", "g incorrectly", "kink") if w in str(alarm)), "wrong"
        )
    return "quiet"


def seeds(total, quick):
    return [pytest.param(s, marks=() if s in quick else pytest.mark.slow) for s in range(total)]


# Operations on numbers


@cache
def formula(text, library=math):
    return eval(f"lambda a, b=0: {text}", dict(vars(library)))


@cache
@mpmath.workdps(60)
def true_slopes(text, a, b=0.0):
    return [float(mpmath.diff(formula(text, mpmath), (a, b), n)) for n in [(1, 0), (0, 1)]]


CANCELLING = [  # a formula, and points at which it loses between 4 and 11 of its 16 digits
    ("a - tanh(a)", [0.01, -0.003, 1e-4]),
    ("a * (1 - tanh(a))", [6.0, 10.0, 12.0]),
    ("a * (1 + erf(a / sqrt(2))) / 2", [-4.0, -6.0, -6.5]),  # GELU
    ("exp(a) - 1 - a", [0.01, -1e-3, 1e-5]),
    ("(1 - cos(a)) / a**2", [0.01, -3e-3, 1e-3]),
    ("log(1 + exp(a))", [-10.0, -18.0, -24.0]),
    ("sqrt(a * a + 1) - a", [100.0, 3e3, 5e4]),
    ("(a + 1e6) - 1e6", [0.1, 3.0, -20.0]),
]


@pytest.mark.parametrize(("text", "x"), [(text, x) for text, xs in CANCELLING for x in xs])
def test_despite_cancellation_a_correct_slope_passes_and_a_flipped_sign_fails(text, x):
    gradcheck(Op("right", formula(text), lambda y, a: [true_slopes(text, a)[0]]), x)
    with pytest.raises(AssertionError, match="sign looks flipped"):
        gradcheck(Op("flipped", formula(text), lambda y, a: [-true_slopes(text, a)[0]]), x)


@pytest.mark.parametrize(
    ("value", "slope", "points"),
    [
        ("a * (1 - tanh(a))", "1 - tanh(a) - a / cosh(a) ** 2", np.linspace(10, 25, 61)),
        ("1 / (1 + exp(a))", "(1 / (1 + exp(-a)) - 1) / (1 + exp(-a))", np.linspace(20, 45, 51)),
        ("(1 - cos(a)) / a**2", "sin(a) / a**2 - 2 * (1 - cos(a)) / a**3", np.logspace(-5, -2, 31)),
        ("-log(1 - 1 / (1 + exp(-a)))", "1 / (1 + exp(-a))", np.linspace(20, 34, 57)),
    ],
)
def test_a_right_formula_is_not_blamed_where_rounding_has_left_no_digits(value, slope, points):
    op = Op("right", formula(value), lambda y, a: [formula(slope)(a)])
    assert {verdict(op, x) for x in points} <= {"quiet", "cannot tell"}


@pytest.mark.parametrize("x", [-6.5, -6, -5, -3.3, 3.3, 3.4, 4])
@pytest.mark.parametrize("factor", ["(1 + tanh(a + a**3 / 50))", "(1 + erf(a / sqrt(2))) / 2"])
def test_a_missing_term_does_not_pass_where_tiny_steps_would_miss_it_too(factor, x):
    op = Op("half a product rule", formula(f"a * {factor}"), lambda y, a: [formula(factor)(a)])
    assert verdict(op, x) in ("wrong", "cannot tell")


@pytest.mark.parametrize("x", [-3, -0.2, -1e-3])
def test_a_slope_where_f_is_truly_flat_is_blamed(x):
    assert verdict(Op("relu", lambda x: max(x, 0), lambda y, x: (1,)), x) == "wrong"


def test_a_slope_hidden_by_the_rounding_of_a_huge_term_does_not_pass():
    assert verdict(Op("flipped", lambda x: x + 1e20, lambda y, x: (-1,)), 1) == "cannot tell"


def test_an_entry_that_is_clearly_wrong_is_named_before_one_in_doubt():
    op = Op("both wrong", lambda a, b: 1e-9 * a * a + b * b, lambda y, a, b: (1e-9, 1))
    assert verdict(lambda a: op(a, 0), 3) == "cannot tell"
    with pytest.raises(AssertionError, match=r"argument 2.*formula is wrong"):
        gradcheck(op, 3, 2)


@pytest.mark.parametrize("text", ["1e-9 * sin(a)", "sin(1000 * a) / a**4", "a * a + (a > 50.01)"])
def test_small_waves_and_a_jump_nearby_are_not_taken_for_rounding(text):
    op = Op("1% off", formula(text), lambda y, a: [1.01 * true_slopes(text, a)[0]])
    assert verdict(op, 50) == "wrong"


@pytest.mark.parametrize("seed", seeds(8, quick=range(4)))
def test_the_crowded_kinks_of_a_relu_network_are_not_taken_for_rounding(seed):
    X = np.random.default_rng(seed).normal(size=(3, 2)) / 100
    model = TensorMLP(2, [2, 2, 4, 3], "relu", seed=seed)
    found = verdict(lambda _: cross_entropy(model(X), [0, 2, 1]), model.parameters())
    assert found in ("quiet", "kink")  # with zero biases, a dead layer puts the next one at a kink


PIECES = [
    "({} + {})", "({} - {})", "({} * {})", "({} / (1 + {} ** 2))", "tanh({})", "sin({})", "erf({})",
    "(1 - cos({}))", "exp(-{} ** 2)", "log(1 + {} ** 2)", "sqrt(1 + {} ** 2)", "(1 - tanh({}))",
]  # fmt: skip


def random_text(rng, depth):
    if depth == 0:
        return rng.choice(["a", "a", "b", "b", "0.7"])
    return rng.choice(PIECES).format(random_text(rng, depth - 1), random_text(rng, depth - 1))


MISTAKES = {  # for the product p · q, from the slopes of the whole and the term p′ · q
    "none": lambda da, db, term: (da, db),
    "sign": lambda da, db, term: (da, -db),
    "factor of 2": lambda da, db, term: (da / 2, db),
    "factor of 1.01": lambda da, db, term: (da, 1.01 * db),
    "missing term": lambda da, db, term: (da - term, db),
    "swapped": lambda da, db, term: (db, da),
    "missing slope": lambda da, db, term: (0, db),
}


def planted(p, q, mistake):
    def slopes(y, a, b):
        term = true_slopes(p, a, b)[0] * formula(q)(a, b)
        return MISTAKES[mistake](*true_slopes(f"{p} * {q}", a, b), term)

    return Op(mistake, formula(f"{p} * {q}"), slopes)


@pytest.mark.parametrize("seed", seeds(3, quick=[0]))
def test_on_random_formulas_no_right_slope_is_blamed_and_no_wrong_one_passes(seed):
    rng, right, wrong = random.Random(seed), Counter(), Counter()
    for _ in range(60):
        p, q = random_text(rng, rng.randint(1, 3)), random_text(rng, rng.randint(0, 2))
        point = [rng.uniform(-1, 1) * rng.choice([0.1, 2, 8]) for _ in "ab"]
        truth = true_slopes(f"{p} * {q}", *point)
        for mistake in MISTAKES:
            op = planted(p, q, mistake)
            if mistake == "none":
                right[verdict(op, *point)] += 1
            elif not np.allclose(op.slopes(None, *point), truth, rtol=1e-3, atol=1e-6):
                wrong[verdict(op, *point)] += 1
    assert set(right) <= {"quiet", "cannot tell"} and right["quiet"] >= 0.95 * right.total()
    assert set(wrong) <= {"wrong", "cannot tell"} and wrong["wrong"] >= 0.95 * wrong.total() > 100


# Operations on whole arrays. Both operands are 3 × 3, so a missing transpose keeps its shape.

WHOLE = {  # the value, the right rule for A, and wrong ones. B is a constant.
    "sum of squares": ("(A * A).sum()", "2 * A * g", ["A * g", "-2 * A * g"]),
    "product": ("A @ B", "g @ B.T", ["g @ B", "B.T @ g", "g * B.T", "g.T @ B.T"]),
    "square": ("A @ A", "g @ A.T + A.T @ g", ["g @ A.T", "2 * g @ A.T", "g @ A + A @ g"]),
    "transpose": ("A.T", "g.T", ["g", "-g.T"]),
    "running sum": ("A.cumsum(0)", "g[::-1].cumsum(0)[::-1]", ["g.cumsum(0)[::-1]", "g"]),
    "broadcast": ("A - A.sum(0)", "g - g.sum(0)", ["g", "g - g.sum(1)", "g - 3 * g.mean()"]),
    "row sums": ("(A * B).sum(1)", "B * g[:, None]", ["B * g", "B * g.mean()", "B * g[0]"]),
    "quotient": (
        "A / (A * A).sum()",
        "(g - 2 * A * (g * y).sum()) / (A * A).sum()",
        ["g / (A * A).sum()", "g * (1 - 2 * A * y) / (A * A).sum()"],
    ),
}
PLACES = {  # where the operation is used in f, which determines the g that it receives
    "alone": lambda op, A: op(A),
    "g is 1": lambda op, A: op(A).sum(),
    "g is positive": lambda op, A: (op(A) / 9).exp().mean(),
    "g is negative": lambda op, A: -3 * op(A).sum(),
    "g is 0": lambda op, A: (op(A) - 1000).relu().sum() + A.sum(),
    "g is tiny": lambda op, A: 1e-20 * op(A).sum() + A.sum(),
    "in the middle": lambda op, A: (op((A @ A).tanh()).sin() ** 2).sum(),
    "twice": lambda op, A: [op(A).sum(), op(A.T * 2).mean()],
}
MISUSES_OF_G = ["np.ones_like(g)", "abs(g)", "np.maximum(g, 0)", "g * g", "np.sign(g)", "g + 1"]


def whole_op(value, rule, B, g="g"):
    value, rule, g = (compile(text, "<string>", "eval") for text in (value, rule, g))

    def slopes(y, A):
        names = {"np": np, "y": y, "A": A, "B": B}
        return [lambda given: eval(rule, names, {"g": eval(g, names, {"g": given})})]

    return WholeOp("mine", lambda A: eval(value, {"A": A, "B": B}), slopes)


def is_right(op, A):
    """Whether the rule, for a random ±g, gives mpmath's slope along a random direction."""
    rng, y = np.random.default_rng(0), op.value(A)
    g, direction = rng.normal(size=np.shape(y)), rng.normal(size=A.shape)
    truth = mpmath.diff(lambda t: np.sum(op.value(A + direction * t) * g), 0)
    (rule,) = op.slopes(y, A)
    return all(math.isclose((rule(s * g) * direction).sum(), s * truth) for s in (1, -1))


@pytest.mark.parametrize(
    ("name", "place"),
    [  # the cases that are not marked slow use each operation and each place once
        pytest.param(name, place, marks=() if i == j else pytest.mark.slow)
        for i, name in enumerate(WHOLE)
        for j, place in enumerate(PLACES)
    ],
)
def test_only_the_correct_slope_of_a_whole_op_passes_wherever_it_is_used(name, place):
    value, rule, wrong_rules = WHOLE[name]
    A, B = np.random.default_rng(list((name + place).encode())).normal(size=(2, 3, 3))

    def judge(op):
        return is_right(op, A), verdict(lambda A: PLACES[place](op, A), A)

    assert judge(whole_op(value, rule, B)) == (True, "quiet")
    for wrong in wrong_rules:
        assert judge(whole_op(value, wrong, B)) in [(False, "wrong"), (False, "g incorrectly")]
    for g in MISUSES_OF_G:
        assert judge(whole_op(value, rule, B, g)) == (False, "g incorrectly")


@pytest.mark.parametrize("ties", ["none", "zeros", "equal maxima"])
@pytest.mark.parametrize("seed", range(4))
def test_a_misuse_of_g_is_found_in_the_few_entries_that_it_affects(seed, ties):
    A = np.random.default_rng(seed).normal(size=(4, 200))
    A = {"none": A, "zeros": np.maximum(A, 0) * [[0], [1], [1], [1]], "equal maxima": A.round()}
    first_largest = "(np.arange(200) == A.argmax(1)[:, None])"
    for g, expected in [("g[:, None]", "quiet"), ("g.mean()", "g incorrectly")]:
        op = whole_op("A.max(1)", f"{first_largest} * {g}", None)
        assert verdict(lambda w, op=op: op(A[ties] * w).sum(), np.ones(1)) == expected


def test_a_misuse_of_g_is_found_at_the_end_of_the_domain():
    A = np.array([0.0, 1.0, 4.0])
    for g, expected in [("g", "quiet"), ("g.mean()", "g incorrectly")]:
        op = whole_op("A**1.5", f"1.5 * A**0.5 * {g}", None)
        assert verdict(lambda w, op=op: op(A * w).sum(), np.ones(1)) == expected


@pytest.mark.parametrize("seed", seeds(4, quick=[2]))
def test_the_crowded_kinks_of_a_long_sort_are_not_blamed_on_g(seed):
    """Seed 2 is the hardest: its kinks spoil an estimate, and gradcheck has to notice that."""
    A = np.random.default_rng(seed).normal(size=10_000)
    sort = whole_op("A[A.argsort()]", "g[A.argsort().argsort()]", None)
    gradcheck(lambda w: sort(A * w).sum(), np.array([1.3]))


@pytest.mark.parametrize(("rate", "noise"), [(0.02, 0), (0.5, 0), (0, 0.1)])
def test_dropout_or_noise_that_is_seeded_inside_f_is_not_blamed(rate, noise):
    def drop(A):
        state["mask"] = state["rng"].random(A.shape) > rate
        return A * state["mask"] + state["rng"].normal(0, noise, A.shape)

    def f(A):
        state["rng"] = np.random.default_rng(state["seed"])
        return WholeOp("dropout", drop, lambda y, A: [lambda g: g * state["mask"]])(A).sum()

    state = {}
    for state["seed"] in range(20):
        gradcheck(f, np.arange(1.0, 7.0))


def test_an_operation_may_guard_its_domain_with_assert():
    def root(A):
        assert (A >= 0).all()
        return A**0.5

    op = WholeOp("root", root, lambda y, A: [lambda g: g / 2 / y])
    gradcheck(lambda w: op(w * np.array([1e-7, 1e-6, 1.0])).sum(), np.ones(1))


def test_the_operation_that_forgets_g_is_named_among_right_ones():
    double = WholeOp("double", lambda A: 2 * A, lambda y, A: (lambda g: 2 * g,))
    squares = WholeOp("squares", lambda A: (A**2).sum(), lambda y, A: (lambda g: 2 * A,))
    with pytest.raises(AssertionError, match="squares uses the gradient g incorrectly"):
        gradcheck(lambda A: double(squares(double(A))), np.array([1.0, 2.0]))


def test_a_rule_for_a_constant_is_not_judged_and_a_rule_may_edit_its_arrays():
    def slopes(y, A, labels):
        return lambda g: np.multiply(g, labels, out=g), lambda g: labels

    gradcheck(lambda A: WholeOp("mask", np.multiply, slopes)(A, [0, 1]), np.array([1.0, 2.0]))


@pytest.mark.parametrize("rule", ["g.T", "g", "abs(g.T)"])
def test_data_gradients_and_random_numbers_are_left_as_they_were(rule):
    A, op = Tensor([[1, 2], [3, 4]]), whole_op("A.T", rule, None)
    (A * A).sum().backward()
    data, states = A.data, repr([random.getstate(), np.random.get_state()])
    verdict(lambda _: op(A).sum(), A)
    assert A.data is data and data.tolist() == [[1, 2], [3, 4]] == (A.grad / 2).tolist()
    assert repr([random.getstate(), np.random.get_state()]) == states
