"""The output folder. Each build lists the files that it writes, and never replaces other files."""

import shutil
from contextlib import suppress
from pathlib import Path

from .steps import BuildError, write

LIST = ".built-files"


def check(folder: Path) -> None:
    """Reject an unsuitable folder before the build starts. Hidden files such as .git are fine."""
    if folder.is_file():
        raise BuildError(f"{folder} is a file. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / LIST).exists() and any(folder.glob("[!.]*")):
        raise BuildError(
            f"{folder} is not empty, and is not an earlier build. Name a new or empty folder."
        )


def fill(folder: Path, site: Path) -> None:
    """Replace the earlier build in `folder` with `site`."""
    listed = (folder / LIST).read_text("utf-8").splitlines() if (folder / LIST).exists() else []
    old, new = files_in(folder) & set(listed), files_in(site)
    if in_the_way := sorted(name for name in new - old if (folder / name).exists()):
        raise BuildError(
            f"It would overwrite {folder / in_the_way[0]}, which is your own file. Move it first."
        )
    write(folder / LIST, "\n".join(sorted(old | new)))  # first, in case we are interrupted
    for name in old - new:
        (folder / name).unlink()
        with suppress(OSError):  # remove its folder too, if the folder is now empty
            (folder / name).parent.rmdir()
    shutil.copytree(site, folder, dirs_exist_ok=True)
    write(folder / LIST, "\n".join(sorted(new)))


def files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
