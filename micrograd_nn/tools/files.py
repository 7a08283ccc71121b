"""Saving a model or an image safely: if writing fails, an existing file is left unchanged."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FileName = str | os.PathLike[str]


@contextmanager
def draft_of(path: FileName, *endings: str) -> Iterator[Path]:
    """Yield a temporary file beside `path`, and then rename it to `path` in one atomic step."""
    target, ending = Path(path).resolve(), Path(path).suffix.lower()
    if endings and ending not in endings:
        raise ValueError(
            f"Cannot save this as {path}. Use a file name that ends in {' or '.join(endings)}."
        )
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path}: create the folder {target.parent} first.")
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(f"{path} is read-only. Make it writable, or choose another name.")
    draft = target.with_name(f".draft-{os.urandom(8).hex()}{ending if endings else ''}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
