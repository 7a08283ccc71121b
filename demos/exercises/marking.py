"""Marks an exercise: "Correct.", or one hint and the case that failed.

An exercise calls `mark` on its last line. To mark a file from outside, wherever it lives:

    python demos/exercises/marking.py their_file.py --exercise 4
"""

import argparse
import inspect
import random
import re
import runpy
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from checks.cases import Mistake, Names

# An exercise is known by the name that it asks you to define.
EXERCISES = {
    "gradients": 1,
    "slopes": 2,
    "order": 3,
    "backward": 4,
    "phi": 5,
    "realize": 6,
    "step": 7,
    "update": 8,
    "loss": 9,
    "build": 10,
    "unbroadcast": 11,
    "matmul_gradients": 12,
    "Value": 13,
}
CORRECT = "Correct."


def mark(*given: Any) -> None:
    """Print the verdict on a function, as in mark(gradients), or on a whole file: mark(globals()).

    A script then ends, with exit status 0 only for a right answer. A notebook carries on.
    """
    names, number = inspect.stack(0)[1].frame.f_globals, None
    if names.get("__name__") == "submission":  # `main` is loading this file, and marks it next
        return
    if isinstance(answer := given[-1], dict):
        names = answer
    elif (name := getattr(answer, "__name__", "")) in EXERCISES:
        names, number = names | {name: answer}, EXERCISES[name]
    result = verdict(lambda: names, number, solution="--solution" in sys.argv)
    print(result)
    if not hasattr(sys, "ps1"):  # only a notebook or a Python prompt has one
        sys.exit(0 if result == CORRECT else 1)


def verdict(
    load: Callable[[], Names], number: int | None = None, seed: int = 0, solution: bool = False
) -> str:
    """Mark the names that `load()` gives, on the random cases of this seed."""
    try:
        names = load()
        number = number or recognise(names)
        if solution:
            names = run(Path(__file__).parent / "solutions" / f"solution_{number:02}.py")
        import_module(f"checks.check_{number:02}").check(names, random.Random(seed))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # this includes a sys.exit(0) in the answer
        text = "\n  ".join([f"Not yet. {hint_for(error)}", *getattr(error, "__notes__", [])])
        return text.encode("ascii", "backslashreplace").decode()
    return CORRECT


def recognise(names: Names) -> int:
    """The number in the file's heading, or failing that, the exercise whose name it defines."""
    heading = re.match(r"Exercise (\d+):", names.get("__doc__") or "")
    if heading and int(heading[1]) in EXERCISES.values():
        return int(heading[1])
    found = [number for name, number in EXERCISES.items() if is_own(names.get(name))]
    if len(found) == 1:
        return found[0]
    if 13 in found:  # an engine may well have helpers called `order` or `backward`
        return 13
    if found:
        raise Mistake(f"Exercises {found} are all here. Choose: mark(function), or --exercise.")
    raise Mistake(
        f"There is no answer of your own here. Define one of: {', '.join(EXERCISES)}. "
        "For exercise 13, start with `class Value`."
    )


def is_own(thing: object) -> bool:
    return callable(thing) and not str(getattr(thing, "__module__", "")).startswith("micrograd")


def hint_for(error: BaseException) -> str:
    if isinstance(error, Mistake):
        return str(error)
    if isinstance(error, NotImplementedError):
        return "Fill in the function first: replace its `raise NotImplementedError`."
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") in ("__main__", "submission")
        and frame.f_globals is not globals()
    ]
    if isinstance(error, (SyntaxError, OSError)) and not lines:
        where = "The file cannot be run"
    else:
        where = f"Line {lines[-1]} failed" if lines else "Your answer cannot be used"
    return f"{where}. {type(error).__name__}: {error}"


def run(file: Path) -> Names:
    return runpy.run_path(str(file), run_name="submission")


def main() -> None:
    parser = argparse.ArgumentParser(description="Mark one file. Exit status 0 means correct.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--exercise", type=int, choices=EXERCISES.values(), help="which one it is")
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other cases")
    options = parser.parse_args()
    sys.path.append(str(options.file.parent))  # so that it can import the files beside it
    result = verdict(lambda: run(options.file), options.exercise, options.seed)
    print(result)
    sys.exit(0 if result == CORRECT else 1)


if __name__ == "__main__":
    main()
