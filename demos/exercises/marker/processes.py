"""Runs each file in its own Python process, so that no accident in a file stops the marking."""

import bdb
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
from tempfile import mkdtemp
from threading import Event
from typing import NamedTuple, NoReturn

from .submission import NotMarked, Submission
from .verdicts import explained

MAX_OUTPUT, MAX_MEMORY = 50_000_000, 4_000_000_000  # in bytes
ENVIRONMENT = {
    "PYTHONUTF8": "1",  # as in Colab and the browser, so that Windows can also print ∂
    "PYTHONIOENCODING": "utf-8",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "agg",  # a plot opens no window
    "OPENBLAS_NUM_THREADS": "1",  # with one thread per core, NumPy can exceed MAX_MEMORY
    "OMP_NUM_THREADS": "1",
    "PIP_DRY_RUN": "1",  # pip installs nothing, even if Python code starts it
    "PIP_NO_INDEX": "1",
}
cancelled = Event()  # setting this stops every process


class Result(NamedTuple):
    verdict: str  # "correct", "wrong" or "not marked"
    reason: str
    notes: tuple[str, ...] = ()


def mark_in_a_process(file: Path, options: Namespace) -> Result:
    scratch = Path(mkdtemp())
    try:
        return run(file, options, scratch)
    except Exception as error:  # such as a full disk, which must not cost the whole table
        return Result("not marked", our_fault(error))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)  # on Windows, it may still be in use


def run(file: Path, options: Namespace, scratch: Path) -> Result:
    report, output = scratch / "report", scratch / "output"
    command = [sys.executable, str(Path(__file__).parents[1] / "marking.py"), f"--report={report}"]
    for option in ("exercise", "check", "seed", "seconds"):
        if value := getattr(options, option):
            command.append(f"--{option}={value}")
    if file.parent == options.path:
        command.append("--among-classmates")
    is_alone = file == options.path
    with output.open("wb") as printed:
        process = subprocess.Popen(
            [*command, file if is_alone else copy_of(file, options.path, scratch / "copy")],
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=printed,
            env=os.environ | ENVIRONMENT | {"IPYTHONDIR": str(scratch)},
            start_new_session=True,
        )
    reason = watch(process, output, options.seconds)
    if is_alone and not reason:
        print(output.read_text("utf-8", errors="replace"), end="")
    if report.exists() and not reason:
        return Result(*json.loads(report.read_text("utf-8")))
    reason = reason or f"It ended Python with exit status {process.returncode}."
    if (scratch / "trying").exists():  # the check had called the answer, and never finished
        return Result("wrong", reason)
    advice = "This happened outside the check. Run it yourself, or allow more --seconds."
    return Result("not marked", f"{reason}\n{advice}")


def copy_of(file: Path, whole_class: Path, copy: Path) -> Path:
    """Copy the student's folder, so that whatever the file writes affects no other student."""

    def left_out(where: str, names: list[str]) -> list[str]:
        are_classmates = Path(where) == whole_class  # their notebooks would make copying slow
        return [
            name
            for name in names
            if name.startswith((".", "__pycache__"))
            or (are_classmates and name.endswith(".ipynb") and name != file.name)
        ]

    name = file.relative_to(whole_class)
    folder = name.parts[0] if len(name.parts) > 1 else ""
    with suppress(shutil.Error):  # raised at the end, after all readable files have been copied
        shutil.copytree(whole_class / folder, copy / folder, ignore=left_out)
    return copy / name


def watch(process: subprocess.Popen[bytes], output: Path, seconds: float) -> str:
    """Wait until the process ends. If it has to be stopped, return the reason."""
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
                os.killpg(process.pid, signal.SIGKILL)  # and any processes that it started
        process.kill()
        process.wait()


def mark_in_this_process(options: Namespace) -> NoReturn:
    """This is what the new process does."""
    faulthandler.dump_traceback_later(options.seconds + 10, exit=True)  # in case `watch` is gone
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    # Nobody is there to answer a debugger. Those of Python, IPython and ipdb all start here.
    bdb.Bdb.set_trace = lambda *args, **kwargs: None  # type: ignore[method-assign]
    submission = Submission(options)
    try:
        mistake = submission.judge()
        result = ("wrong", explained(mistake)) if mistake else ("correct", "")
    except NotMarked as reason:
        result = "not marked", str(reason)
    except Exception as error:  # `judge` catches the student's errors, so this one is not theirs
        result = "not marked", our_fault(error)
    if submission.task != (options.check or options.exercise):
        submission.notes.insert(0, f"Marked as exercise {submission.task}.")
    options.report.write_text(json.dumps([*result, submission.notes]), "utf-8")
    with suppress(Exception):  # the file may have closed stdout
        sys.stdout.flush()
    os._exit(0)  # do not wait for any thread that the file left running


def our_fault(error: Exception) -> str:
    return f"Fix this error in your setup or check, and mark again. {type(error).__name__}: {error}"
