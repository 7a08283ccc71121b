"""The quick tests of the website's builder: its links, its errors, and the output folder."""

import os
import shutil
import subprocess
import sys

import pytest
from builder import course, download, folder
from builder.steps import BuildError
from nbformat.v4 import new_output


@pytest.mark.parametrize(
    ("prose", "linked"),
    [
        ("Read `demos/common.py`.", "Read [`demos/common.py`](<demos/common.py>)."),
        ("`.ci/run`", "[`.ci/run`](<.ci/run>)"),
        ("`graph.py`", "[`graph.py`](<micrograd_nn/graph.py>)"),
        ("`glossary.md`", "[`glossary.md`](<docs/glossary.md>)"),
        ("`demos/exercises/`", "[`demos/exercises/`](<demos/exercises>)"),
        ("[`a.py`](../demos/common.py)", "[`a.py`](<demos/common.py>)"),
        ("[two\nlines](api.md#limits)", "[two\nlines](<docs/api.md>#limits)"),
        ("`x[0](api.md)` or `a.b`, `api.md`", "`x[0](api.md)` or `a.b`, [`api.md`](<docs/api.md>)"),
    ],
)  # fmt: skip
def test_a_file_that_prose_names_becomes_a_link(prose, linked):
    assert course.with_links(prose, "docs/website.md", "<{}>".format) == linked


@pytest.mark.parametrize(
    "prose",
    ["the extra `demos`", "`.venv/bin/python`", "`../README.md.old`", "`python demos/common.py`",
     "```sh\n`demos/common.py`\n```", "# `demos/common.py`", "![a](pictures/training.gif)",
     "[a](https://example.com/README.md)", "`docs/website.md`, which is this page",
     "`../micrograd_nn`", "`.`", "`./api.md`"],
)  # fmt: skip
def test_other_text_is_left_alone(prose):
    assert course.with_links(prose, "docs/website.md", "<{}>".format) == prose


def test_no_two_files_share_a_page():
    names = [name for name in course.shown() if f"{name}/README.md" not in course.shown()]
    assert len({course.page_of(name).lower() for name in names}) == len(names)


@pytest.mark.skipif(not (course.ROOT / ".git").exists(), reason="only git knows the files")
@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_zip_file_lacks_no_file_of_the_library_the_course_or_the_tests():
    command = ["git", "ls-files", "-z", "micrograd_nn", "demos", "tests", "docs/builder"]
    names = subprocess.check_output(command, cwd=course.ROOT, encoding="utf-8").split("\0")
    present = {name for name in names if (course.ROOT / name).is_file()}
    assert present <= set(download.contents(solutions=True))


def test_printed_pieces_are_joined_as_printed_and_pictures_keep_their_place():
    joined = pytest.importorskip("builder.outputs").joined
    a, b, c = (new_output("stream", text=text) for text in ("Folds: 1", " 2\n", "Done"))
    picture = new_output("display_data", {"image/png": ""})
    texts = [output.get("text") for output in joined([a, b, picture, c])]
    assert texts == ["Folds: 1 2\n", None, "Done"]


def make(place, files):
    for name, text in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_text(text)
    return place


def contents(place):
    return {name: (place / name).read_text() for name in folder.files_in(place) - {folder.LIST}}


def test_a_second_build_replaces_the_first_and_keeps_other_files(tmp_path):
    site = make(tmp_path / "my site é", {".git/HEAD": "mine"})
    folder.check(site)
    folder.fill(site, make(tmp_path / "1", {"index.html": "1", "a/old.html": "1", "b/old": "1"}))
    make(site, {"CNAME": "mine", "a/notes.txt": "mine"})
    folder.check(site)
    folder.fill(site, make(tmp_path / "2", {"index.html": "2"}))
    mine = dict.fromkeys([".git/HEAD", "CNAME", "a/notes.txt"], "mine")
    assert contents(site) == mine | {"index.html": "2"} and not (site / "b").exists()


def test_a_build_that_would_overwrite_a_users_file_changes_nothing(tmp_path):
    site = tmp_path / "site"
    folder.fill(site, make(tmp_path / "1", {"index.html": "1"}))
    make(site, {"new.html": "mine"})
    with pytest.raises(BuildError, match=r"overwrite .*new\.html"):
        folder.fill(site, make(tmp_path / "2", {"new.html": "2"}))
    assert contents(site) == {"index.html": "1", "new.html": "mine"}


def error_from(destination, *options, **environment):
    command = [sys.executable, *options, course.ROOT / "docs/build.py", destination]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr and not done.stdout
    return done.stderr


def test_a_folder_with_other_files_is_rejected_before_the_build(tmp_path):
    make(tmp_path, {"index.html": "mine"})
    assert "new or empty folder" in error_from(tmp_path)
    assert "is a file" in error_from(tmp_path / "index.html")
    assert contents(tmp_path) == {"index.html": "mine"}


def test_a_missing_tool_is_named(tmp_path):
    assert "Install Node.js" in error_from(tmp_path / "site", PATH="")
    make(tmp_path / "bin", {"npm": "", "npm.cmd": ""}).joinpath("npm").chmod(0o755)
    error = error_from(tmp_path / "site", "-S", PATH=str(tmp_path / "bin"))
    assert 'pip install ".[book]"' in error
