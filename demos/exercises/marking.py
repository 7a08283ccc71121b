"""Marks an exercise: 'Correct', or one hint and no traceback."""

import runpy
import sys
import traceback
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hints import CHECKS


def verdict(number: int, answers: dict[str, Any]) -> str:
    try:
        hint = CHECKS[number - 1](SimpleNamespace(**answers))
    except NotImplementedError:
        hint = "Fill in the function first: replace its `raise NotImplementedError`."
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == answers["__file__"]]
        where = (
            f"Line {lines[-1]} failed" if lines else "What your function returned cannot be used"
        )
        hint = f"{where}. {type(error).__name__}: {error}"
    return f"Not yet. {hint}" if hint else "Correct."


def mark(file: str, answers: dict[str, Any]) -> None:
    number = Path(file).name[:2]
    if "--solution" in sys.argv:
        answers |= runpy.run_path(str(Path(__file__).parent / f"solutions/solution_{number}.py"))
    result = verdict(int(number), answers)
    print(result)
    sys.exit(result != "Correct.")
