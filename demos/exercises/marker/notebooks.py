"""Runs a notebook's cells in IPython, as Jupyter does, but skips shell commands and installers."""

import re
import sys
from typing import Any
from unittest.mock import AsyncMock, MagicMock

import IPython.display  # noqa: F401  (the lessons' `show` expects it to be loaded)
from checks.cases import Names
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics.execution import Timer
from IPython.utils.text import SList

# Mocks of the modules that only JupyterLite or Colab has. They accept any call, and do nothing.
# `pyodide_kernel` tells the lessons' `start` and `show` that they are running in a notebook.
BROWSER = {"piplite": AsyncMock(), "micropip": AsyncMock(), "pyodide_kernel": MagicMock()}
COLAB = {"google": MagicMock(), "google.colab": MagicMock()}

# The magics that can affect an answer. The others, such as %pip, %%bash and %debug, do nothing.
MAGICS = {"time", "timeit", "prun", "capture", "run", "pylab", "macro", "reset", "xdel", "who_ls"}
MAGICS |= {"cd", "pwd", "pushd", "popd", "env", "set_env", "writefile", "file"}


class Compiler(CachingCompiler):  # type: ignore[misc]
    cell = 0

    def get_code_name(self, *args: Any, **kwargs: Any) -> str:
        return f"cell {self.cell}"  # for the hint "Line 2 of cell 3 failed"


class Quiet(DisplayHook):  # type: ignore[misc]
    """Stores a cell's result as `_`, but does not display it."""

    def write_output_prompt(self) -> None:
        pass

    def compute_format_data(self, result: object) -> tuple[Names, Names]:
        return {}, {}


class Shell(InteractiveShell):  # type: ignore[misc]
    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if self.runs(magic_name):
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return super().run_cell_magic(magic_name, line, cell) if self.runs(magic_name) else None

    def runs(self, name: str) -> bool:
        """Is this magic in `MAGICS`, or defined by the notebook itself?"""
        found = [magics.get(name) for magics in self.magics_manager.magics.values()]
        return name in MAGICS or any(getattr(f, "__module__", "") == "__main__" for f in found)

    def getoutput(self, *args: Any, **kwargs: Any) -> SList:  # files = !ls
        return SList()

    def system(self, *args: Any, **kwargs: Any) -> None:  # !ls
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:  # the verdict names the error
        pass

    def ask_exit(self) -> None:  # exit()
        raise SystemExit

    def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:  # for %pylab
        return None, "agg"

    showsyntaxerror = showindentationerror = showtraceback


def run_cells(cells: list[Names]) -> tuple[Names, list[BaseException]]:
    """The names that the cells define, and their errors. A failed cell does not stop the rest."""
    sys.modules.update(BROWSER)
    timed = Timer.timeit  # %timeit would spend seconds on its loop, so we run the loop only once
    Timer.timeit = lambda timer, number: number * timed(timer, 1)
    shell = Shell.instance(compiler_class=Compiler, displayhook_class=Quiet)
    failures = []
    for number, cell in enumerate(cells, start=1):
        if cell["cell_type"] == "code":
            # An indented import is usually a test of whether this is Colab, so it has to fail.
            if re.search(r"(?m)^(from|import) google\.colab", cell["source"]):
                sys.modules.update(COLAB)
            shell.compile.cell = number
            shell.execution_count = cell.get("execution_count") or shell.execution_count  # Out[7]
            result = shell.run_cell(cell["source"], store_history=True)
            if error := result.error_before_exec or result.error_in_exec:
                failures.append(error)
    return shell.user_ns, failures
