"""The one page is lesson 1's engine, is short, needs only Python, and learns from any start."""

import random
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

DEMOS = Path(__file__).parents[3] / "demos"
PAGE = DEMOS / "one_page.py"


def engine_in(path):
    return re.search(r"(?s)\nclass Value:.*?\n\n\n", path.read_text("utf-8"))[0]


def test_its_engine_is_lesson_ones_to_the_letter():
    assert "def backward" in engine_in(PAGE)
    assert engine_in(PAGE) == engine_in(DEMOS / "01_tiny_engine.py")


def test_it_has_at_most_150_lines():
    assert len(PAGE.read_text("utf-8").splitlines()) <= 150


def test_it_runs_alone_with_nothing_installed(tmp_path):
    (tmp_path / "page.py").write_bytes(PAGE.read_bytes())
    command = [sys.executable, "-I", "-S", "page.py"]
    assert subprocess.check_output(command, cwd=tmp_path).decode("ascii").count("XOR") == 4


@pytest.mark.parametrize("seed", range(5))
def test_it_learns_xor(seed, capsys):
    random.seed(seed)
    runpy.run_path(str(PAGE), run_name="__main__")
    answers = re.findall(r"says +(\S+)", capsys.readouterr().out)
    assert [*map(float, answers)] == pytest.approx([0, 1, 1, 0], abs=0.1)
