"""Helpers for the tests of the exercises and of the marker."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "demos" / "exercises"
EXERCISES = sorted(FOLDER.glob("[0-9]*.py"))
README = (FOLDER / "README.md").read_text("utf-8")
TEACHERS = (ROOT / "docs" / "teachers.md").read_text("utf-8")
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
IMPORTS = """\
import math, sys, numpy as np, micrograd_nn as lib
from micrograd_nn.tensor import Tensor
"""
slow = pytest.mark.slow
FIRST = "first"  # pass this as `old` to insert `new` as the function's first line


def example(code, page=TEACHERS):
    """The example on this page that contains this code."""
    return next(text for text in re.findall(r"(?s)```\w+\n(.*?)```", page) if code in text)


def solution(number):
    return (FOLDER / f"solutions/solution_{number:02}.py").read_text("utf-8")


def edited(number, old, new):
    text = solution(number)
    if old is FIRST:
        old = re.search(r"^def .*:\n", text, re.MULTILINE)[0]
        new = f"{old}    {new}\n"
    assert old in text
    return IMPORTS + text.replace(old, new)


def python(*arguments, cwd=None, **environment):
    command, env = [sys.executable, *map(str, arguments)], ENVIRONMENT | environment
    decoding = {"encoding": "utf-8", "errors": "replace"}  # on Windows, only the table is UTF-8
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, **decoding)


def hand_in(path, *options):
    return python(FOLDER / "marking.py", path, *options)


def marks(folder, *options, **environment):
    """The table for this folder, as {file: (verdict, reason)}."""
    done = python(FOLDER / "marking.py", folder, *options, **environment)
    assert done.returncode == 0, done.stderr
    return table_in(done.stdout)


def table_in(text):
    header, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
    assert header == ["file", "verdict", "reason"]
    return {file: (verdict, reason) for file, verdict, reason in rows}


def write(folder, files):
    """Create these files. A list of cells becomes a notebook."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            save_notebook(folder / name, content)
        else:
            (folder / name).write_text(content, "utf-8")
    return folder


def save_notebook(file, sources, as_lines=True):
    """JupyterLite saves a cell's source as one string, and other programs as a list of lines."""
    blank = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [blank | {"source": s.splitlines(True) if as_lines else s} for s in sources]
    cells.insert(0, {"cell_type": "markdown", "metadata": {}, "source": "My answer: ∂y/∂a"})
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    file.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), "utf-8")
    return file
