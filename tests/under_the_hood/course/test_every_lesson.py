"""What all lessons have in common. The tests of lesson 7 alone are in test_lesson_07.py."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lessons import DEMOS, NUMBERS, path_of, run_once, source_of


@pytest.mark.parametrize("number", NUMBERS)
def test_its_output_is_tested_and_every_try_it_item_has_an_answer_and_a_test(number):
    section = [s for s in source_of(number).split("# ## ") if f"answers/{number}.md`" in s][-1]
    items = re.findall(r"(?m)^# (\d+)\. ", section)
    assert items and items == [str(i + 1) for i in range(len(items))]

    answers = (DEMOS / "answers" / f"{number}.md").read_text("utf-8")
    assert re.findall(r"(?m)^(\d+)\. ", answers) == items
    assert not re.search(r"(?m)^(\d+\.)? +\d+\. ", answers), "Markdown would start an inner list"

    tests = Path(__file__).with_name(f"test_lesson_{number}.py").read_text("utf-8")
    assert set(re.findall(r"(?m)^def test_answer_(\d+)_", tests)) == set(items)
    assert "(printed):" in tests  # this fixture runs the lesson as a script and as a notebook


@pytest.mark.parametrize("number", NUMBERS)
def test_every_file_that_a_lesson_names_exists(number, project):
    paths = re.findall(r"`(\w+/[\w/.-]+\.\w+)`", source_of(number))
    assert [path for path in paths if not (project / path).exists()] == []


@pytest.mark.parametrize("number", ["00", "01"])
def test_the_afternoons_lessons_print_the_same_with_no_package_installed(number, tmp_path):
    command = [sys.executable, "-S", "-E", path_of(number)]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.startswith(run_once(number, 0).printed.partition("Saved")[0])


@pytest.mark.notebooks
def test_the_readmes_command_makes_a_notebook_of_every_lesson_and_exercise(project, tmp_path):
    """No shell expands the patterns here, because the shells of Windows do not."""
    import jupytext

    demos = shutil.copytree(DEMOS, tmp_path / "demos", ignore=shutil.ignore_patterns("*.ipynb"))
    line = re.search(r"(?m)^\.venv/bin/(jupytext .*)", (project / "README.md").read_text("utf-8"))
    subprocess.run([sys.executable, "-m", *shlex.split(line[1])], cwd=tmp_path, check=True)
    for path in [*demos.glob("[0-9]*.py"), *demos.glob("exercises/[0-9]*.py")]:
        notebook, script = jupytext.read(path.with_suffix(".ipynb")), jupytext.read(path)
        assert [cell.source for cell in notebook.cells] == [cell.source for cell in script.cells]
        assert notebook.cells[0].cell_type == "markdown"
        assert notebook.metadata.kernelspec.name == "python3"  # or JupyterLab would ask for one
