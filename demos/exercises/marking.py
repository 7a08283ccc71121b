"""Marks an exercise: "Correct.", or what is wrong and the case that shows it.

An exercise ends by calling `mark`. To mark a script or a notebook from outside, wherever it lives:

    python demos/exercises/marking.py their_file.ipynb --exercise 4
"""

import argparse
import re
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from checks.cases import Mistake, Names, rng
from loading import load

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
    "held_out_score": 14,
    "convolution_slopes": 15,
}
CORRECT = "Correct."


def mark(answer: object) -> None:
    """Print the verdict. A wrong answer ends a script, with exit status 1; a notebook goes on."""
    names = sys._getframe(1).f_globals
    if names.get("__name__") == "submission":  # `main` is loading this file, and marks it next
        return
    print(result := verdict(lambda: identify(answer, names)))
    if result != CORRECT and "__file__" in names and not hasattr(sys, "ps1"):  # a prompt has ps1
        sys.exit(1)


def identify(answer: object, names: Names) -> tuple[int, Names]:
    """The exercise that this answers, and the names to mark: it, and the helpers beside it."""
    if isinstance(answer, dict):  # mark(globals())
        return recognise(answer, answer.get("__doc__") or ""), answer
    own_name = getattr(answer, "__name__", repr(answer))
    name = next((name for name in EXERCISES if names.get(name, ...) is answer), own_name)
    if name not in EXERCISES:
        raise Mistake(f"`mark` was given `{name}`. It takes one of: {', '.join(EXERCISES)}.")
    if "--solution" in sys.argv:
        names, _ = load(Path(__file__).parent / f"solutions/solution_{EXERCISES[name]:02}.py")
        answer = names[name]
    return EXERCISES[name], names | {name: answer}


def recognise(names: Names, text: str) -> int:
    """The number in a file's heading, or failing that, the one exercise whose name it defines."""
    found = {int(n) for n in re.findall(r"""(?m)^[# "']*Exercise (\d+):""", text)}
    if len(found) == 1 and found <= {*EXERCISES.values()}:
        return found.pop()
    homes = {n: getattr(names[n], "__module__", "") for n in EXERCISES if callable(names.get(n))}
    own = [name for name in homes if homes[name] == names["__name__"]]  # and not just imported
    if not own:
        raise Mistake(f"There is no answer of your own. Define one of: {', '.join(EXERCISES)}.")
    if len(own) > 1:
        raise Mistake(f"{own} are all here. Choose one, with mark(function) or --exercise.")
    print(f"Marking `{own[0]}`, as exercise {EXERCISES[own[0]]}.", file=sys.stderr)
    return EXERCISES[own[0]]


def verdict(find: Callable[[], tuple[int, Names]], seed: int = 0) -> str:
    """Mark the exercise and the names that `find()` gives, on the random cases of this seed."""
    try:
        number, names = find()
        rng.seed(seed)
        import_module(f"checks.check_{number:02}").check(names)
    except (Exception, SystemExit) as error:  # a sys.exit(0) in the answer is not a pass
        text = "\n  ".join([f"Not yet. {hint_for(error)}", *getattr(error, "__notes__", [])])
        return text.encode("ascii", "backslashreplace").decode()
    return CORRECT


def hint_for(error: BaseException) -> str:
    if isinstance(error, Mistake):
        return str(error)
    where = "Your answer cannot be used"
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        is_theirs = frame.f_globals.get("__name__") in ("__main__", "submission")
        if is_theirs and frame.f_globals is not globals():
            file, function = frame.f_code.co_filename, frame.f_code.co_name
            if isinstance(error, NotImplementedError) and not error.args:
                return f"Fill in `{function}` first: replace its `raise NotImplementedError`."
            where = f"Line {line}{f' of {file}' if file.startswith('cell ') else ''} failed"
            break
    return f"{where}. {type(error).__name__}: {error}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Mark one file. Exit status 0 means correct.")
    parser.add_argument("file", type=Path, help="a script or a notebook")
    parser.add_argument("--exercise", type=int, choices=EXERCISES.values(), help="which one it is")
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other cases")
    options = parser.parse_args()

    def find() -> tuple[int, Names]:
        names, text = load(options.file)
        return options.exercise or recognise(names, text), names

    print(result := verdict(find, options.seed))
    sys.exit(0 if result == CORRECT else 1)


if __name__ == "__main__":
    main()
