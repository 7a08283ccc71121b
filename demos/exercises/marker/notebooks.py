"""Runs a notebook's cells in IPython, as Jupyter does, but without a shell or an installer."""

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

# What only the browser or Colab has. Each takes any call, and does nothing. It is by
# `pyodide_kernel` that the lessons' `start` and `show` know that they are in a notebook.
STAND_INS = {name: AsyncMock() for name in ("piplite", "micropip")}
STAND_INS |= {name: MagicMock() for name in ("pyodide_kernel", "google", "google.colab")}

# The magics that can matter to an answer. The others, such as %pip, %%bash and %debug, do nothing.
MAGICS = {"time", "timeit", "prun", "capture", "run", "pylab", "macro", "reset", "xdel", "who_ls"}
MAGICS |= {"cd", "pwd", "pushd", "popd", "env", "set_env", "writefile", "file"}


class Compiler(CachingCompiler):  # type: ignore[misc]
    cell = 0

    def get_code_name(self, *args: Any, **kwargs: Any) -> str:
        return f"cell {self.cell}"  # for the hint "Line 2 of cell 3 failed"


class Quiet(DisplayHook):  # type: ignore[misc]
    """It keeps a cell's result as `_`, but draws and prints nothing."""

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
        """Is this magic one of those above, or the notebook's own?"""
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


def run_cells(cells: list[Names]) -> tuple[Names, dict[int, BaseException]]:
    """The names that they define, and each failed cell's error. The cells after it still run."""
    sys.modules.update(STAND_INS)
    timed = Timer.timeit  # %timeit would spend seconds on its loop, so one round stands for all
    Timer.timeit = lambda timer, number: number * timed(timer, 1)
    shell = Shell.instance(compiler_class=Compiler, displayhook_class=Quiet)
    failures = {}
    for number, cell in enumerate(cells, start=1):
        if cell["cell_type"] == "code":
            shell.compile.cell = number
            shell.execution_count = cell.get("execution_count") or shell.execution_count  # Out[7]
            result = shell.run_cell(cell["source"], store_history=True)
            if error := result.error_before_exec or result.error_in_exec:
                failures[number] = error
    return shell.user_ns, failures
