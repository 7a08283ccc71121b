"""Build the course as a static website, to read and to run: python docs/build.py FOLDER"""

import argparse
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from builder import folder
from builder.steps import BuildError

NEEDED = ("furo", "jupyter_server", "jupyterlite_pyodide_kernel", "jupytext", "myst_nb", "sklearn")


def build(destination: Path, solutions: bool, packages: str | None) -> None:
    """The site is made in a temporary folder, so a build that fails changes nothing."""
    folder.check(destination)
    check_the_tools()
    from builder import reading, running  # only now, since they import those tools

    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        running.build(work / "running", work / "site" / running.FOLDER, solutions, packages)
        reading.build(work / "reading", work / "site", solutions=solutions)
        folder.fill(destination, work / "site")
    command = f'python -m http.server --bind 127.0.0.1 --directory "{destination}"'
    print(f"Done. To look at it, open http://127.0.0.1:8000 after running:\n  {command}")


def check_the_tools() -> None:
    if not shutil.which("npm"):
        raise BuildError(
            "The build needs Node.js, whose npm fetches Python and Graphviz for the browser, and "
            "npm is not on the PATH. Install Node.js, and run this again in a new terminal."
        )
    if missing := [name for name in NEEDED if not find_spec(name)]:
        raise BuildError(
            f"These packages are missing: {', '.join(missing)}. "
            'In the project\'s folder, run pip install ".[book]"'
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder, or an earlier build")
    parser.add_argument(
        "--no-solutions", action="store_true", help="leave out the exercises' solutions"
    )
    parser.add_argument(
        "--packages",
        nargs="?",
        const="",
        metavar="FROM",
        help="put NumPy, matplotlib and scikit-learn in the site, so that it needs no other host; "
        "FROM is an address or folder with Pyodide's release (default: Pyodide's own address)",
    )
    options = parser.parse_args()
    try:
        build(options.folder.expanduser(), not options.no_solutions, options.packages)
    except (BuildError, OSError) as error:
        sys.exit(f"The site was not built. {error}")


if __name__ == "__main__":
    main()
