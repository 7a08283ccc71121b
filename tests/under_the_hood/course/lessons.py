"""Runs a lesson in this process, as a script or as a notebook, and reads what it prints.

A lesson is named by the start of its file name, such as "07".
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import common
import matplotlib
import matplotlib.pyplot as plt

DEMOS = Path(__file__).parents[3] / "demos"
NUMBERS = sorted(path.name[:2] for path in DEMOS.glob("[0-9]*.py"))
ENVIRONMENT = os.environ | {"PYTHONPATH": str(DEMOS.parent), "OMP_NUM_THREADS": "1"}


def path_of(lesson):
    (path,) = DEMOS.glob(f"{lesson}*.py")
    return path


def source_of(lesson):
    return path_of(lesson).read_text("utf-8")


def code_in_answers(lesson):
    text = (DEMOS / "answers" / f"{lesson}.md").read_text("utf-8")
    return textwrap.dedent(re.search(r"(?s)```python\n(.*?) *```", text)[1])


def figures(printed, pattern):
    """The printed numbers at the places where the regular expression has a #."""
    found = re.search(pattern.replace("#", r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)"), printed, re.S)
    assert found, f"{pattern!r} is not in:\n{printed}"
    return [float(figure) for figure in found.groups()]


def run(lesson, *edits, seed=0, skip=(), until=None, save=False):
    """Runs a lesson in this process. Returns its variables, and its output as `printed`.

    Each edit is a pair (old, new), where the old text occurs exactly once in the lesson's code.
    Cells that contain a text in `skip` are left out. The run ends with the cell that contains
    `until`. Pictures are rendered only if `save` is true.
    """
    cells = re.split(r"(?m)^(?=# %%)", source_of(lesson))
    cells = [blank(cell) if cell.startswith("# %% [markdown]") else cell for cell in cells]
    if until:
        cells = cells[: [until in cell for cell in cells].index(True) + 1]
    code = "".join(blank(cell) if any(text in cell for text in skip) else cell for cell in cells)
    for old, new in edits:
        assert code.count(old) == 1, f"{old!r} occurs {code.count(old)} times in lesson {lesson}"
        code = code.replace(old, new)

    names = {"__name__": "__main__"}
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("sys.argv", [str(path_of(lesson)), "--out", folder, "--seed", str(seed)]),
        patch.dict(vars(common.options)),
        patch("common.show", common.show if save else lambda picture, name: None),
        matplotlib.rc_context(),
        redirect_stdout(io.StringIO()) as output,
    ):
        try:
            exec(compile(code, path_of(lesson), "exec"), names)
        finally:
            plt.close("all")
        printed = output.getvalue().replace(str(Path(folder).resolve()), "")
        if save:
            check_output(lesson, printed, folder)
    return SimpleNamespace(**names, printed=printed)


def blank(cell):
    """Empty lines in place of a cell, so that a traceback has the right line numbers."""
    return "\n" * cell.count("\n")


@cache
def run_once(lesson, seed, /):
    """A run of the whole lesson. Tests share it, so they must not change its variables."""
    return run(lesson, seed=seed, save=True)


def run_script(lesson, folder, seed, *options):
    """What the lesson prints when it is run from another folder, on an ASCII terminal."""
    out = "my pictures é"
    command = [sys.executable, path_of(lesson), "--seed", str(seed), "--out", out, *options]
    environment = ENVIRONMENT | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    check_output(lesson, done.stdout, folder / out)
    return done.stdout


def check_output(lesson, printed, folder):
    """The text is ASCII, and it names exactly the pictures that were saved."""
    saved = set(re.findall(r"Saved .*[/\\](.*)", printed))
    assert printed.isascii() and saved == set(os.listdir(folder)), printed
    assert saved or "show(" not in source_of(lesson), "no picture was saved"


def run_notebook(lesson, folder, seed):
    """What the lesson prints in a Jupyter kernel. It must show each picture once, and save none."""
    import jupytext
    import nbclient
    from nbformat.v4 import new_code_cell

    shutil.copytree(DEMOS, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("pictures"))
    notebook = jupytext.read(path_of(lesson))
    notebook.cells.insert(0, new_code_cell(f"import common; common.options.seed = {seed}"))
    nbclient.NotebookClient(notebook, kernel_name="python3").execute(cwd=folder, env=ENVIRONMENT)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [set(output["data"]) - {"text/plain"} for output in outputs if "data" in output]
    calls = re.findall(r"(?m)^ *show\(", source_of(lesson))
    assert all(shown) and len(shown) == len(calls), f"{len(calls)} calls of show gave {shown}"
    assert not (folder / "pictures").exists(), "the notebook saved pictures"
    return "".join(output.get("text", "") for output in outputs)


def count_calls(function, *arguments):
    """Measures work by counting calls. Unlike a time, the count is the same on a busy machine."""
    events = []
    sys.setprofile(lambda frame, event, argument: events.append(event))
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return events.count("call") + events.count("c_call")
