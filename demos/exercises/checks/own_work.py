"""Notices when an answer lets a library do the work that the exercise asks for.

Python can report every function call, together with the file that the function is in. So it does
not matter how the library was imported, and a student's own `micrograd` is not mistaken for it.
"""

import re
import sys
from collections.abc import Container
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from .cases import Function, Mistake, Names

# Every way of computing a gradient calls one of these: first in our library, then in the others.
BACKWARD_PASS = {"backward", "gradients", "chain_rule", "history"}
BACKWARD_PASS |= {"_engine_run_backward", "backward_pass", "vjp", "jvp", "linearize"}
TRAINING = {"fit", "step", "update"}
OTHERS = re.compile(r"(?:site|dist)-packages[/\\](micrograd|torch|jax|autograd)[/\\]")


class Undefined(Mistake):
    """The student's file does not define a function or class that the check needs."""

    def __init__(self, name: str) -> None:
        super().__init__(f"Define `{name}`.")
        self.name = name


def answer(names: Names, name: str, banned: Container[str] | None = None) -> Function:
    """The student's function. It may not call the `banned` library functions (by default, all)."""
    if not callable(names.get(name)):
        raise Undefined(name)
    return watched(names[name], banned)


def watched(function: Function, banned: Container[str] | None = None) -> Function:
    """The same function, except that it raises a `Mistake` if it calls a banned function."""

    def call(*args: object) -> Any:
        used: list[str] = []

        def notice(frame: FrameType, event: str, _: object) -> None:
            name, file = frame.f_code.co_name, frame.f_code.co_filename
            if event != "call" or name == "__del__":  # a browser may call `__del__` at any moment
                return
            if (banned is None or name in banned) and is_ours(file):
                while frame.f_back and is_ours(frame.f_back.f_code.co_filename):
                    frame = frame.f_back  # go up to the function that the student called
                name = frame.f_code.co_qualname.split(".<")[0].removesuffix(".__init__")
                used.append(f"the library's `{name}`")
            # Other libraries run code of their own accord, so only a named function counts.
            elif name in (BACKWARD_PASS if banned is None else banned):
                used.extend(f"the package `{package}`" for package in OTHERS.findall(file))

        before = sys.getprofile()
        sys.setprofile(notice)
        try:
            return function(*args)
        finally:
            sys.setprofile(before)
            if used:
                raise Mistake(f"That uses {used[0]}. Write this part yourself.")

    return call


@cache
def is_ours(file: str) -> bool:
    folders = getattr(sys.modules.get("micrograd_nn"), "__path__", [])
    return any(Path(file).is_relative_to(folder) for folder in folders)
