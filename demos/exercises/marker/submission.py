"""Runs one script or notebook that was handed in, and marks it. It takes over its process."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from checks.cases import Mistake, Names

from .verdicts import CORRECT, EXERCISES, NOT_YET, Task, check_of, described, identify, verdict

DEMOS = Path(__file__).parents[2]


class Submission:
    def __init__(self, file: Path, task: Task | None, seed: int) -> None:
        self.file, self.task, self.seed = file, task, seed
        self.marked: dict[Task, str] = {}  # what its last `mark` line said, for each exercise
        self.given: dict[Task, Names] = {}  # and the names that it had before it
        self.notes: list[str] = []  # what a teacher should know, beside the verdict

    def mark(self, answer: object) -> None:
        """In place of the usual `mark`: it finds the same verdict, and keeps it for later."""
        with suppress(Mistake):
            number, names = identify(answer, sys._getframe(1).f_globals)
            if self.task in (None, number):
                self.marked[number] = verdict(lambda: check_of(number, self.seed)(names))
                self.given[number] = names

    def judge(self) -> None:
        """Quiet for a right answer, like a check."""
        text, cells = read(self.file)
        self.task = self.task or heading(text)
        names, failures = self.run(text, cells)
        if failures:
            cell, error = min(failures.items())
            if not self.marked:
                raise error
            self.notes.append(f"Cell {cell} failed, but `mark` ran. {described(error)}")
        self.task = self.task or self.recognise(names)
        if (said := self.marked.get(self.task)) == CORRECT:
            return
        if said and not may_be_mended(self.given[self.task], names):
            raise Mistake(said.removeprefix(NOT_YET))
        if check_of(self.task, self.seed)(names) is not None:
            raise Mistake("The check has returned something. It must raise, or return nothing.")

    def run(self, text: str, cells: list[Names] | None) -> tuple[Names, dict[int, BaseException]]:
        """The names that it defines, and the error of each cell that failed."""
        os.chdir(self.file.parent)
        sys.argv = [str(self.file)]
        sys.path += ["", str(self.file.parent), str(DEMOS)]  # last, so a random.py hides nothing
        new_module("marking")["mark"] = self.mark
        if cells is not None:
            from .notebooks import run_cells  # only here, so that a script needs no IPython

            return run_cells(cells)
        names = new_module("submission")
        names["__file__"] = str(self.file)
        exec(compile(text, self.file, "exec"), names)
        return names, {}

    def recognise(self, names: Names) -> int:
        """The one exercise that it marks, or failing that, the one whose name it defines."""
        own = [name for name in EXERCISES if EXERCISES[name] in self.marked] or [
            name
            for name in EXERCISES
            if callable(names.get(name))
            and getattr(names[name], "__module__", "") == names["__name__"]  # and not imported
        ]
        if not own:
            raise Mistake(f"There is no answer of your own. Define one of: {', '.join(EXERCISES)}.")
        if len(own) > 1:
            raise Mistake(f"{own} are all here. Choose one, with --exercise.")
        return EXERCISES[own[0]]


def may_be_mended(then: Names, now: Names) -> bool:
    """Is anything new since `mark` ran? Its author may have gone back, and run that again."""
    changed = {name for name in now if now[name] is not then.get(name) and name[0] != "_"}
    is_hidden = any(callable(then.get(n)) and not callable(now[n]) for n in changed & {*EXERCISES})
    return bool(changed) and not is_hidden  # as `for step in range(9)` hides the answer `step`


def read(file: Path) -> tuple[str, list[Names] | None]:
    """All its text, and its cells if it is a notebook."""
    text = file.read_text("utf-8-sig", errors="replace")
    if "\0" in text:
        raise Mistake("This file is not text in UTF-8. Save it as that.")
    if ".ipynb" not in file.name.lower() and not text.lstrip().startswith("{"):
        return text, None
    try:
        cells = [cell | {"source": "".join(cell["source"])} for cell in json.loads(text)["cells"]]
        if kinds := {cell["cell_type"] for cell in cells} - {"code", "markdown", "raw"}:
            raise ValueError(f"unknown kinds of cell: {kinds}")
    except (ValueError, KeyError, TypeError) as error:
        raise Mistake(f"This is a damaged notebook, or none. Save it anew. ({error})") from None
    return "\n".join(cell["source"] for cell in cells), cells


def heading(text: str) -> int | None:
    """The number in a heading such as "Exercise 4:", if there is just one."""
    found = {int(n) for n in re.findall(r"""(?m)^[# "']*Exercise (\d+):""", text)}
    return found.pop() if len(found) == 1 and found <= {*EXERCISES.values()} else None


def new_module(name: str) -> Names:
    sys.modules[name] = ModuleType(name)
    return vars(sys.modules[name])
