"""The command line: one file gets a verdict, and a folder gets a table of marks."""

import argparse
import csv
import os
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import redirect_stdout
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path

from .processes import Result, cancelled, mark_in_a_process, mark_in_this_process
from .verdicts import CORRECT, EXERCISES, NOT_YET, check_of, described

MAX_REASON = 500  # letters


def main() -> None:
    options = parser().parse_args()
    if options.report:
        mark_in_this_process(options)
    is_folder = options.path.is_dir()
    files = submissions(options.path, options.check) if is_folder else [options.path]
    if problem := obstacle(files, options):
        parser().error(problem)
    if isinstance(sys.stdout, TextIOWrapper):  # as it is, except under %run in a notebook
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if is_folder:
            print_table(mark_all(files, options))
        else:
            result = mark_in_a_process(options.path, options, one_of_many=False)
            sys.stderr.writelines(f"{note}\n" for note in result.notes)
            print(result.verdict)
            sys.exit(0 if result.verdict == CORRECT else 1)
    except KeyboardInterrupt:
        sys.exit("Stopped before the end, so there are no marks.")


def parser() -> argparse.ArgumentParser:
    def path(text: str) -> Path:
        if not Path(text).exists():
            raise argparse.ArgumentTypeError(f"there is no file or folder {text}")
        return Path(os.path.abspath(text))

    def seconds(text: str) -> float:
        if not 0 < float(text) <= 86_400:
            raise argparse.ArgumentTypeError("give a number above 0, and at most 86400")
        return float(text)

    parser = argparse.ArgumentParser(
        description="Mark a file (exit status 0 means correct), or a folder (it prints CSV). "
        "This is no sandbox: the files run with your rights."
    )
    parser.add_argument("path", type=path, help="a script, a notebook, or a folder of them")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--exercise", type=int, choices=EXERCISES.values(), help="which one it is")
    task.add_argument("--check", type=path, metavar="FILE", help="for homework of your own")
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other cases (0)")
    parser.add_argument("--seconds", type=seconds, default=60, help="each file's time limit (60)")
    parser.add_argument("--report", type=Path, help=argparse.SUPPRESS)  # see processes.py
    return parser


def submissions(folder: Path, check: Path | None) -> list[Path]:
    """The scripts and notebooks in it, and one level down, where each student may have a folder."""
    files = []
    for path in sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]):
        name = path.relative_to(folder)
        if (
            path == check
            or "__pycache__" in name.parts
            or (path.is_dir() and path.parent == folder)
        ):
            continue
        if {".py", ".ipynb"} & {*map(str.lower, path.suffixes)} and not path.is_dir():
            files.append(path)  # a browser may have saved it as answer.ipynb.json
        else:
            print(f"Left out, as no script or notebook: {as_text(str(name))}", file=sys.stderr)
    return files


def obstacle(files: list[Path], options: argparse.Namespace) -> str:
    """A fault on the teacher's side, which must not be given to the students as their mark."""
    if not files:
        return f"there is no script (.py) or notebook (.ipynb) in {options.path}"
    if any(".ipynb" in file.name.lower() for file in files) and not find_spec("IPython"):
        return "notebooks need IPython. Run: pip install ipython"
    if task := options.check or options.exercise:
        try:
            with redirect_stdout(sys.stderr):  # so that nothing gets into the table
                check_of(task)
        except Exception as error:
            cause = "It must define check(names)." if error.args == ("check",) else described(error)
            return f"the check for {task} cannot be loaded. {cause}"
    return ""


def mark_all(files: list[Path], options: argparse.Namespace) -> dict[str, Result]:
    names = [file.relative_to(options.path).as_posix() for file in files]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:  # each thread watches a process
        try:
            jobs = {
                pool.submit(mark_in_a_process, file, options, one_of_many=True): name
                for file, name in zip(files, names)
            }
            for count, job in enumerate(as_completed(jobs), start=1):
                name, word, _ = row(jobs[job], job.result())
                print(f"{count}/{len(jobs)} {word:7} {name}", file=sys.stderr)
        finally:  # after Ctrl-C, nothing is left running
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            cancelled.clear()
    return {name: job.result() for job, name in jobs.items()}


def print_table(results: dict[str, Result]) -> None:
    rows = [row(name, result) for name, result in results.items()]
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", newline="")
        if not all(cell.isascii() for cells in rows for cell in cells):
            sys.stdout.write("\ufeff")  # without this sign, Excel reads Zoë as ZoÃ«
    csv.writer(sys.stdout, quoting=csv.QUOTE_ALL).writerows([["file", "verdict", "reason"], *rows])


def row(name: str, result: Result) -> list[str]:
    is_correct = result.verdict == CORRECT
    parts = [] if is_correct else result.verdict.removeprefix(NOT_YET).splitlines()
    reason = " | ".join(" ".join(part.split()) for part in [*parts, *result.notes])
    if len(reason) > MAX_REASON:
        reason = reason[:MAX_REASON] + "..."
    return [as_text(name), "correct" if is_correct else "wrong", as_text(reason)]


def as_text(cell: str) -> str:
    """On one line, and never taken for a formula: a spreadsheet would run =1+1."""
    cell = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
