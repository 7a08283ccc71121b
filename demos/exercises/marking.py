"""Marks an exercise. It prints "Correct.", or says what is wrong and shows a case that fails.

Each exercise ends by calling `mark`. You can also mark a script, a notebook or a folder of them:

    python3 demos/exercises/marking.py submissions --exercise 4 --out marks.csv
"""

import runpy
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036  (an older Python would fail on the imports below)
    sys.exit(f"This course needs Python 3.11 or later, but this is {sys.version.split()[0]}.")

from checks import Mistake
from marker.verdicts import CORRECT, check_of, identify, verdict

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1]))  # so that a clone finds the library without installing it


def mark(answer: object) -> None:
    """Print the verdict. After a wrong answer, a script exits with status 1. A notebook goes on."""
    beside = sys._getframe(1).f_globals

    def attempt() -> None:
        number, names = identify(answer, beside)
        if "--solution" in sys.argv:
            if not (file := HERE / f"solutions/solution_{number:02}.py").exists():
                raise Mistake("This copy of the course has no solutions. Leave out --solution.")
            names = runpy.run_path(str(file))
        check_of(number)(names)

    print(result := verdict(attempt))
    if result != CORRECT and "__file__" in beside and not hasattr(sys, "ps1"):  # a prompt has ps1
        sys.exit(1)


if __name__ == "__main__":
    from marker.command import main  # imported here, because a browser cannot start processes

    main()
