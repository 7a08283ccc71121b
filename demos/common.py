"""What the lessons share: their command line, and where their pictures go."""

import argparse
from pathlib import Path
from typing import Any

import matplotlib

matplotlib.use("Agg")  # pictures go to files, so no screen is needed
matplotlib.rcParams.update({"font.size": 13, "figure.constrained_layout.use": True})


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=seed, default=0, help="for everything random (default 0)")
    parser.add_argument("--out", type=folder, default="pictures", help="folder for the pictures")
    return parser


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError(f"use a whole number from 0 to {2**31 - 1}")
    return int(text)


def folder(text: str) -> Path:
    """Made at once, so that a bad path is reported before the work and not after."""
    try:
        Path(text).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot make the folder: {error}") from error
    return Path(text).resolve()


def keep(picture: Any, path: Path) -> None:
    """Save a matplotlib figure, or what `draw` or `step_through` returned, and say where."""
    (picture.savefig if hasattr(picture, "savefig") else picture.save)(path)
    print(f"Saved {path}")
