"""No save, upload or rename in the browser destroys a version that its tab has not seen."""

from threading import Event

import nbformat
import pytest
from site_notebook import EXERCISE, FILE, Notebook, upload
from website import expect

pytest_plugins = ["website"]
pytestmark = pytest.mark.site

COPY = FILE.replace(".ipynb", " (replaced 1).ipynb")


@pytest.fixture
def notebook(visit, faults):
    """Python never starts and autosave is off, so each test decides when a tab saves."""
    faults["pyodide.asm.wasm"] = Event()
    notebook = Notebook(visit(EXERCISE))
    notebook.page.evaluate("jupyterapp.commands.execute('docmanager:toggle-autosave')")
    return notebook


def test_a_name_that_is_used_twice_keeps_both_notebooks(notebook):
    name = "<b>my work & é"
    notebook.save("first")
    notebook.rename(f"{name}.ipynb")
    notebook.wait_until_named(name)
    second = Notebook(notebook.reading)
    second.save("second")
    second.rename(name)
    second.wait_until_named(name)
    files = {f"{name}.ipynb": "second", f"{name} (replaced 1).ipynb": "first"}
    assert second.stored() == files
    second.notice(f"{name} (replaced 1).ipynb")

    second.rename(name)  # with its ending, this is the name that the notebook already has
    second.rename("100% done.ipynb")
    expect(second.page.locator(".jp-Dialog")).to_contain_text("cannot contain %")
    assert second.stored() == files
    assert second.page.reload().ok
    expect(second.cells.first).to_contain_text("second")


def test_save_as_keeps_the_original_and_any_file_with_the_new_name(notebook):
    def save_as(name):
        notebook.page.once("dialog", lambda question: question.accept(name))
        notebook.choose("File", "Save Notebook As…")
        notebook.wait_until_named(name.removesuffix(".ipynb"))

    notebook.type(0, "first")
    save_as("homework.ipynb")
    notebook.save("second")
    assert notebook.stored() == {FILE: "first", "homework.ipynb": "second"}
    save_as(FILE)
    assert notebook.stored() == {FILE: "second", "homework.ipynb": "second", COPY: "first"}


def test_two_tabs_with_edits_keep_both_versions(notebook):
    other = Notebook(notebook.reading)
    other.type(0, "half_done")
    notebook.save("finished")
    other.send("focus")
    other.page.keyboard.press("Control+s")
    other.notice(COPY)
    other.wait_until_stored("half_done")
    assert other.stored() == {FILE: "half_done", COPY: "finished"}

    # A tab saves when the student leaves it, and a tab without edits then shows that version.
    other.type(0, "nearly_done")
    other.send("blur")
    expect(notebook.cells.first).to_contain_text("nearly_done")
    notebook.save("all_done")
    assert notebook.stored() == {FILE: "all_done", COPY: "finished"}


def test_an_upload_survives_saving_and_undo_and_keeps_what_it_replaces(notebook, site, tmp_path):
    def finished(answer, padding=0):
        book = nbformat.read(site / "run/files" / FILE, 4)
        book.cells[1].source, book.metadata.padding = answer, "é" * padding
        nbformat.write(book, tmp_path / FILE)
        return tmp_path / FILE

    notebook.save()  # the blank notebook needs no copy
    files = notebook.upload(finished("uploaded"), overwrite=True)
    notebook.wait_until_stored("uploaded")
    notebook.save()  # autosave does this even without edits, after Python starts or a cell runs
    expect(notebook.cells.first).to_contain_text("uploaded")
    notebook.cells.first.locator(".cm-content").click()
    notebook.page.keyboard.press("Escape")
    expect(notebook.page.locator(".jp-Notebook.jp-mod-commandMode")).to_be_visible()
    notebook.page.keyboard.press("z")
    notebook.save()
    assert notebook.stored() == {FILE: "uploaded"}

    upload(files, finished("in_three_chunks", padding=1_200_000), overwrite=True)
    notebook.wait_until_stored("in_three_chunks")
    assert notebook.stored() == {FILE: "in_three_chunks", COPY: "uploaded"}
    expect(files.locator("#notices")).to_contain_text(COPY)
    notebook.send("focus")
    expect(notebook.cells.first).to_contain_text("in_three_chunks")

    upload(files, finished("untitled").rename(tmp_path / "Untitled.ipynb"))
    files.evaluate("jupyterapp.serviceManager.contents.newUntitled({type: 'notebook'})")
    assert notebook.stored()["Untitled (replaced 1).ipynb"] == "untitled"
