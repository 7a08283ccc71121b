"""Edits Pyodide's package list (its lock file), and copies some of the packages into the site."""

import hashlib
import json
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from .steps import BuildError, python, write

LOCK = "pyodide-lock.json"
KERNEL = ["micropip", "ipython", "jedi", "comm"]  # what JupyterLite's kernel loads as it starts
COURSE = ["numpy", "matplotlib", "scikit-learn"]


def add_the_kernels(runtime: Path, elsewhere: str) -> None:
    """Copy the kernel's packages into the site. The list points `elsewhere` for all the others.

    NumPy is one of the others, because it must be the build that matplotlib and SciPy expect.
    """
    lock = json.loads((runtime / LOCK).read_bytes())
    packages = lock["packages"]
    packages["comm"] = packages["micropip"] | {"name": "comm", "version": "0.2.3", "imports": []}
    for package in packages.values():
        package["file_name"] = f"{elsewhere}/{package['file_name']}"

    ours = with_dependencies(KERNEL, packages)
    wanted = [f"{name}=={packages[name]['version']}" for name in ours]
    options = ["--no-deps", "--only-binary=:all:", f"--python-version={lock['info']['python']}"]
    python("pip", "download", *options, "--platform=any", *wanted, inside=runtime)
    for wheel in runtime.glob("*.whl"):
        packages[key(wheel.name.split("-")[0])].update(
            file_name=wheel.name, sha256=hashlib.sha256(wheel.read_bytes()).hexdigest()
        )
    write(runtime / LOCK, json.dumps(lock))


def add_the_courses(runtime: Path, source: str, version: str) -> None:
    """Copy the course's packages into the site, from a Pyodide release at a URL or in a folder."""
    remedy = f"--packages needs the URL or folder of Pyodide {version}, which contains {LOCK}."
    lock = json.loads((runtime / LOCK).read_bytes())
    try:
        theirs = json.loads(read(source, LOCK))
        if theirs["info"]["abi_version"] != lock["info"]["abi_version"]:
            raise ValueError("They are for another version of Pyodide")
        for name in with_dependencies(COURSE, theirs["packages"]):
            package = theirs["packages"][name]
            file = package["file_name"] = Path(package["file_name"]).name
            content = read(source, file)
            if hashlib.sha256(content).hexdigest() != package["sha256"]:
                raise ValueError(f"{file} is damaged: its checksum does not match")
            (runtime / file).write_bytes(content)
            lock["packages"][name] = package
    except (json.JSONDecodeError, KeyError) as error:
        raise BuildError(f"{source}/{LOCK} is not Pyodide's package list. {remedy}") from error
    except ValueError as error:
        raise BuildError(f"The packages at {source} cannot be used. {error}. {remedy}") from error
    write(runtime / LOCK, json.dumps(lock))


def read(source: str, name: str) -> bytes:
    try:
        if "://" not in source:
            return (Path(source).expanduser() / name).read_bytes()
        with urlopen(f"{source.rstrip('/')}/{name}", timeout=30) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise ValueError(f"{name} could not be read ({error})") from error


def with_dependencies(names: Iterable[str], packages: dict[str, Any]) -> set[str]:
    found = set(map(key, names))
    return found.union(*(with_dependencies(packages[name]["depends"], packages) for name in found))


def key(name: str) -> str:
    return name.lower().replace("_", "-")
