"""The core is closed: what the README tells a student to read is all that runs."""

import re
import sys
from pathlib import Path

import pytest

import micrograd_nn as nn
from micrograd_nn import MLP, Op, Value

PACKAGE = Path(nn.__file__).parent


@pytest.fixture
def engine_and_networks(project):
    """The README's course table has the core's files in bold, in two groups."""
    groups = re.findall(r"\| \*\*(\[.*?)\*\*", (project / "README.md").read_text("utf-8"))
    return [set(re.findall(r"\w+\.py", group)) for group in groups]


def files_entered(program):
    entered = set()
    sys.setprofile(lambda frame, event, _: entered.add(Path(frame.f_code.co_filename)))
    try:
        program()
    finally:
        sys.setprofile(None)
    return {file.relative_to(PACKAGE).as_posix() for file in entered if PACKAGE in file.parents}


def test_arithmetic_and_backward_run_in_the_engines_three_files(engine_and_networks):
    step = Op("step", lambda x: x > 0, lambda y, x: (0,))

    def program():
        a, b = Value(2, "a"), Value(0.5)
        y = (a * b + 1 - 3 * a / b) ** 2 / 4 + 2**b - a**b + 1 / abs(-a) + sum([a, b]) + step(a)
        y += max(a, b, 1) * (a > b) + nn.maximum(a, 0) + nn.minimum(a, b) + b.detach().item()
        for f in (nn.exp, nn.log, nn.sqrt, nn.sin, nn.cos, *nn.nn.ACTIVATIONS.values()):
            y *= 1 + f(b) + getattr(b, f.name)()
        y.backward()
        a.zero_grad()

    engine, _ = engine_and_networks
    assert files_entered(program) == engine and len(engine) == 3


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", lambda z: max(0, z)])
def test_a_hand_written_training_step_adds_two_more(engine_and_networks, activation):
    model = MLP(2, [3, 1], activation, seed=0)

    def program():
        loss = 0.01 * nn.dot(model.parameters(), model.parameters())
        for x, target in [([0.5, 1], 1), ((2, 3), 0), ([Value(1), 2], 1)]:
            loss += (model(x) - target) ** 2
        model.zero_grad()
        loss.backward()
        for p in model.parameters():
            p.data -= 0.1 * p.grad

    engine, networks = engine_and_networks
    assert files_entered(program) == engine | networks and len(networks) == 2


def test_the_packages_listing_is_the_core_and_network_and_folders(engine_and_networks):
    others = {"network.py", "__init__.py"}
    assert {file.name for file in PACKAGE.glob("*.py")} == others.union(*engine_and_networks)


def test_a_neurons_one_node_equals_the_sum_that_its_docstring_writes_out():
    written_out = re.search(r"return (.*)", nn.Neuron.pre_activation.__doc__)[1]
    for sign in (-1, 1):
        self, x = nn.Neuron.from_weights([2, -3], 5, "relu", bias_sign=sign), [Value(7), Value(11)]
        ours, theirs = self.pre_activation(x), eval(written_out, {"self": self, "x": x})
        assert ours == theirs
        assert all(ours.gradients()[v] == theirs.gradients()[v] for v in [*self.parameters(), *x])


def test_the_manual_follows_a_product_call_by_call(project):
    a, b, calls = Value(2), Value(-3), []

    def note(frame, event, _):
        if event == "call" and "<" not in frame.f_code.co_qualname:
            calls.append((frame.f_code.co_qualname, Path(frame.f_code.co_filename).name))

    sys.setprofile(note)
    (a * b).backward()
    sys.setprofile(None)
    page = (project / "docs/architecture.md").read_text("utf-8")
    assert calls == re.findall(r"\n\| `([\w.]+)` \| `(\w+\.py)` \|", page)
