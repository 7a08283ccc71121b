"""Notices when an answer has the library do the very thing that the exercise asks for.

Python can report every function that starts to run, so this works under any name or import.
"""

import sys
from collections.abc import Container
from types import FrameType
from typing import Any

from .cases import Function, Mistake, Names

BACKWARD_PASS = {"backward", "gradients", "chain_rule", "history"}  # `grad` and `fit` use these
TRAINING = {"fit", "step", "update"}


def answer(names: Names, name: str, banned: Container[str] | None = None) -> Function:
    """The student's function, which may not use these library functions. None bans them all."""
    if not callable(names.get(name)):
        raise Mistake(f"Define `{name}`.")
    return watched(names[name], banned)


def watched(function: Function, banned: Container[str] | None = None) -> Function:
    def call(*args: object) -> Any:
        used: list[str] = []

        def notice(frame: FrameType, event: str, _: object) -> None:
            is_banned = event == "call" and (banned is None or frame.f_code.co_name in banned)
            is_freeing = frame.f_code.co_name == "__del__"  # in a browser, at any moment
            if is_banned and in_library(frame) and not is_freeing:
                while frame.f_back and in_library(frame.f_back):  # up to the student's own call
                    frame = frame.f_back
                used.append(frame.f_code.co_qualname.split(".<")[0].removesuffix(".__init__"))

        before = sys.getprofile()
        sys.setprofile(notice)
        try:
            return function(*args)
        finally:
            sys.setprofile(before)
            if used:
                raise Mistake(f"That uses the library's `{used[0]}`. Write this part yourself.")

    return call


def in_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).split(".")[0] in ("micrograd_nn", "micrograd")
