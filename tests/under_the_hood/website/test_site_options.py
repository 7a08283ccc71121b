"""A site built with --no-solutions and --packages, with a local stand-in for Pyodide's URL."""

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
from website import dead_links, serve

pytest_plugins = ["website"]

LOCK = "pyodide-lock.json"
# The real command, except that the lessons are not run again, and Pyodide's URL is a local one.
BUILD = """import sys, build, nbclient
from builder import running
nbclient.NotebookClient.execute = lambda *_, **__: None
running.PYODIDE_CDN_URL = sys.argv.pop()
build.main()"""


def release(folder, info, numpy=None):
    """A folder like a release of Pyodide, with dummy packages that depend on each other."""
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
    """Copies the packages from a source, and returns the names of the packages that arrived."""
    from builder.packages import add_the_courses

    def take(source):
        (runtime := tmp_path / "runtime").mkdir(exist_ok=True)
        (runtime / LOCK).write_text(json.dumps({"info": {"abi_version": "1"}, "packages": {}}))
        add_the_courses(runtime, str(source), "314.0")
        return sorted(file.name.split("-")[0] for file in runtime.glob("*.whl"))

    return take


def test_a_folder_gives_the_courses_packages_and_what_they_need(take, tmp_path):
    folder = release(tmp_path, {"abi_version": "1"})
    assert take(folder) == ["matplotlib", "numpy", "scikit_learn", "scipy"]


@pytest.mark.parametrize(
    ("abi", "file", "content", "cause"),
    [
        ("2", "pandas*", None, "another version"),
        ("1", "scipy*", None, "scipy.* could not be read"),
        ("1", "scipy*", "Blocked by your school", "scipy.* is damaged"),
        ("1", LOCK, "Blocked by your school", "not Pyodide's package list"),
    ],
)
def test_a_bad_source_gets_an_error_with_the_cause(abi, file, content, cause, take, tmp_path):
    # Files change only before the server starts. Windows cannot delete a file that is open, and
    # the server may still have a file open after its reply has arrived.
    (path,) = release(tmp_path, {"abi_version": abi}).glob(file)
    path.unlink()
    if content:
        path.write_text(content)
    with serve(tmp_path) as address:
        for source in (tmp_path, address, f"{address}/"):
            with pytest.raises(BuildError, match=rf"{cause}.* Pyodide 314\.0"):
                take(source)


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
    """The stand-in for Pyodide's URL has stopped by now, so the site cannot depend on it."""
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


@pytest.mark.site
def test_the_solutions_are_nowhere_and_no_link_is_dead(site, closed_site):
    assert all(traces_of_solutions(site)) and traces_of_solutions(closed_site) == ([], [])
    assert [*closed_site.rglob("*solution*"), *closed_site.rglob("*check_*")] == []
    assert list(dead_links(closed_site)) == []


@pytest.mark.site
def test_the_zip_file_marks_an_exercise_without_holding_its_solution(site, closed_site, tmp_path):
    for built, verdict in [(site, "Correct."), (closed_site, "no solutions")]:
        shutil.unpack_archive(built / "micrograd_nn.zip", tmp_path / built.name)
        project = tmp_path / built.name / "micrograd_nn"
        command = [sys.executable, "-S", EXERCISE, "--solution"]  # -S hides installed packages
        assert (
            verdict in subprocess.run(command, cwd=project, capture_output=True, text=True).stdout
        )
    assert [*project.rglob("*solution*"), *project.rglob("under_the_hood")] == []


@pytest.mark.site
def test_the_site_marks_and_has_its_packages_with_their_licences(visit, requests, address):
    notebook = Notebook(visit(EXERCISE))
    solution = course.read("demos/exercises/solutions/solution_01.py")
    assert notebook.run(f"{solution}\nmark(gradients)") == "Correct.\n"
    assert notebook.say("import sklearn, matplotlib, numpy; numpy.ones(2)") == "array([1., 1.])"
    assert all(url.startswith((address, "data:", "blob:")) for url in requests)
    licences = notebook.page.request.get(f"{address}run/licences.html").text()
    assert "The terms of scipy" in licences and "NumPy Developers" in licences
