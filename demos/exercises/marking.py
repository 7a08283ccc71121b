"""Marks an exercise: "Correct.", or what is wrong and the case that shows it.

An exercise ends by calling `mark`. To mark a script, a notebook or a folder of them from outside:

    python demos/exercises/marking.py submissions --exercise 4
"""

import runpy
import sys
from pathlib import Path

from checks import Mistake
from marker.verdicts import CORRECT, check_of, identify, verdict

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1]))  # so a clone finds the library, with nothing installed


def mark(answer: object) -> None:
    """Print the verdict. A wrong answer ends a script, with exit status 1; a notebook goes on."""
    beside = sys._getframe(1).f_globals

    def attempt() -> None:
        number, names = identify(answer, beside)
        if "--solution" in sys.argv:
            if not (file := HERE / f"solutions/solution_{number:02}.py").exists():
                raise Mistake(
                    "This copy of the course has no solutions. Run it without --solution."
                )
            names = runpy.run_path(str(file))
        check_of(number)(names)

    print(result := verdict(attempt))
    if result != CORRECT and "__file__" in beside and not hasattr(sys, "ps1"):  # a prompt has ps1
        sys.exit(1)


if __name__ == "__main__":
    from marker.command import main  # only here, since a browser has no processes

    main()
