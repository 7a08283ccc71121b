"""Runs a lesson, as it stands or as a student would edit it, and checks what it prints.

A lesson goes by the start of its file's name, such as "07". A *claim* is a pattern with a # for
each printed figure, and a function that says whether those figures bear the lesson out.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import common
import matplotlib
import matplotlib.pyplot as plt
import pytest

DEMOS = Path(__file__).parents[3] / "demos"
NUMBERS = sorted(path.name[:2] for path in DEMOS.glob("[0-9]*.py"))
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))]

slow = pytest.mark.slow
on_every_seed = pytest.mark.parametrize("seed", SEEDS)
on_every_third_seed = pytest.mark.parametrize("seed", SEEDS[::3])  # for what takes seconds


def path_of(lesson):
    (path,) = DEMOS.glob(f"{lesson}*.py")
    return path


def source_of(lesson):
    return path_of(lesson).read_text("utf-8")


def figures(output, pattern):
    """The numbers that stand in the output where the pattern has a #."""
    found = re.search(pattern.replace("#", r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)"), output, re.S)
    assert found, (pattern, output)
    return [float(figure) for figure in found.groups()]


def check(output, claims):
    for pattern, holds in claims:
        assert holds(*figures(output, pattern)), (pattern, output)


def run(lesson, *edits, seed=0, skip=(), until=None, save=False):
    """Runs a lesson in this process. Gives its variables, its `printed` text and its `pictures`.

    Each edit is a pair (old, new), where the old text stands exactly once in the lesson's code.
    Cells that hold a text in `skip` are left out, and so is all after the cell that holds `until`.
    The pictures are rendered only if `save` is set.
    """
    cells = re.split(r"(?m)^(?=# %%)", source_of(lesson))
    cells = [blank(cell) if cell.startswith("# %% [markdown]") else cell for cell in cells]
    if until:
        cells = cells[: [until in cell for cell in cells].index(True) + 1]
    code = "".join(blank(cell) if any(text in cell for text in skip) else cell for cell in cells)
    for old, new in edits:
        assert code.count(old) == 1, f"{old!r} stands {code.count(old)} times in lesson {lesson}"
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
        return names | {"printed": printed, "pictures": set(os.listdir(folder))}


def blank(cell):
    """Keeps the line numbers of a traceback right."""
    return "\n" * cell.count("\n")


@cache
def run_once(lesson, skip):
    """One run that several tests share, so they must not change what it gives."""
    return run(lesson, skip=skip, save=True)


def run_script(lesson, folder, *arguments):
    """What it prints on a terminal that knows only ASCII, when it is run from another folder."""
    settings = {
        "PYTHONPATH": str(DEMOS.parent),
        "PYTHONIOENCODING": "ascii",
        "OMP_NUM_THREADS": "1",
    }
    command = [sys.executable, path_of(lesson), *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    return done.stdout
