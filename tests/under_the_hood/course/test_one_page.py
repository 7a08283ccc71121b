"""one_page.py shares lesson 1's engine, and survives the edits of a live lecture."""

import math
import re
import statistics
import subprocess
import sys
from pathlib import Path

import one_page
import pytest
from one_page import Value
from pytest import approx

PAGE = Path(one_page.__file__)
SOURCE = PAGE.read_text("utf-8")
XOR = "[[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]"
SINE = (XOR, "[[i / 3] for i in range(-10, 10)], [math.sin(i / 3) for i in range(-10, 10)]")
MOONS = (XOR, '__import__("sklearn.datasets").datasets.make_moons(20, noise=0.1, random_state=0)')
ONE_INPUT = ("MLP(2, [8, 1])\n", "MLP(1, [8, 1])\n")
RELU = """    def relu(self):
        return Value(max(0, self.data), (self,), (self.data > 0,))

    def tanh"""

on_three_seeds = pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))]
)


def unexplained(seed, *edits):
    """Run the edited file. Its last loss is given as a fraction of that of predicting the mean."""
    source, names = SOURCE, {"__name__": "__main__"}
    for old, new in [("random.seed(0)", f"random.seed({seed})"), *edits]:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    exec(source, names)
    return names["loss"].data / statistics.pvariance(map(float, names["y"]))


def test_its_engine_is_exactly_lesson_ones():
    engine = re.search(r"(?s)\nclass Value:.*?\n\n\n", SOURCE)[0]
    assert "def backward" in engine
    assert engine in PAGE.with_name("01_tiny_engine.py").read_text("utf-8")


def test_it_runs_alone_with_nothing_installed_and_prints_the_same_each_time(tmp_path):
    (tmp_path / "page.py").write_bytes(PAGE.read_bytes())
    command = [sys.executable, "-I", "-S", "page.py"]
    first, second = (subprocess.check_output(command, cwd=tmp_path) for _ in range(2))
    predictions = re.findall(r"prediction (\S+)", first.decode("ascii"))
    assert first == second and [*map(float, predictions)] == approx([0, 1, 1, 0], abs=0.01)


@pytest.mark.parametrize(
    "formula",
    [
        "2 * a + 1",
        "1 + a * 2",
        "1 - a",
        "a - 1",
        "-a",
        "a / 2",
        "2 / a",
        "a / (a + 1)",
        "sum([a] * 3)",
    ],
)
def test_plain_numbers_work_on_either_side(formula):
    f, a = eval(f"lambda a: {formula}"), Value(3)
    f(a).backward()
    assert f(a).data == approx(f(3)) and a.grad == approx((f(3 + 1e-6) - f(3 - 1e-6)) / 2e-6)


def test_a_value_prints_its_data_and_its_gradient():
    a = Value(3)
    Value(math.log(3), (a,), (1 / 3,)).backward()
    assert repr(a) == f"Value(data=3.0, grad={1 / 3})" and "20.0014" in repr(Value(20.0014))


def test_a_wrong_number_of_inputs_or_of_slopes_is_an_error():
    with pytest.raises(AssertionError, match="takes 2 inputs, but got 1"):
        one_page.MLP(2, [8, 1])([1.0])
    with pytest.raises(AssertionError, match="mean"):
        Value(1.5, (Value(1), Value(2)), (0.5,), "mean").backward()


def test_the_training_code_needs_only_the_mlp_and_random():
    names = {"__name__": "__main__", "MLP": one_page.MLP, "random": one_page.random}
    exec(SOURCE[SOURCE.index("if __name__") :].replace("1001", "2"), names)
    assert names["loss"].grad == 1


@on_three_seeds
@pytest.mark.parametrize(
    "edit",
    [
        ("lr = 0.05", "lr = 0.05"),
        ("lr = 0.05", "lr = 0.1"),
        ("    random.seed", "    from micrograd_nn import MLP\n    random.seed"),
    ],
    ids=["unchanged", "twice the learning rate", "on the library"],
)
def test_it_learns_xor(seed, edit):
    assert unexplained(seed, edit) < 0.01


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("edits", "bound"),
    [
        ([SINE, ONE_INPUT], 0.1),
        ([MOONS], 0.42),
        ([SINE, ("    def tanh", RELU), (ONE_INPUT[0], "MLP(1, [8, 1], Value.relu)\n")], 0.25),
    ],
    ids=["a sine", "two moons", "a new relu"],
)
def test_it_learns_after_a_live_edit(seed, edits, bound):
    """The best linear model leaves 0.52 on the sine, and a little more than 0.42 on the moons."""
    assert unexplained(seed, *edits) < bound
