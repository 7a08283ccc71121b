"""The project as a zip file, for visitors who have only the website."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from .course import CHECKS, GIVEAWAYS, PUBLISHED, ROOT, files

FOLDER = "micrograd_nn"  # what the file unpacks to
FILE = f"{FOLDER}.zip"  # within the site


def contents(solutions: bool) -> list[str]:
    """The checks stay even without the solutions, because no exercise can be marked otherwise."""
    names = files(*PUBLISHED)
    return [x for x in names if solutions or x.startswith(CHECKS) or not x.startswith(GIVEAWAYS)]


def build(site: Path, solutions: bool) -> None:
    with ZipFile(site / FILE, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in contents(solutions):
            archive.write(ROOT / name, f"{FOLDER}/{name}")
