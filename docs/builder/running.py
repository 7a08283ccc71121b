"""The notebooks to run: JupyterLite, with Pyodide (Python for the browser) and Graphviz."""

import hashlib
import json
import posixpath
import shutil
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_KERNEL_PLUGIN_ID,
    PYODIDE_VERSION,
)
from nbformat import NotebookNode

from . import course
from .course import ROOT, files
from .steps import python, run, step, write

FOLDER = "run"  # within the site
APPS = ("tree", "notebooks", "edit")  # JupyterLite's pages: the files, a notebook, a text file
BROWSER = Path(__file__).parent / "browser"
FROM_NPM = {
    f"pyodide@{PYODIDE_VERSION}": [
        "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip",
        "pyodide-lock.json",
    ],
    "@viz-js/viz@3.31.0": ["dist/viz.js"],
}  # fmt: skip
KERNEL = ["micropip", "ipython", "jedi", "comm"]  # what JupyterLite's kernel loads as it starts

KEPT = "Your work is kept in this browser only. To keep a copy, use the notebook's File > Download."
NOTE = f"""> Choose **Run > Run All Cells**, or press Shift+Enter in each cell. The first run waits
> for Python to download. {KEPT} [Help]({{}})
"""
SETTINGS = {
    "appName": "micrograd_nn",
    "appUrl": "./tree",
    "faviconUrl": "./tree/favicon.ico",
    "disabledExtensions": ["jupyterlab-jupytext"],  # it comes with jupytext, and needs a server
    "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: {"pyodideUrl": "./python/start.js"}},
    "settingsOverrides": {
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},  # light or dark
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},  # in seconds
    },
}


def build(work: Path, site: Path) -> None:
    runtime = work / "python"
    runtime.mkdir(parents=True)
    with step("Fetching Pyodide and Graphviz with npm"):
        for package, names in FROM_NPM.items():
            fetch(package, names, runtime)
    with step("Fetching the kernel's packages with pip"):
        add_packages(runtime)
    with step("Building JupyterLite"):
        add_the_course(runtime)
        for name in course.notebooks():
            write(work / "files" / notebook_path(name), json.dumps(notebook(name)))
        write(work / "jupyter-lite.json", json.dumps({"jupyter-config-data": SETTINGS}))
        apps = [f"--apps={app}" for app in APPS]
        options = ["--no-sourcemaps", "--no-unused-shared-packages", f"--output-dir={site}"]
        python("jupyterlite_core", "build", *apps, *options, inside=work)
        shutil.copytree(runtime, site / "python")
        script = f"<script>{(BROWSER / 'page.js').read_text('utf-8')}</script>"
        for page in (site / app / "index.html" for app in APPS):
            write(page, page.read_text("utf-8").replace("</head>", f"{script}</head>"))


def address(name: str) -> str:
    """Where a lesson or exercise opens, from the site's root."""
    return f"{FOLDER}/notebooks/index.html?path={notebook_path(name)}"


def notebook_path(name: str) -> str:
    return name.removeprefix("demos/").removesuffix(".py") + ".ipynb"


def notebook(name: str) -> NotebookNode:
    def link(target: str) -> str:
        return f"/~/{course.page_of(target)}.html"  # see page.js

    return course.notebook(name, link, NOTE.format(link("docs/website.md")))


def fetch(package: str, names: list[str], runtime: Path) -> None:
    npm = shutil.which("npm") or "npm"  # on Windows it is npm.cmd
    run(npm, "pack", package, inside=runtime)
    (archive,) = runtime.glob("*.tgz")
    with tarfile.open(archive) as packed:
        for name in names:
            member = packed.extractfile(f"package/{name}")
            assert member, name
            (runtime / posixpath.basename(name)).write_bytes(member.read())
    archive.unlink()


def add_packages(runtime: Path) -> None:
    """Pyodide's list of packages then finds the kernel's on this site, and the rest as usual.

    NumPy is among the rest, since it must be the one that matplotlib and SciPy were built with.
    """
    lock = json.loads((runtime / "pyodide-lock.json").read_text("utf-8"))
    packages = lock["packages"]
    packages["comm"] = packages["micropip"] | {"name": "comm", "version": "0.2.3", "imports": []}
    for package in packages.values():
        package["file_name"] = f"{PYODIDE_CDN_URL}/{package['file_name']}"

    ours = with_dependencies(KERNEL, packages)
    wanted = [f"{name}=={packages[name]['version']}" for name in ours]
    options = ["--no-deps", "--only-binary=:all:", f"--python-version={lock['info']['python']}"]
    python("pip", "download", *options, "--platform=any", *wanted, inside=runtime)
    for wheel in runtime.glob("*.whl"):
        packages[key(wheel.name.split("-")[0])].update(
            file_name=wheel.name, sha256=hashlib.sha256(wheel.read_bytes()).hexdigest()
        )
    write(runtime / "pyodide-lock.json", json.dumps(lock))


def with_dependencies(names: Iterable[str], packages: dict[str, Any]) -> set[str]:
    found = set(map(key, names))
    return found.union(*(with_dependencies(packages[name]["depends"], packages) for name in found))


def key(name: str) -> str:
    return name.lower().replace("_", "-")


def add_the_course(runtime: Path) -> None:
    """The library, and all that the lessons and exercises import. start.js unpacks it."""
    shutil.copy(BROWSER / "start.js", runtime)
    with ZipFile(runtime / "course.zip", "w", ZIP_DEFLATED) as archive:
        archive.write(BROWSER / "graphviz.py", "pygraphviz.py")
        for name in files("micrograd_nn/**/*", "demos/**/*.py"):
            archive.write(ROOT / name, name)
