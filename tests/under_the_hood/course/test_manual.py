"""The manual's examples run, its links work, and the library runs without optional packages."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import micrograd_nn
from micrograd_nn import load, tensor, viz

ROOT = Path(__file__).parents[3]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OTHER_PAGES = [ROOT / "demos/README.md", ROOT / "demos/exercises/README.md", ROOT / "CHANGELOG.md"]
# The examples for teachers need submissions to mark, so the marker's tests run them.
RUNNABLE = [
    pytest.param(page, marks=[pytest.mark.slow] * ("import torch" in page.read_text("utf-8")))
    for page in MANUAL
    if page.name != "teachers.md"
]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    """Return the text of a Markdown page without its code blocks."""
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def anchors(page):
    """A heading's anchor is in lower case, has no punctuation, and has hyphens for spaces."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", MANUAL + OTHER_PAGES, ids=name_of)
def test_every_link_leads_to_an_existing_file_and_heading(page):
    for link in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("page", RUNNABLE, ids=name_of)
def test_the_examples_run_and_print_what_the_page_says(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for model in re.findall(r'```json\n([^`]*"format": "micrograd_nn"[^`]*)```', text):
        Path("typed.json").write_text(model)
        assert load("typed.json").parameters()
    for code, output in re.findall(r"(?s)```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", text):
        if "import torch" in code:
            pytest.importorskip("torch")
        exec(code, names)
        printed = capsys.readouterr().out
        assert printed == output or not output  # a page need not show an example's output


def test_the_api_page_lists_every_public_name():
    for page, parts in [("api.md", [micrograd_nn, tensor]), ("pictures.md", [viz])]:
        words = set(re.findall(r"\w+", (ROOT / "docs" / page).read_text("utf-8")))
        assert {name for part in parts for name in part.__all__} <= words


def bare_python(code, **environment):
    """Run the code with Python's -S option, so that it cannot import any installed package."""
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
def test_the_import_error_names_the_missing_extra(part, extra):
    last_line = bare_python(f"import micrograd_nn.{part}").stderr.splitlines()[-1]
    assert last_line.startswith("ImportError") and f"micrograd_nn[{extra}]" in last_line
