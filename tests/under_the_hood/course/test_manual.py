"""The manual's examples run, its links lead somewhere, and the base install stands alone."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import micrograd_nn
from micrograd_nn import load, tensor, viz

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_says(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for model in re.findall(r"(?s)```json\n(.*?)```", text):
        Path("typed.json").write_text(model)
        assert load("typed.json").parameters()
    for code, output in re.findall(r"(?s)```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", text):
        if "import torch" in code:
            pytest.importorskip("torch")
        exec(code, names)
        assert capsys.readouterr().out == output


def test_the_api_page_lists_every_public_name():
    for page, parts in [("api.md", [micrograd_nn, tensor]), ("pictures.md", [viz])]:
        words = set(re.findall(r"\w+", (ROOT / "docs" / page).read_text("utf-8")))
        assert {name for part in parts for name in part.__all__} <= words


def bare_python(code, **environment):
    """Run with -S, so that no installed package can be imported."""
    command = [sys.executable, "-S", "-c", code]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True
    )


def test_everything_scalar_works_without_numpy_and_gives_the_same_bits_each_run():
    code = """
from micrograd_nn import *
model = load("tests/under_the_hood/library/models/format_1_layered.json")
X, optimizer = [[i, i % 3] for i in range(9)], Adam(model.parameters(), 0.1)
fit(model, X, [[0, 1]] * 9, loss=bce, optimizer=optimizer, epochs=5, batch_size=4, seed=0)
gradcheck(lambda x: cross_entropy([10 * p for p in model(x)], 0), [1, 2])
print(model.matrices(), explain(model([1, 2])[0]), grad(grad(tanh))(1))
"""
    runs = [bare_python(code, PYTHONHASHSEED=str(seed)) for seed in range(10)]
    assert runs[0].returncode == 0, runs[0].stderr
    assert len({run.stdout for run in runs}) == 1


@pytest.mark.parametrize(("part", "extra"), [("tensor", "numpy"), ("viz", "viz")])
def test_a_missing_extra_is_named(part, extra):
    last_line = bare_python(f"import micrograd_nn.{part}").stderr.splitlines()[-1]
    assert last_line.startswith("ImportError") and f"micrograd_nn[{extra}]" in last_line
