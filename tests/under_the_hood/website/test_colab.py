"""The manual's recipe for Colab, in a new environment whose kernel is already running."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.site

COLAB = ["ipython==7.34.*", "ipykernel==6.17.*", "numpy==2.1.*", "matplotlib==3.10.*"]


def test_after_the_recipe_lessons_run_and_exercises_are_marked(project, tmp_path, monkeypatch):
    if not (project / ".git").exists():
        pytest.skip("the recipe clones a repository")
    manual = (project / "docs/website.md").read_text("utf-8")
    examples = re.findall(r"(?s)```ipython\n(.*?)```", manual)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "colab"], check=True)
    install = [tmp_path / "colab/bin/pip", "install", "-q", "--no-compile"]
    subprocess.run([*install, *COLAB], check=True)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "colab/share/jupyter"))
    kernel = tmp_path / "colab/share/jupyter/kernels/python3/kernel.json"
    kernel.write_text(kernel.read_text().replace('"python",', f'"{tmp_path}/colab/bin/python",', 1))
    for name in ("PYTHONPATH", "MPLBACKEND"):
        monkeypatch.delenv(name, raising=False)

    cells = [
        "import matplotlib.pyplot, numpy, sys; print(sys.prefix)",  # Colab starts with these loaded
        *(example.replace("URL", f'"{project}"') for example in examples),
        (project / "demos/03_activations.py").read_text("utf-8"),
        (project / "demos/exercises/01_chain_rule_by_hand.py").read_text("utf-8"),
    ]
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(book, kernel_name="python3").execute(cwd=tmp_path)
    place, *graphs, plots, verdict = (str(cell.outputs) for cell in book.cells)
    assert str(tmp_path) in place
    assert "image/svg+xml" in str(graphs) and "<iframe" in str(graphs) and "image/png" in plots
    assert "Not yet." in verdict
