"""The notices that explain why a notebook is waiting, or why work could be lost."""

import re
from threading import Event
from urllib.parse import urlsplit

import nbformat
import pytest
from site_notebook import EXERCISE, FILE, Notebook, hurried
from website import PHONE, expect, visitors

pytest_plugins = ["website"]
pytestmark = pytest.mark.site


@pytest.fixture(scope="module")
def notebook(browser, address):
    """Several tests share this notebook, because Python takes seconds to start."""
    with visitors(browser, address, []) as visit:
        yield Notebook(hurried(visit(EXERCISE, **PHONE)))


def test_an_infinite_loop_is_saved_first_and_can_be_stopped(notebook):
    assert notebook.say(f"'just typed' in open({FILE!r}).read()") == "True"

    notebook.start("while True: print('again')")
    notebook.notice("printed too much").get_by_role("button", name="Stop it").click()
    expect(notebook.cells.first).not_to_contain_text("[*]")
    assert notebook.cells.first.text_content().count("again") < 3_000

    assert notebook.say("1 + 1") == "2"
    notebook.start("while True: pass")
    notebook.notice("taking a long time")
    notebook.choose("Kernel", "Interrupt Kernel")
    notebook.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(notebook.cells.first).not_to_contain_text("[*]")
    assert notebook.say("2 + 2") == "4"
    expect(notebook.notices).to_have_text("")


def test_a_cell_that_waits_for_input_is_not_suspected_of_an_infinite_loop(notebook):
    notebook.start("print('Hello', input())")
    answer = notebook.page.locator(".jp-Stdin-input")
    expect(answer).to_be_visible()
    expect(notebook.notices).to_contain_text("taking a long time")  # the time has passed
    assert notebook.notices.get_by_text("taking a long time").is_hidden()
    answer.fill("class")
    answer.press("Enter")
    expect(notebook.cells.first).to_contain_text("Hello class")


def test_a_training_log_of_a_thousand_lines_is_shown_whole(notebook):
    said = notebook.say("for i in range(1000): print('epoch', i, 'loss', 0.25, 'accuracy', 0.5)")
    assert said.splitlines() == [f"epoch {i} loss 0.25 accuracy 0.5" for i in range(1000)]


def test_a_flood_of_any_kind_is_cut_short_and_keeps_its_end(notebook):
    for flood in [
        "for i in range(50_000): print(i)",
        "for i in range(100_000): print('.', end='')",
        "print('long ' * 10**6)",
        "for i in range(5_000): display(i)",
        "from IPython.display import clear_output\nfor i in range(50_000): clear_output()",
    ]:
        said = notebook.say(f"{flood}\nprint('The end')")
        assert len(said) < 60_000 and said.endswith("The end\n"), flood
    assert "characters left out" in notebook.say("'long ' * 10**6")
    expect(notebook.notices).to_have_text("")


def test_a_stack_overflow_is_named_and_python_starts_again(notebook):
    for overflow in [
        "import sys; sys.setrecursionlimit(10**6)\n"  # or Python sometimes notices in time
        "class V:\n    def __mul__(self, other): return other * self\nV() * V()",
        "class V: pass\nv = V()\nfor _ in range(10**5): w = V(); w.inputs = (v,); v = w\ndel v, w",
    ]:
        notebook.start(overflow)
        expect(notebook.notice("Python crashed")).to_contain_text("infinite recursion")
        expect(notebook.cells.first).not_to_contain_text("[*]")
        assert notebook.say("1 + 1") == "2"
        expect(notebook.notices).to_have_text("")


@pytest.mark.parametrize(
    "file",
    [
        "comlink.worker",
        "start.js",
        "pyodide.asm.wasm",
        "python_stdlib.zip",
        "course.zip",
        "ipython-",
    ],
)
def test_a_part_of_python_that_fails_to_download_is_reported(file, visit, faults):
    faults[file] = 403
    Notebook(visit(EXERCISE)).notice("Python could not be downloaded")


def test_a_slow_download_is_reported_until_it_finishes(visit, faults, address):
    faults["pyodide.asm.wasm"], faults["/elsewhere/numpy"] = python, numpy = Event(), Event()
    notebook = Notebook(hurried(visit(EXERCISE)))
    notebook.start("import numpy; print(numpy.ones(2))")
    notebook.notice("Python has not started yet")
    python.set()
    notebook.notice(f"Still downloading numpy from {urlsplit(address).netloc}")
    numpy.set()
    expect(notebook.cells.first).to_contain_text("[1. 1.]")
    expect(notebook.notices).to_have_text("")


@pytest.mark.parametrize("lesson", ["demos/00_neuron", "demos/03_activations"])
def test_after_run_all_a_blocked_address_is_named_with_the_lessons_page(lesson, visit, address):
    notebook = Notebook(visit(f"{lesson}.py"))
    assert "Traceback" not in notebook.run_all()
    notice = notebook.notice(re.compile(f"not download matplotlib.* {urlsplit(address).netloc}"))
    with notebook.page.expect_popup() as opened:
        notice.get_by_role("button", name="Read this lesson").click()
    opened.value.wait_for_url(f"{address}{lesson}.html")
    with notebook.page.expect_popup() as opened:
        notice.get_by_role("button", name="Help").click()
    expect(opened.value.locator(":target")).to_be_visible()


def test_without_https_or_free_storage_cells_still_run_and_notices_explain(visit):
    page = visit(EXERCISE)
    page.context.add_init_script("delete Navigator.prototype.serviceWorker")
    notebook = Notebook(page)
    assert notebook.run_all().startswith("Not yet.")
    notebook.notice("cannot use your files").get_by_role("button", name="Close").click()
    expect(notebook.notices).to_have_text("")

    full = "() => { throw new DOMException('', 'QuotaExceededError') }"
    notebook.page.evaluate(f"void (IDBObjectStore.prototype.put = {full})")
    notebook.start("print('my newest' + ' answer')")
    expect(notebook.cells.first).to_contain_text("my newest answer")
    with notebook.page.expect_download() as download:
        notebook.notice("could not be saved").get_by_role("button", name="Download").click()
    assert "my newest" in nbformat.read(download.value.path(), 4).cells[1].source


def test_a_browser_that_stores_no_data_is_reported(visit):
    page = hurried(visit(EXERCISE))
    page.context.add_init_script("""if (location.pathname.includes("/run/"))
        for (const name of ["indexedDB", "localStorage"])
            Object.defineProperty(window, name, {get() { throw new Error("Denied") }})""")
    Notebook(page, wait=False).notice("allows this site to store data")
