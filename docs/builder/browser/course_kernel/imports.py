"""Downloads the packages that a cell imports, directly or through other files.

A browser cannot wait for a download in the middle of a cell, so we find the imports beforehand.
"""

import ast
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

COURSE, PYTHONS = Path("/course"), Path("/lib")  # all other files are the student's


class Packages:
    """The downloads for one cell. `download` takes module names, and returns True on success."""

    def __init__(self, available: set[str], download: Callable[..., Awaitable[bool]]) -> None:
        self.available, self.download = available, download
        self.tried: set[str] = set()
        self.failed = False

    async def fetch(self, names: set[str]) -> bool:
        """Return whether anything new was downloaded."""
        names = (names & self.available) - self.tried
        if not names or self.failed:
            return False
        self.tried |= names
        self.failed = not await self.download(*sorted(names))
        return not self.failed

    async def fetch_for(self, code: str) -> None:
        found = list(followed(code, seen=set()))
        await self.fetch({name for name, _ in found if not files_of(name)})
        for name, statement in found:
            if any(COURSE in file.parents for file in files_of(name)):
                while await self.fetch({self.lacked_by(statement)}):
                    pass

    def lacked_by(self, statement: str) -> str:
        """Find the package that a course module needs, by importing it early, which is safe."""
        try:
            exec(statement, {})
        except Exception as error:  # the cell itself will report any other error
            return self.lacking(error)
        return ""

    def lacking(self, error: BaseException | None) -> str:
        """The missing module that caused this error, if it can be downloaded."""
        while isinstance(error, ImportError):
            if error.name in self.available and not files_of(error.name):
                return error.name
            error = error.__cause__ or error.__context__
        return ""


def followed(code: str | bytes, seen: set[str]) -> Iterator[tuple[str, str]]:
    """The imports of this code, and of the student's own files that it imports."""
    for name, statement in imports_in(code):
        yield name, statement
        if name not in seen:
            seen.add(name)
            for file in filter(is_the_students, files_of(name)):
                yield from followed(file.read_bytes(), seen)


def imports_in(code: str | bytes) -> Iterator[tuple[str, str]]:
    """Each top-level module that the code imports, with a statement that does so."""
    with suppress(SyntaxError, RecursionError):
        for node in ast.walk(ast.parse(code)):
            match node:
                case ast.Import(names):
                    for alias in names:
                        yield alias.name.partition(".")[0], f"import {alias.name}"
                case ast.ImportFrom(str(module), level=0):
                    yield module.partition(".")[0], ast.unparse(node)
                case ast.Attribute(ast.Name("viz") | ast.Attribute(attr="viz"), name):
                    yield "micrograd_nn", f"from micrograd_nn.viz import {name}"  # a lazy import


def files_of(name: str) -> list[Path]:
    """Find a module's file without running it. For a student's package, find all its files."""
    spec = PathFinder.find_spec(name)
    folders = [Path(folder) for folder in (spec and spec.submodule_search_locations) or []]
    inside = [file for folder in filter(is_the_students, folders) for file in folder.rglob("*.py")]
    return inside or ([Path(spec.origin)] if spec and spec.origin else [])


def is_the_students(path: Path) -> bool:
    return not {COURSE, PYTHONS} & set(path.parents)
