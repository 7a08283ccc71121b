"""Finds the exercise that an answer belongs to, and builds the message for its author."""

import reprlib
import runpy
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from checks.cases import Function, Mistake, Names, rng

# The marker recognizes an exercise by the name that the exercise asks you to define.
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
    "held_out_score": 14,
    "convolution_slopes": 15,
}
CORRECT, NOT_YET = "Correct.", "Not yet. "
Task = int | Path  # an exercise's number, or the file that holds a teacher's own check


def identify(answer: object, names: Names) -> tuple[int, Names]:
    """The exercise's number, and the names to check: the answer and the student's other names."""
    own_name = getattr(answer, "__name__", reprlib.repr(answer))
    name = next((name for name in EXERCISES if names.get(name, ...) is answer), own_name)
    if name not in EXERCISES:
        raise Mistake(f"`mark` was given `{name}`. It takes one of: {', '.join(EXERCISES)}.")
    return EXERCISES[name], names | {name: answer}


def check_of(task: Task, seed: int = 0) -> Function:
    """The task's function `check(names)`, with its random cases seeded."""
    rng.seed(seed)
    if isinstance(task, Path):
        names = runpy.run_path(str(task), run_name="homework")
    else:
        names = vars(import_module(f"checks.check_{task:02}"))
    if "check" not in names:
        raise NameError(f"{task} must define check(names)")
    check: Function = names["check"]
    return check


def error_in(attempt: Callable[[], object]) -> BaseException | None:
    try:
        attempt()
    except (Exception, SystemExit) as error:  # an answer must not pass by calling sys.exit(0)
        return error
    return None


def verdict(attempt: Callable[[], object]) -> str:
    """`CORRECT` if the attempt raises no error. The text is ASCII, which any terminal can print."""
    text = CORRECT if (error := error_in(attempt)) is None else NOT_YET + explained(error)
    return text.encode("ascii", "backslashreplace").decode()


def explained(error: BaseException) -> str:
    """A hint, followed by the case that failed."""
    return "\n  ".join([hint_for(error), *getattr(error, "__notes__", [])])


def hint_for(error: BaseException) -> str:
    if isinstance(error, Mistake):
        return str(error)
    where = "Invalid Python" if isinstance(error, SyntaxError) else "Your answer cannot be used"
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        module, file = frame.f_globals.get("__name__"), frame.f_code.co_filename
        if module in ("__main__", "submission", "homework"):
            if isinstance(error, NotImplementedError) and not error.args:
                function = frame.f_code.co_name
                return f"Fill in `{function}` first: replace its `raise NotImplementedError`."
            is_named = module == "homework" or file.startswith("cell ")
            where = f"Line {line}{f' of {Path(file).name}' if is_named else ''} failed"
            break
    return f"{where}. {type(error).__name__}: {error}"
