"""Helpers that show the build's progress, run other programs and report errors."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter


class BuildError(Exception):
    """An error that the user sees as a message, without a traceback."""


@contextmanager
def step(doing: str) -> Iterator[None]:
    print(f"{doing} ...", end=" ", flush=True)
    start = perf_counter()
    try:
        yield
    except BaseException:
        print("stopped", flush=True)
        raise
    print(f"{perf_counter() - start:.0f} s", flush=True)


def run(*command: str | Path, inside: Path) -> str:
    """Run a program and return its output. The output is shown only if the program fails."""
    done = subprocess.run(
        command, cwd=inside, env=os.environ | {"PYTHONUTF8": "1"}, encoding="utf-8",
        errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    )  # fmt: skip
    if done.returncode:
        raise BuildError(
            f"This command failed: {' '.join(map(str, command))}\n\n{done.stdout[-3000:]}"
        )
    return done.stdout


def python(*arguments: str | Path, inside: Path) -> str:
    return run(sys.executable, "-m", *arguments, inside=inside)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
