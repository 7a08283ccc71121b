"""Build the course as a static website, on which students can read and run every lesson."""

import argparse
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from builder import folder, licences
from builder.steps import BuildError, write

NEEDED = (
    "furo", "jupyter_server", "jupyterlite_pyodide_kernel", "jupytext", "myst_nb", "sklearn",
    "sphinx_copybutton",
)  # fmt: skip


def build(destination: Path, solutions: bool, packages: str | None) -> None:
    """The site is first built in a temporary folder, so a failed build changes nothing."""
    folder.check(destination)
    check_the_tools()
    from builder import download, reading, running  # imported late, because they need those tools

    with TemporaryDirectory() as temporary:
        work, site = Path(temporary), Path(temporary, "site")
        running.build(work / "running", site / running.FOLDER, solutions, packages)
        reading.build(work / "reading", site, solutions)
        download.build(site, solutions)
        write(site / running.FOLDER / "licences.html", licences.page(site))
        folder.fill(destination, site)
    python = "py" if sys.platform == "win32" else "python3"
    print("Done. To preview the site, run this command, and then open http://127.0.0.1:8000")
    print(f'  {python} -m http.server --bind 127.0.0.1 --directory "{destination}"')


def check_the_tools() -> None:
    if not shutil.which("npm"):
        raise BuildError(
            "The build uses npm to download Python and Graphviz for the browser, but npm is not on "
            "the PATH. Install Node.js, which includes npm, and try again in a new terminal."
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
        help="include NumPy, matplotlib and scikit-learn, so that the site needs no other host. "
        "FROM is a URL or folder with a release of Pyodide (default: Pyodide's own URL)",
    )
    options = parser.parse_args()
    try:
        build(options.folder.expanduser(), not options.no_solutions, options.packages)
    except (BuildError, OSError) as error:
        sys.exit(f"The site was not built. {error}")


if __name__ == "__main__":
    main()
