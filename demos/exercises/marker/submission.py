"""Runs one submitted script or notebook in this process, and decides its verdict.

An answer that passes the check is correct. It is wrong only if the fault is in the student's own
code. In every other case, the file is not marked.
"""

import ast
import json
import os
import re
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from symtable import symtable
from traceback import walk_tb
from types import ModuleType

from checks.cases import Mistake, Names
from checks.own_work import Undefined

from .verdicts import EXERCISES, Task, check_of, error_in, hint_for, identify

DEMOS = Path(__file__).parents[2]
ANSWER = {"checks.own_work", "submission", "__main__"}  # the modules in which an answer runs


class NotMarked(Exception):
    """The message gives the reason, and says what the teacher should do."""


class Submission:
    def __init__(self, options: Namespace) -> None:
        self.file: Path = options.path
        self.task: Task | None = options.check or options.exercise
        self.options = options
        # For each exercise, the names and the error (if any) at the last call of `mark`.
        self.marked: dict[Task, tuple[Names, BaseException | None]] = {}
        self.notes: list[str] = []  # what the teacher should know besides the verdict

    def judge(self) -> BaseException | None:
        """The student's error, or None for a correct answer. Otherwise it raises `NotMarked`."""
        text, cells = read(self.file)
        self.task = self.task or heading(text)
        names, failures = self.run(text, cells)
        self.notes += [f"Part of the file did not run: {hint_for(e)}" for e in failures[:1]]
        task = self.task = self.task or self.recognize(names)
        if task == 13 and getattr(names.get("Value"), "__module__", "") == "micrograd_nn.value":
            del names["Value"]  # a file that only imports the library's Value is not an answer
        then, error = self.marked.get(task, (names, None))
        if task not in self.marked or (error and may_be_fixed(then, names)):
            error = self.attempt(task, names)
        if error is None:
            return None
        if copy := unused_copy(self.file):
            self.notes = [f"The check said: {hint_for(error)}"]
            remedy = "Put this student's files into one folder, restore the names, and mark again."
            raise NotMarked(f"The course's file was imported in place of {copy.name}. {remedy}")
        for fault in [*failures, error]:
            if remedy := outside_cause(fault, self.file.parent):
                self.notes = [] if fault is error else [f"The check said: {hint_for(error)}"]
                raise NotMarked(f"{hint_for(fault)}\n{remedy}")
        missing = error.name if isinstance(error, (Undefined, NameError)) else None
        if missing and cells is None and missing in only_in_main(text):
            raise NotMarked(
                f"It defines `{missing}` under `if __name__ == '__main__':`, and the marker does "
                "not run that block. Move the definition out of the block, and mark again."
            )
        if isinstance(error, Undefined) and task not in self.marked:
            if failures and re.search(rf"(def|class) +{error.name}\b", text):
                self.notes.clear()
                return failures[0]  # this error kept the answer from being defined
            causes = "It may be a helper file, or the answer may be renamed or replaced. Read it."
            raise NotMarked(f"It does not define `{error.name}` by its end. {causes}")
        return error

    def run(self, text: str, cells: list[Names] | None) -> tuple[Names, list[BaseException]]:
        """The names that the file defines, and the errors that it raises."""
        os.chdir(self.file.parent)
        sys.argv = [str(self.file)]
        if self.task:  # load our own imports before a student's file can hide one of them
            check_of(self.task)
        if cells is not None:
            from .notebooks import run_cells  # imported here, so that a script needs no IPython
        own, others = [str(self.file.parent), ""], [*sys.path, str(DEMOS)]
        sys.path[:] = others + own if self.options.among_classmates else own + others
        new_module("marking")["mark"] = self.mark
        if cells is not None:
            return run_cells(cells)
        names = new_module("submission")
        names["__file__"] = str(self.file)
        error = error_in(lambda: exec(compile(text, self.file, "exec"), names))
        return names, [error] if error else []

    def mark(self, answer: object) -> None:
        """Replaces the usual `mark`. It runs the same check, but stores the result for later."""
        with suppress(Mistake):
            number, names = identify(answer, sys._getframe(1).f_globals)
            if self.task in (None, number):
                self.marked[number] = names, self.attempt(number, names)

    def attempt(self, task: Task, names: Names) -> BaseException | None:
        """Run the check. Meanwhile, a file tells `processes.py` that the answer is being tried."""
        check, returned = check_of(task, self.options.seed), []
        (flag := self.options.report.with_name("trying")).touch()
        error = error_in(lambda: returned.append(check(names)))
        flag.unlink()
        if error is None and returned != [None]:
            raise NotMarked("Fix the check: it must raise an error, or return nothing.")
        return error

    def recognize(self, names: Names) -> int:
        """The one exercise that the file marks or, if it marks none, that it answers."""
        own = [name for name in EXERCISES if EXERCISES[name] in self.marked] or [
            name
            for name in EXERCISES
            if callable(names.get(name))
            and getattr(names[name], "__module__", "") == names["__name__"]  # and not imported
        ]
        if len(own) != 1:
            raise NotMarked(f"It answers {len(own)} exercises. Choose one with --exercise.")
        return EXERCISES[own[0]]


def outside_cause(error: BaseException, folder: Path) -> str:
    """What the teacher should do, if the cause of the error may be outside the student's code."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    imported = [Path(f.f_code.co_filename) for f in frames if f.f_code.co_name == "<module>"]
    modules = {frame.f_globals.get("__name__") for frame in frames}
    if isinstance(error, (ImportError, OSError, EOFError, MemoryError)):
        return "If it needs a module, a file, input or more memory, supply that or mark it by hand."
    if any(file.is_absolute() and not file.is_relative_to(folder) for file in imported):
        return "An installed module failed to load. Repair it, and mark again."
    is_in_check = "homework" in modules and not modules & ANSWER
    if is_in_check and not isinstance(error, (Mistake, AssertionError)):
        return "The error is in the check. Fix the check, or mark this file by hand."
    return outside_cause(error.__context__, folder) if error.__context__ else ""


def unused_copy(file: Path) -> Path | None:
    """The student's own version of a course file, if the course's version was imported instead.

    Canvas renames `hw.py` and `one_page.py` to `ann_17_501_hw.py` and `ann_17_502_one_page.py`. The
    last number differs between one student's files, and a second upload ends in `one_page-1.py`.
    """
    modules = [sys.modules[name] for name in {*sys.modules} - {"__main__", "submission"}]
    imported = [Path(str(getattr(module, "__file__", ""))) for module in modules]
    for ours in sorted(path for path in imported if path.parent in (DEMOS, DEMOS / "exercises")):
        renamed = rf"(?P<student>.*?)(\d+_)?{re.escape(ours.stem)}(-\d+| ?\(\d+\))?\.py(\.txt)?"
        for copy in sorted({*file.parent.iterdir()} - {file}):
            match = re.fullmatch(renamed, copy.name)
            is_theirs = match and file.name.startswith(match["student"])
            if is_theirs and copy.read_bytes().splitlines() != ours.read_bytes().splitlines():
                return copy
    return None


def only_in_main(script: str) -> set[str]:
    """The names that a script defines only under `if __name__ == "__main__":`."""

    def defined(code: str) -> set[str]:
        return {s.get_name() for s in symtable(code, "", "exec").get_symbols() if s.is_local()}

    with suppress(SyntaxError):
        statements = map(ast.unparse, ast.parse(script).body)
        rest = [code for code in statements if not code.startswith("if __name__ == '__main__':")]
        return defined(script) - defined("\n".join(rest))
    return set()


def may_be_fixed(then: Names, now: Names) -> bool:
    """Has a name changed since `mark` ran? The student may have fixed the answer further down."""
    changed = {name for name in now if now[name] is not then.get(name) and name[0] != "_"}
    is_hidden = any(callable(then.get(n)) and not callable(now[n]) for n in changed & {*EXERCISES})
    return bool(changed) and not is_hidden  # `for step in range(9)` would hide the answer `step`


def read(file: Path) -> tuple[str, list[Names] | None]:
    """The text of the file, and its cells if it is a notebook."""
    text = file.read_text("utf-8-sig", errors="replace")
    if "\0" in text:
        raise NotMarked("It is not text in UTF-8. Save it as UTF-8, or ask for it again.")
    if file.suffix.lower() != ".ipynb" and not text.lstrip().startswith("{"):
        is_exported = re.search(r"(?m)^(!\w|get_ipython\()", text)  # only IPython runs such lines
        return text, [{"cell_type": "code", "source": text}] if is_exported else None
    try:
        cells = [cell | {"source": "".join(cell["source"])} for cell in json.loads(text)["cells"]]
        if kinds := {cell["cell_type"] for cell in cells} - {"code", "markdown", "raw"}:
            raise ValueError(f"unknown kinds of cell: {kinds}")
    except (ValueError, KeyError, TypeError) as error:
        raise NotMarked(f"It is not a valid notebook. Ask for it again. ({error})") from None
    return "\n".join(cell["source"] for cell in cells), cells


def heading(text: str) -> int | None:
    """The number in a heading such as "Exercise 4:", if there is exactly one."""
    found = {int(n) for n in re.findall(r"""(?m)^[# "']*Exercise (\d+):""", text)}
    return found.pop() if len(found) == 1 and found <= {*EXERCISES.values()} else None


def new_module(name: str) -> Names:
    sys.modules[name] = ModuleType(name)
    return vars(sys.modules[name])
