"""The built website's notebooks, run in Chromium. website.py says how to run these."""

import base64
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from threading import Event
from xml.etree import ElementTree

import nbformat
import pytest
from builder import course
from builder.course import EXERCISES, ROOT, files
from site_notebook import EXERCISE, FILE, Notebook
from website import PHONE, expect, visitors

pytest_plugins = ["website"]
pytestmark = pytest.mark.site


@pytest.fixture(scope="module")
def shared(browser, address):
    """A notebook that several tests share, because Python takes seconds to start."""
    with visitors(browser, address, []) as visit:
        yield Notebook(visit(EXERCISE))


def as_read(page):
    """The words that native Python printed when the site was built."""
    return "".join(page.locator(".cell_output .stream").all_text_contents()).split()


def test_lesson_1_runs_on_a_phone_with_nothing_but_this_site(visit, requests):
    """The menus must respond to a tap, and printed rows must not wrap."""
    page = visit("demos/01_tiny_engine.py", has_touch=True, **PHONE)
    notebook = Notebook(page)
    notebook.page.get_by_role("menuitem", name="Run", exact=True).tap()
    notebook.page.get_by_role("menuitem", name="Run All Cells", exact=True).tap()
    assert notebook.printed().split() == as_read(page)
    expect(notebook.page.locator(".jp-OutputArea pre").first).to_have_css("white-space", "pre")
    assert any("pyodide.asm.wasm" in url for url in requests)
    assert not any("/elsewhere/" in url for url in requests)


def words_in(pictures):
    sources = [image.get_attribute("src").partition(",")[2] for image in pictures.all()]
    drawings = [ElementTree.fromstring(base64.b64decode(source)) for source in sources]
    return [sorted(text.text for text in svg.findall(".//{*}text")) for svg in drawings]


def test_lesson_2_draws_and_steps_as_it_does_natively(visit, requests):
    page = visit("demos/02_chain_rule.py")
    notebook = Notebook(page)
    assert notebook.run_all().split() == as_read(page)
    drawn = words_in(notebook.page.locator(".jp-OutputArea img"))
    assert drawn and drawn == words_in(page.locator(".cell_output img"))
    assert not any("/elsewhere/" in url for url in requests)

    for place in (page, notebook.page):
        place.locator("iframe").first.scroll_into_view_if_needed()
        frame = place.locator("iframe").first.content_frame
        frame.locator("#next").click()
        expect(frame.locator("#count")).to_contain_text(re.compile(r"^1 /"))


def test_a_label_stays_text_in_the_browsers_graphviz(shared):
    labels = ['say "hi"', "{a|b}", "a\\Nb\\", "</script><b>", "αβ &amp;", '"Arial"']
    said = shared.say(f"""from micrograd_nn import Value
from micrograd_nn.viz import draw
picture = draw(sum(Value(1, label) for label in {labels!r}))
display(picture)
picture.save("graph.png")""")
    assert set(labels) <= set(words_in(shared.page.locator(".jp-OutputArea img"))[0])
    assert "cannot be saved as .png" in said


def test_each_solution_is_marked_correct_in_the_browser(shared):
    """Exercises that import NumPy go last, so that they cannot hide another's missing import."""
    assert shared.say("import sys; 'numpy' in sys.modules") == "False", "This test must run earlier"
    uses_numpy = re.compile(r"(?m)^(import numpy|from micrograd_nn\.tensor)").search
    for name in sorted(files(EXERCISES), key=lambda name: bool(uses_numpy(course.read(name)))):
        solution = course.read(f"demos/exercises/solutions/solution_{Path(name).name[:2]}.py")
        before, _, last_cell = course.read(name).rpartition("# %%")
        said = shared.say(f"%reset -f\n{before}\n{solution}{last_cell}")
        assert said.endswith("Correct.\n"), name


def test_a_long_chain_goes_backward_and_is_freed(shared):
    said = shared.say("""import gc
from micrograd_nn import Value
from micrograd_nn.tensor import Tensor
for kind, steps in [(Value, 100_000), (Tensor, 10_000)]:
    x = y = kind(1.0)
    for _ in range(steps):
        y = y + x
    y.backward()
    del y
    gc.collect()
    print("gradient", x.grad)""")
    assert said.endswith("gradient 100001.0\ngradient 10001.0\n")


def test_one_page_py_learns_xor(shared, visit):
    said = shared.say(f"%reset -f\n{course.read('demos/one_page.py')}")
    assert said.split() == as_read(visit("demos/one_page.py"))


def test_an_exercise_is_marked_saved_and_handed_in(shared, tmp_path):
    assert "saved in this browser only" in shared.reading.text_content(".run")
    answer = "from marking import mark\ndef gradients(a, b):\n    return "
    shared.type(0, answer + "b + 1, a")
    shared.choose("Edit", "Clear Outputs of All Cells")
    assert shared.run_all().startswith("Not yet.")
    shared.type(0, answer + "2 * (a * b + a) * (b + 1), 2 * (a * b + a) * a")
    shared.choose("Edit", "Clear Outputs of All Cells")
    assert shared.run_all() == "Correct.\n"

    with shared.page.expect_download() as download:
        shared.choose("File", "Download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    marker = [sys.executable, ROOT / "demos/exercises/marking.py", file]
    assert subprocess.run(marker, capture_output=True, text=True).stdout == "Correct.\n"

    reopened = Notebook(shared.reading)
    expect(reopened.cells.first).to_contain_text("2 * (a * b + a) * a")
    reopened.page.close()


def test_printed_text_arrives_in_order_and_in_few_pieces(shared):
    """JupyterLab redraws the output for each piece, so thousands of them freeze the tab."""
    shared.page.evaluate("""() => {
        window.pieces = 0;
        const {sessionContext} = jupyterapp.shell.currentWidget.context;
        sessionContext.iopubMessage.connect(() => pieces++);
    }""")
    said = shared.say("for i in range(2000): print('step', i)")  # 8,000 calls of `write`
    assert said.splitlines() == [f"step {i}" for i in range(2000)]
    assert shared.page.evaluate("pieces") < 2_000

    code = "import sys; print('a'); display(1); print('b'); print('c', file=sys.stderr); 2"
    assert shared.say(code) == "a\n1b\nc\n2"
    shared.say("for i in range(2000): print(i); print(i, file=sys.stderr)")
    assert shared.cells.first.locator(".jp-OutputArea-output").count() < 1_000


def test_a_cell_overwrites_files_and_no_copy_is_kept(shared):
    shared.say("""import os, pathlib
for text in "abc":
    pathlib.Path("new.txt").write_text(text)
    os.replace("new.txt", "log.txt")
pathlib.Path("log.txt").write_text("d")""")
    stored = shared.stored()
    assert set(stored) == {FILE, "log.txt"} and stored["log.txt"] == "d"


def test_a_notebooks_links_lead_to_the_pages_even_from_a_download(visit, address, faults):
    faults["pyodide.asm.wasm"] = Event()
    notebook = Notebook(visit("demos/02_chain_rule.py"))
    with notebook.page.expect_popup() as opened:
        notebook.page.get_by_role("link", name="Help").click()
    opened.value.wait_for_url(f"{address}docs/website.html")

    with notebook.page.expect_download() as download:
        notebook.choose("File", "Download")
    text = "".join(cell.source for cell in nbformat.read(download.value.path(), 4).cells)
    assert "/~/" not in text and "this browser" not in text and f"]({address}" in text


def test_no_menu_offers_a_page_that_the_site_lacks(visit, faults):
    faults["pyodide.asm.wasm"] = Event()
    notebook = Notebook(visit(EXERCISE))
    offered = []
    for page in (notebook.page, notebook.upload()):
        page.bring_to_front()  # a tab in the background responds slowly
        for menu in page.locator(".lm-MenuBar-item:visible").all():
            menu.click()
            if menu.text_content() == "File":
                page.locator(".lm-Menu-itemLabel").get_by_text("New", exact=True).click()
                expect(page.locator(".lm-Menu")).to_have_count(2)
            offered += page.locator(".lm-Menu-itemLabel:visible").all_text_contents()
            page.mouse.click(1, 300)
    assert {"Notebook", "New Folder", "Run All Cells"} <= set(offered)
    assert not re.findall("(?i)(?<!log )console|open jupyterlab|licenses", " ".join(offered))


def test_the_kernel_is_the_only_installed_extension_that_the_site_includes(site):
    def extensions(folder):
        return {json.loads(x.read_bytes())["name"] for x in folder.glob("**/package.json")}

    included = extensions(site / "run/extensions")
    assert included == {"@jupyterlite/pyodide-kernel-extension"}
    assert included < extensions(Path(sys.prefix, "share/jupyter/labextensions"))
    assert [file for file in site.glob("run/**/*.json") if b"nbgrader" in file.read_bytes()] == []


def test_the_large_packages_are_left_at_pyodides_url(site):
    from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

    packages = json.loads((site / "run/python/pyodide-lock.json").read_text())["packages"]
    for name in ("numpy", "matplotlib", "scikit-learn"):
        assert packages[name]["file_name"].rpartition("/")[0] == PYODIDE_CDN_URL


def test_packages_are_downloaded_for_real_imports_and_no_other_text(visit, requests, faults):
    notebook = Notebook(visit(EXERCISE))

    def asked_for(code):
        requests.clear()
        said = notebook.say(code)
        return {re.split("[/-]", url.partition("/elsewhere/")[2])[0] for url in requests}, said

    for code in [
        "plot_size = 3  # data from patients",
        "'import numpy, micrograd_nn.tensor'.upper",
        "from micrograd_nn import viz; viz.draw; import common, marking",
    ]:
        asked, said = asked_for(code)
        assert asked <= {""} and "Error" not in said, code
    assert "SyntaxError" in notebook.say("import numpy as")

    faults["/elsewhere/numpy"] = 404
    asked, said = asked_for("from micrograd_nn.tensor import Tensor")
    assert asked - {""} == {"numpy"} and "needs numpy, which could not be downloaded" in said
    faults.clear()
    code = "__import__('numpy').ones(2)"
    assert "Run the cell again" in notebook.say(code) and notebook.say(code) == "array([1., 1.])"

    for code in [
        "from micrograd_nn.viz import plot_activations",
        "from micrograd_nn.viz import *",
        "viz.plot_learning_curves",
        "%env A=1\nimport matplotlib.pyplot",
        "import patients",
    ]:
        asked, said = asked_for(code)
        assert "matplotlib" in asked and "needs matplotlib, which could not be" in said, code
    notebook.say("'a later cell'")
    expect(notebook.notices).to_contain_text("Could not download", timeout=5_000)


def test_an_upload_is_imported_at_once_with_what_it_needs(visit, tmp_path):
    notebook = Notebook(visit(EXERCISE))
    assert "ModuleNotFoundError" in notebook.say("import mine")
    (tmp_path / "mine.py").write_text("from other import total")
    other = "import mine\ndef total(n):\n    import numpy\n    return int(numpy.arange(n).sum())"
    (tmp_path / "other.py").write_text(other, "utf-8-sig", newline="\r\n")
    notebook.upload(*tmp_path.glob("*.py")).close()
    assert notebook.say("import mine; mine.total(5)") == "10"


def test_the_site_has_the_licence_of_everything_that_it_includes(site, visit):
    page = visit("docs/notices.md")
    for source in ("pyodide/pyodide", "python/cpython", "graphviz/graphviz", "pradyunsg/furo"):
        assert page.locator(f"article a[href$='{source}']").count() == 1
    page.get_by_role("link", name="the text of each licence").click()
    expect(page.locator("h1")).to_have_text("Licences")
    names, texts = (page.locator(tag).all_text_contents() for tag in ("summary", "pre"))
    texts = {name.split()[0].lower().replace("-", "_"): text for name, text in zip(names, texts)}
    assert "Mozilla Public License" in texts["pyodide"] and "Eclipse Public" in texts["graphviz"]
    assert "PYTHON SOFTWARE FOUNDATION" in texts["cpython"]
    wheels = [wheel.name.split("-")[0] for wheel in site.rglob("*.whl")]
    assert "Project Jupyter Contributors" in texts["jupyter"] and "OPEN FONT" in texts["stix"]
    theme = ["sphinx", "sphinx_basic_ng", "furo", "myst_nb", "accessible_pygments"]
    for name in [*wheels, *theme, "jupyter"]:
        assert re.search("(?i)warrant", texts[name.lower()]), name
    assert any(name.startswith("mathjax") for name in texts)


def test_git_keeps_every_file_of_a_site_that_is_built_in_the_clone(site, tmp_path):
    shutil.copy(ROOT / ".gitignore", tmp_path)
    shutil.copytree(site, tmp_path / "public")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    command = ["git", "ls-files", "--others", "--ignored", "--exclude-per-directory=.gitignore"]
    assert subprocess.check_output(command, cwd=tmp_path) == b""


def test_a_host_that_isolates_its_pages_gets_the_worker_that_loses_no_reply(visit):
    page = visit(EXERCISE)
    isolate = "Object.defineProperty(self, 'crossOriginIsolated', {value: 1, configurable: true})"
    page.context.add_init_script(isolate)
    with page.context.expect_event("request", lambda request: ".worker." in request.url) as asked:
        Notebook(page, wait=False)
    assert "comlink" in asked.value.url
