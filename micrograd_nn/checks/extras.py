"""An optional part names the extra that it needs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f"{error}. This part needs the extra micrograd_nn[{extra}]: in the project's folder, "
            f'run pip install ".[{extra}]"'
        ) from error
