"""A site built with --no-solutions and --packages, from a stand-in for Pyodide's address."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from builder import course
from builder.steps import BuildError
from site_notebook import EXERCISE, Notebook
from website import needs_site, serve

pytest_plugins = ["website"]

LOCK = "pyodide-lock.json"
# The real command, except that the lessons are not run again, and Pyodide's address is ours.
BUILD = """import sys, build, nbclient
from builder import running
nbclient.NotebookClient.execute = lambda *_, **__: None
running.PYODIDE_CDN_URL = sys.argv.pop()
build.main()"""


def release(folder, info, numpy=None):
    """Laid out as Pyodide's is, with dummies that need one another as the real packages do."""
    needs = {"numpy": [], "matplotlib": ["numpy"], "scikit-learn": ["scipy"], "scipy": ["numpy"]}
    packages = {}
    for name, depends in (needs | {"pandas": []}).items():
        module, stem = name.replace("scikit-", "sk"), f"{name.replace('-', '_')}-1.0"
        file = folder / f"{stem}-py3-none-any.whl"
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\nLicense: The terms of {name}"
        with ZipFile(file, "w") as wheel:
            wheel.writestr(f"{module}.py", "".join(f"import {x}\n" for x in depends))
            wheel.writestr(f"{stem}.dist-info/METADATA", about)
        if name == "numpy" and numpy:
            file = folder / numpy.name
            shutil.copy(numpy, file)
        packages[name] = {
            "name": name, "version": "1.0", "file_name": file.name, "imports": [module],
            "depends": depends, "install_dir": "site",
            "package_type": "package", "sha256": hashlib.sha256(file.read_bytes()).hexdigest(),
        }  # fmt: skip
    (folder / LOCK).write_text(json.dumps({"info": info, "packages": packages}))
    return folder


@pytest.fixture
def take(tmp_path):
    """Takes the packages from a source, and gives the names of the files that came."""
    from builder.packages import add_the_courses

    def take(source, abi="1"):
        (runtime := tmp_path / "runtime").mkdir(exist_ok=True)
        (runtime / LOCK).write_text(json.dumps({"info": {"abi_version": abi}, "packages": {}}))
        add_the_courses(runtime, str(source), "314.0")
        return sorted(file.name.split("-")[0] for file in runtime.glob("*.whl"))

    return take


def test_a_folder_gives_the_courses_packages_and_what_they_need(take, tmp_path):
    folder = release(tmp_path, {"abi_version": "1"})
    assert take(folder) == ["matplotlib", "numpy", "scikit_learn", "scipy"]


def test_a_source_that_will_not_do_is_refused_with_the_cause_and_the_version(take, tmp_path):
    def refused(cause, source, **options):
        with pytest.raises(BuildError, match=rf"{cause}.* Pyodide 314\.0"):
            take(source, **options)

    folder = release(tmp_path, {"abi_version": "1"})
    refused("another version", folder, abi="2")
    refused("could not be read", folder / "nowhere")
    (scipy,) = folder.glob("scipy*")
    scipy.write_text("Blocked by your school")
    with serve(folder) as address:
        refused("scipy.* is damaged", address)
        scipy.unlink()
        refused("scipy.*404", f"{address}/")
        (folder / LOCK).write_text("Blocked by your school")
        refused("not Pyodide's list", address)


@pytest.fixture(scope="module")
def closed_site(site, numpy_wheel, tmp_path_factory):
    info = json.loads((site / "run/python" / LOCK).read_text())["info"]
    folder = tmp_path_factory.mktemp("closed")
    with serve(release(tmp_path_factory.mktemp("pyodide"), info, numpy_wheel)) as pyodide:
        command = [sys.executable, "-c", BUILD, folder, "--no-solutions", "--packages", pyodide]
        done = subprocess.run(command, cwd=course.ROOT / "docs", capture_output=True, text=True)
    said = done.stdout + done.stderr
    assert done.returncode == 0 and not re.search("WARNING|ERROR", said), said
    return folder


@pytest.fixture(scope="module")
def address(closed_site):
    """By now the stand-in has gone."""
    with serve(closed_site) as host:
        yield f"{host}/"


def traces_of_solutions(site):
    """The pages, entries in the search, links in notebooks and files for Python."""
    pages = [path.relative_to(site).as_posix() for path in site.rglob("*.html")]
    searched = json.loads((site / "searchindex.js").read_text("utf-8").partition("(")[2][:-1])
    notebooks = "".join(path.read_text() for path in site.glob("run/files/*.ipynb"))
    names = [*pages, *searched["docnames"], *re.findall(r"/~/([^)]*)", notebooks)]
    with ZipFile(site / "run/python/course.zip") as archive:
        zipped = [name for name in archive.namelist() if "solution" in name]
    return [name for name in names if re.search("solution|checks/|under_the_hood", name)], zipped


@needs_site
def test_the_solutions_are_nowhere(site, closed_site):
    assert all(traces_of_solutions(site)) and traces_of_solutions(closed_site) == ([], [])


@needs_site
def test_the_site_marks_and_has_its_packages_with_their_licences(visit, requests, address):
    notebook = Notebook(visit(EXERCISE))
    solution = course.read("demos/exercises/solutions/solution_01.py")
    assert notebook.run(f"{solution}\nmark(gradients)") == "Correct.\n"
    assert notebook.say("import sklearn, matplotlib, numpy; numpy.ones(2)") == "array([1., 1.])"
    assert all(url.startswith((address, "data:", "blob:")) for url in requests)
    licences = notebook.page.request.get(f"{address}run/licences.html").text()
    assert "The terms of scipy" in licences and "NumPy Developers" in licences
