"""The core is closed: a training step runs only the files that the README calls the core."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import micrograd_nn as nn
from micrograd_nn import MLP, Op, Value

PACKAGE = Path(nn.__file__).parent
ENGINE = {"value.py", "ops.py", "graph.py"}
CORE = ENGINE | {"model.py", "nn.py"}


def files_entered(program):
    entered = set()
    sys.setprofile(lambda frame, event, _: entered.add(Path(frame.f_code.co_filename)))
    try:
        program()
    finally:
        sys.setprofile(None)
    return {file.relative_to(PACKAGE).as_posix() for file in entered if PACKAGE in file.parents}


def test_arithmetic_and_backward_run_in_the_engines_three_files():
    step = Op("step", lambda x: x > 0, lambda y, x: (0,))

    def program():
        a, b = Value(2, "a"), Value(0.5)
        y = (a * b + 1 - 3 * a / b) ** 2 / 4 + 2**b - a**b + 1 / abs(-a) + sum([a, b]) + step(a)
        y = y + nn.maximum(a, 0) + nn.minimum(a, b) + b.detach().item()
        for f in (nn.exp, nn.log, nn.sqrt, nn.sin, nn.cos, *nn.nn.ACTIVATIONS.values()):
            y = y * (1 + f(b) + getattr(b, f.name)())
        y.backward()
        a.zero_grad()

    assert files_entered(program) == ENGINE


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", lambda z: z * z])
def test_a_hand_written_training_step_adds_two_more(activation):
    model = MLP(2, [3, 1], activation, seed=0)

    def program():
        loss = 0.01 * nn.dot(model.parameters(), model.parameters())
        for x, target in [([0.5, 1], 1), ((2, 3), 0), ([Value(1), 2], 1)]:
            loss = loss + (model(x) - target) ** 2
        model.zero_grad()
        loss.backward()
        for p in model.parameters():
            p.data -= 0.1 * p.grad

    assert files_entered(program) == CORE


def test_comparisons_and_plus_equals_add_one_file_that_has_no_calculus():
    def program():
        total = Value(0)
        total += max(0, Value(1), Value(2))

    assert files_entered(program) - ENGINE == {"support/base_node.py"}


def test_a_copy_of_the_package_works_under_another_name(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "tinker")
    code = """
import pickle, sys
from tinker import *
from tinker.tensor import TensorMLP, verify
model = pickle.loads(pickle.dumps(TensorMLP(1, [2, 1])))
fit(model, [0, 1], [0, 1], loss=mse, optimizer=SGD(model.parameters(), 0.1), epochs=2)
verify(model, [0, 1], [0, 1], mse)
save(model, "model.json")
assert load("model.json").matrices() == model.matrices()
assert not [name for name in sys.modules if name.startswith("micrograd_nn")]
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_readme_links_each_file_of_the_core(project):
    assert (
        set(re.findall(r"micrograd_nn/(\w+\.py)", (project / "README.md").read_text("utf-8")))
        >= CORE
    )


def test_the_readme_gives_the_sizes_to_within_a_tenth(project):
    def lines(paths):
        return sum(len(path.read_text("utf-8").splitlines()) for path in paths)

    stated = re.findall(r"\*\*([\d,]+)\slines", (project / "README.md").read_text("utf-8"))
    parts = [project / "demos/one_page.py"], map(PACKAGE.joinpath, CORE), PACKAGE.rglob("*.py")
    sizes = sorted(int(n.replace(",", "")) for n in stated)
    assert sizes == pytest.approx([*map(lines, parts)], rel=0.1)


def test_the_guide_quotes_the_code_as_it_is(project):
    def unindented(text):
        return re.sub(r"(?m)^ +", "", text)

    paths = [project / "demos/one_page.py", *PACKAGE.glob("*.py")]
    code = unindented("".join(path.read_text("utf-8") for path in paths))
    guide = (project / "docs/reading-the-core.md").read_text("utf-8")
    quotes = re.findall(r"(?s)```py\n(.*?)```", guide)
    assert quotes and [quote for quote in quotes if unindented(quote) not in code] == []


def test_a_neurons_one_node_equals_the_sum_that_its_docstring_writes_out():
    written_out = re.search(r"return (.*)", nn.nn.sum_and_bias.__doc__)[1]
    for sign in (-1, 1):
        self, x = nn.Neuron.from_weights([2, -3], 5, "relu", bias_sign=sign), [Value(7), Value(11)]
        ours, theirs = self.pre_activation(x), eval(written_out, vars(self) | locals())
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
    page = (project / "docs/reading-the-core.md").read_text("utf-8")
    assert calls == re.findall(r"\n\| `([\w.]+)` \| `(\w+\.py)` \|", page)
