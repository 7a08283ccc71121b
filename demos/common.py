"""Code that the lessons share: it reads their command-line options and shows their plots."""

import argparse
import sys
from pathlib import Path
from typing import Any

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"This course needs Python 3.11 or later, but this is {sys.version.split()[0]}.")

IN_NOTEBOOK = "ipykernel" in sys.modules or "pyodide_kernel" in sys.modules  # or JupyterLite
options = argparse.Namespace(seed=0, out=None, heart=None)


def start(name: str, *, heart: bool = False) -> argparse.Namespace:
    """Read the options and set up plots. Pass the lesson's `__name__`. Notebooks use defaults."""
    is_script = name == "__main__" and not IN_NOTEBOOK
    if is_script:
        title = Path(sys.argv[0]).read_text(encoding="utf-8").splitlines()[1].lstrip("# ")
        parser = argparse.ArgumentParser(description=title)
        parser.add_argument("--seed", type=seed, default=0, help="random seed (default: 0)")
        parser.add_argument("--out", type=folder, default="pictures", help="folder for plots")
        if heart:
            parser.add_argument("--heart", type=Path, metavar="FILE", help="UCI heart disease data")
        vars(options).update(vars(parser.parse_args()))
    if name == "__main__" and (matplotlib := sys.modules.get("matplotlib")):  # if it was imported
        matplotlib.rcParams.update({"font.size": 13, "figure.constrained_layout.use": True})
        if is_script:
            matplotlib.use("Agg")  # plots are saved to files, so no screen is needed
    return options


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError(f"use a whole number from 0 to {2**31 - 1}")
    return int(text)


def folder(text: str) -> Path:
    """Create the folder now, so that a bad path is reported before the lesson runs."""
    try:
        Path(text).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot create the folder: {error}") from error
    return Path(text).resolve()


def show(picture: Any, name: str) -> None:
    """Display a plot, diagram, HTML page or animation in a notebook. A script saves it instead."""
    is_figure = hasattr(picture, "savefig")
    if IN_NOTEBOOK:
        sys.modules["IPython.display"].display(picture)
    elif options.out is not None:
        path = options.out / name
        (picture.savefig if is_figure else picture.save)(path)
        encoding = sys.stdout.encoding or "utf-8"  # a terminal may not support every character
        print("Saved", str(path).encode(encoding, "backslashreplace").decode(encoding))
    if is_figure:
        sys.modules["matplotlib.pyplot"].close(picture)  # otherwise a notebook shows it twice
