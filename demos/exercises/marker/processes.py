"""Gives each file a Python of its own, so that nothing it does by accident stops the marking."""

import faulthandler
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple, NoReturn

from .submission import Submission
from .verdicts import NOT_YET, verdict

MAX_OUTPUT, MAX_MEMORY = 50_000_000, 4_000_000_000  # in bytes
ENVIRONMENT = {
    "PYTHONUTF8": "1",  # as in Colab and the browser, so that Windows too can print ∂
    "PYTHONIOENCODING": "utf-8",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "agg",  # a plot opens no window
    "PIP_DRY_RUN": "1",  # pip installs nothing, even if Python code starts it
    "PIP_NO_INDEX": "1",
}
cancelled = Event()  # once it is set, every process is ended


class Result(NamedTuple):
    verdict: str
    notes: list[str]


def mark_in_a_process(file: Path, options: Namespace, *, one_of_many: bool) -> Result:
    """One of many runs in a copy of its folder, so that what it writes harms no other."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        report, output = Path(name, "report"), Path(name, "output")
        if one_of_many:
            file = copy_of(file, Path(name, "copy", file.parent.name), options.path)
        command = [sys.executable, str(Path(__file__).parents[1] / "marking.py"), str(file)]
        for option in ("exercise", "check", "seed", "seconds"):
            if value := getattr(options, option):
                command.append(f"--{option}={value}")
        with output.open("wb") as printed:
            process = subprocess.Popen(
                [*command, f"--report={report}"],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                env=os.environ | ENVIRONMENT | {"IPYTHONDIR": name},
                start_new_session=True,
            )
        if reason := watch(process, output, options.seconds):
            return Result(NOT_YET + reason, [])
        if not one_of_many:
            print(output.read_text("utf-8", errors="replace"), end="")
        if not report.exists():
            reason = (
                f"It ended Python with exit status {process.returncode}, by os._exit or a crash."
            )
            return Result(NOT_YET + reason, [])
        return Result(*json.loads(report.read_text("utf-8")))


def copy_of(file: Path, folder: Path, whole_class: Path) -> Path:
    """The file, in a copy of its folder. Copying every classmate's notebook would be quadratic."""

    def left_out(where: str, names: list[str]) -> list[str]:
        are_classmates = Path(where) == whole_class
        return [
            name
            for name in names
            if name.startswith((".", "__py"))
            or (are_classmates and name.endswith(".ipynb") and name != file.name)
        ]

    with suppress(shutil.Error):  # it has copied all that can be read
        shutil.copytree(file.parent, folder, ignore=left_out)
    return folder / file.name


def watch(process: subprocess.Popen[bytes], output: Path, seconds: float) -> str:
    """Wait for its end. If it has to be stopped, say why."""
    deadline = time.monotonic() + seconds
    try:
        while True:
            has_ended = process.poll() is not None
            if output.stat().st_size > MAX_OUTPUT:
                return f"It printed more than {MAX_OUTPUT // 10**6} MB. Is there an endless loop?"
            if has_ended:
                return ""
            if time.monotonic() > deadline or cancelled.wait(0.02):
                return f"It was still running after {seconds:g} seconds. Is there an endless loop?"
    finally:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)  # with any processes that it started
        process.kill()
        process.wait()


def mark_in_this_process(options: Namespace) -> NoReturn:
    """The other side: what the new Python does."""
    faulthandler.dump_traceback_later(options.seconds + 10, exit=True)  # if its watcher is gone
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    asked = options.check or options.exercise
    submission = Submission(options.path, asked, options.seed)
    result = Result(verdict(submission.judge), submission.notes)
    if submission.task != asked:
        result.notes.insert(0, f"Marked as exercise {submission.task}.")
    options.report.write_text(json.dumps(result), "utf-8")
    with suppress(Exception):  # it may have closed this
        sys.stdout.flush()
    os._exit(0)  # without waiting for any thread that it left running
