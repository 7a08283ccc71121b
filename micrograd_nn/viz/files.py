"""Saving a picture, so that a failure leaves an earlier file as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

FileName = str | os.PathLike[str]


@contextmanager
def draft_of(path: FileName, *endings: str) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` once it is complete."""
    target, ending = Path(path).resolve(), Path(path).suffix.lower()
    if ending not in endings:
        raise ValueError(f"Cannot save this as {path}. End the name in {' or '.join(endings)}.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path}: create the folder {target.parent} first.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{path} is read-only. Make it writable, or choose another name.")
    with TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
        draft = Path(folder, "draft" + ending)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
