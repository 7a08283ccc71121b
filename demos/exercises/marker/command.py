"""The command line. A file gets a verdict, and a folder gets a table of marks."""

import argparse
import csv
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from io import TextIOWrapper
from pathlib import Path

from .processes import Result, cancelled, mark_in_a_process, mark_in_this_process
from .verdicts import CORRECT, EXERCISES, NOT_YET

# For a single file, each verdict has its opening words and its exit status.
VERDICTS = {"correct": (CORRECT, 0), "wrong": (NOT_YET, 1), "not marked": ("Not marked. ", 2)}
CODE = re.compile(r"(?i)\.(py|ipynb)(\.json|\.txt)?$")  # a browser may add .json or .txt
GENERATED = ("__pycache__", "__MACOSX")  # folders that Python and macOS create
MAX_REASON = 500  # characters


def main() -> None:
    options = parser().parse_args()
    if options.report:
        mark_in_this_process(options)
    if isinstance(sys.stdout, TextIOWrapper):  # always true, except under %run in a notebook
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if options.path.is_dir():
            mark_folder(options)
        elif options.out:
            parser().error("--out writes the table for a folder, but this is a single file")
        else:
            result = mark_in_a_process(options.path, options)
            sys.stderr.writelines(f"{note}\n" for note in result.notes)
            opening, status = VERDICTS[result.verdict]
            print(opening + result.reason)
            sys.exit(status)
    except KeyboardInterrupt:
        sys.exit("Stopped before the end, so there are no marks.")


def parser() -> argparse.ArgumentParser:
    def path(text: str) -> Path:
        if not Path(text).exists():
            raise argparse.ArgumentTypeError(f"there is no file or folder {text}")
        return Path(os.path.abspath(text))

    def writable(text: str) -> Path:
        try:
            Path(text).open("a").close()  # find out now, and not after all the marking
        except OSError as error:
            raise argparse.ArgumentTypeError(f"{error}. Close it, or choose another") from None
        return path(text)

    def seconds(text: str) -> float:
        if not 0 < float(text) <= 86_400:
            raise argparse.ArgumentTypeError("give a number above 0, and at most 86400")
        return float(text)

    parser = argparse.ArgumentParser(
        description="Mark a file (exit status 0 means correct) or a folder (it writes CSV). "
        "This is not a sandbox: the files run with your permissions."
    )
    parser.add_argument("path", type=path, help="a script, a notebook, or a folder of them")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--exercise", type=int, choices=EXERCISES.values(), help="its number")
    task.add_argument("--check", type=path, metavar="FILE", help="the check for your own homework")
    parser.add_argument("--out", type=writable, metavar="FILE", help="save the table in this file")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the random cases (0)")
    parser.add_argument("--seconds", type=seconds, default=60, help="each file's time limit (60)")
    parser.add_argument("--report", type=Path, help=argparse.SUPPRESS)  # see processes.py
    parser.add_argument("--among-classmates", action="store_true", help=argparse.SUPPRESS)
    return parser


def contents(path: Path) -> list[Path]:
    """Every file that is not hidden, at any depth. An empty folder is listed like a file."""
    inside = [child for child in sorted(path.glob("[!.]*")) if child.name not in GENERATED]
    return [file for child in inside for file in contents(child)] or [path]


def mark_folder(options: argparse.Namespace) -> None:
    not_submitted = options.path, options.check, options.out
    if not (files := [file for file in contents(options.path) if file not in not_submitted]):
        parser().error(f"there are no submissions in {options.path}")
    rows = [["file", "verdict", "reason"]]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:  # each thread watches a process
        try:
            for name, verdict, reason in pool.map(lambda file: row(file, options), files):
                print(f"{len(rows)}/{len(files)} {verdict:10} {name}", file=sys.stderr)
                rows.append([name, verdict, reason])
        finally:  # after Ctrl+C, leave nothing running
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            cancelled.clear()
    is_ascii = all(cell.isascii() for cells in rows for cell in cells)
    encoding = "utf-8" if is_ascii else "utf-8-sig"  # without the BOM, Excel reads Zoë as ZoÃ«
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding=encoding, newline="")
    out = options.out
    with out.open("w", encoding=encoding, newline="") if out else nullcontext(sys.stdout) as table:
        csv.writer(table, quoting=csv.QUOTE_ALL).writerows(rows)


def row(file: Path, options: argparse.Namespace) -> list[str]:
    if file.is_dir():
        result = Result("not marked", "The folder is empty. Ask the student for the file.")
    elif CODE.search(file.name):
        result = mark_in_a_process(file, options)
    else:
        advice = "If it should hold the answer, unpack it or ask for the .py or .ipynb file."
        result = Result("not marked", f"It is not a script or a notebook. {advice}")
    parts = [*result.reason.splitlines(), *result.notes]
    reason = " | ".join(" ".join(part.split()) for part in parts)
    if len(reason) > MAX_REASON:
        reason = reason[:MAX_REASON] + "..."
    return [as_text(file.relative_to(options.path).as_posix()), result.verdict, as_text(reason)]


def as_text(cell: str) -> str:
    """Keep a cell on one line, and stop a spreadsheet from running it as a formula, like =1+1."""
    cell = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
