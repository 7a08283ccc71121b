"""Every lesson runs, as a script and as a notebook, and its conclusions follow from its output.

By default the lessons run in this process, without their slow side experiments. LESSON_SEEDS=10
also runs each as a whole script, on ten seeds. NOTEBOOKS=1 runs the notebooks.
"""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import test_lessons_0_to_12
import test_lessons_13_to_15
from lessons import DEMOS, NUMBERS, check, path_of, run_script, source_of

# For each lesson, the module that holds its claims.
PARTS = {n: part for part in (test_lessons_0_to_12, test_lessons_13_to_15) for n in part.CLAIMS}
LESSONS = sorted({*NUMBERS, *PARTS})
NOT_RANDOM = ("00", "02", "05")
RUNS = [(n, seed) for seed in range(3) for n in LESSONS if not seed or n not in NOT_RANDOM]
RUNS[3:] = [pytest.param(*run, marks=pytest.mark.slow) for run in RUNS[3:]]


def all_claims(lesson):
    return PARTS[lesson].CLAIMS[lesson] + PARTS[lesson].SLOW_CLAIMS.get(lesson, [])


def check_pictures(lesson, output, pictures):
    saved = set(re.findall(r"Saved .*[/\\](.*)", output))
    assert saved == set(pictures)
    assert saved or "show(" not in source_of(lesson)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_lessons_main_conclusions_hold(lesson):
    found = PARTS[lesson].lesson(lesson)
    check(found["printed"], PARTS[lesson].CLAIMS[lesson])
    check_pictures(lesson, found["printed"], found["pictures"])
    assert found["printed"].isascii()


@pytest.fixture(scope="module")
def started(request, tmp_path_factory):
    """The selected lessons, run two at a time: for each, its folder and its output to come."""
    with ThreadPoolExecutor(2) as pool:
        runs = {}
        for item in request.session.items:
            if getattr(item, "function", None) is test_the_lesson_runs_and_its_conclusions_hold:
                lesson, seed = item.callspec.params["lesson"], item.callspec.params["seed"]
                folder = tmp_path_factory.mktemp("lesson")
                options = ["--seed", seed, "--out", "my pictures é"]
                runs[lesson, seed] = folder, pool.submit(run_script, lesson, folder, *options)
        yield runs


@pytest.mark.parametrize(("lesson", "seed"), RUNS)
def test_the_lesson_runs_and_its_conclusions_hold(lesson, seed, started):
    folder, output = started[lesson, seed]
    check(output.result(), all_claims(lesson))
    check_pictures(lesson, output.result(), os.listdir(folder / "my pictures é"))


@pytest.mark.parametrize("lesson", ["00", "01"])
def test_the_afternoons_lessons_need_no_installed_package(lesson, tmp_path):
    command = [sys.executable, "-S", "-E", path_of(lesson)]
    check(subprocess.check_output(command, cwd=tmp_path, text=True), all_claims(lesson))


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_file_that_a_lesson_names_exists(lesson, project):
    paths = re.findall(r"`(\w+/[\w/.-]+\.\w+)`", source_of(lesson))
    assert [path for path in paths if not (project / path).exists()] == []


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory, project):
    """A copy of demos/, after the README's command that makes the notebooks."""
    folder = tmp_path_factory.mktemp("notebooks")
    shutil.copytree(DEMOS, folder / "demos")
    command = re.search(r"bin/(jupytext .*?) &&", (project / "README.md").read_text("utf-8"))[1]
    subprocess.run(f'"{sys.executable}" -m {command}', shell=True, cwd=folder, check=True)
    return folder / "demos"


@pytest.mark.notebooks
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_notebook_runs_in_a_kernel_and_shows_each_picture_once(lesson, notebooks):
    import nbclient
    import nbformat

    notebook = nbformat.read(notebooks / f"{path_of(lesson).stem}.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=notebooks, kernel_name="python3")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    check("".join(output.get("text", "") for output in outputs), all_claims(lesson))
    shown = [set(output["data"]) - {"text/plain"} for output in outputs if "data" in output]
    calls = re.findall(r"(?m)^ *show\(", source_of(lesson))
    assert all(shown) and len(shown) == len(calls)
    assert notebook.metadata.kernelspec.name == "python3"  # or JupyterLab would ask for one
    assert notebook.cells[0].cell_type == "markdown" and not (notebooks / "pictures").exists()
