"""The built website's notebooks, run in Chromium. website.py says how to run these."""

import base64
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from builder import course
from builder.course import EXERCISES, ROOT, files
from website import PHONE, expect, needs_site

pytest_plugins = ["website"]
pytestmark = needs_site


class Notebook:
    """What a lesson's or an exercise's link opens."""

    def __init__(self, reading):
        with reading.expect_popup() as opened:
            reading.get_by_role("link", name="Run it in your browser").click()
        self.page, self.runs = opened.value, 0
        self.cells = self.page.locator(".jp-CodeCell")
        expect(self.cells).to_have_count(reading.locator(".cell_input").count())

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def type(self, cell, code):
        self.cells.nth(cell).locator(".cm-content").fill(code)

    def run_all(self):
        """All that it prints, once the last cell has run or one has failed."""
        self.runs += self.cells.count()
        self.choose("Run", "Run All Cells")
        finished = self.cells.last.get_by_text(f"[{self.runs}]:", exact=True)
        finished.or_(self.page.get_by_text("Traceback (most recent call last)")).first.wait_for()
        return "".join(self.page.locator(".jp-OutputArea-output pre").all_text_contents())

    def run(self, code):
        """In place of the last cell."""
        self.type(-1, code)
        return self.run_all()


def as_read(page):
    """The words that native Python printed, when the site was built."""
    return "".join(page.locator(".cell_output .stream").all_text_contents()).split()


def test_lesson_1_runs_with_nothing_but_this_site(visit, requests):
    page = visit("demos/01_tiny_engine.py", service_workers="block")  # as it is without https
    assert Notebook(page).run_all().split() == as_read(page)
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


def test_a_label_stays_text_in_the_browsers_graphviz(visit):
    labels = ['say "hi"', "{a|b}", "a\\Nb\\", "</script><b>", "αβ &amp;", '"Arial"']
    notebook = Notebook(visit("demos/01_tiny_engine.py"))
    said = notebook.run(f"""from micrograd_nn import Value
from micrograd_nn.viz import draw
picture = draw(sum(Value(1, label) for label in {labels!r}))
display(picture)
picture.save("graph.png")""")
    assert set(labels) <= set(words_in(notebook.page.locator(".jp-OutputArea img"))[0])
    assert "cannot be saved as .png" in said


def test_a_long_chain_goes_backward_and_is_freed(visit):
    said = Notebook(visit("demos/01_tiny_engine.py")).run("""import gc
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


def test_an_exercise_is_marked_wrong_then_right_and_is_kept_and_handed_in(visit, tmp_path):
    page = visit("demos/exercises/01_chain_rule_by_hand.py")
    assert "kept in this browser only" in page.text_content(".run")
    notebook = Notebook(page)
    answer = "from marking import mark\ndef gradients(a, b):\n    return "
    notebook.type(0, answer + "b + 1, a")
    assert notebook.run_all().startswith("Not yet.")
    notebook.type(0, answer + "2 * (a * b + a) * (b + 1), 2 * (a * b + a) * a")
    assert notebook.run_all() == "Correct.\n"

    with notebook.page.expect_download() as download:
        notebook.choose("File", "Download")
    download.value.save_as(tmp_path / "answer.ipynb")
    marker = [sys.executable, ROOT / "demos/exercises/marking.py", tmp_path / "answer.ipynb"]
    assert subprocess.run(marker, capture_output=True, text=True).stdout == "Correct.\n"

    notebook.page.close()
    expect(Notebook(page).cells.first).to_contain_text("2 * (a * b + a) * a")


@pytest.mark.parametrize("exercise", files(EXERCISES))
def test_each_solution_is_marked_correct_in_the_browser(exercise, visit):
    solution = course.read(f"demos/exercises/solutions/solution_{Path(exercise).name[:2]}.py")
    last_cell = course.read(exercise).rpartition("# %%")[2]
    assert Notebook(visit(exercise)).run(solution + last_cell).endswith("Correct.\n")


def test_on_a_phone_the_menus_answer_a_tap(visit):
    page = Notebook(visit("demos/01_tiny_engine.py", has_touch=True, **PHONE)).page
    page.get_by_role("menuitem", name="Run", exact=True).tap()
    page.get_by_role("menuitem", name="Run All Cells", exact=True).tap()
    expect(page.locator(".jp-OutputArea-output").first).to_contain_text("dy/da = b + 1 = -2")


def test_a_notebooks_link_leads_back_to_the_pages(visit, address):
    notebook = Notebook(visit("demos/01_tiny_engine.py"))
    with notebook.page.expect_popup() as opened:
        notebook.page.get_by_role("link", name="Help").click()
    opened.value.wait_for_url(f"{address}docs/website.html")


def test_the_large_packages_are_left_at_pyodides_address(site):
    from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

    packages = json.loads((site / "run/python/pyodide-lock.json").read_text())["packages"]
    for name in ("numpy", "matplotlib", "scikit-learn"):
        assert packages[name]["file_name"].rpartition("/")[0] == PYODIDE_CDN_URL


@pytest.mark.parametrize(
    ("code", "package"),
    [
        ("from micrograd_nn.viz import plot_activations", "matplotlib"),
        ("import patients", "scikit"),
    ],
)
def test_what_a_cell_needs_indirectly_is_fetched_or_the_cause_named(code, package, visit, requests):
    notebook = Notebook(visit("demos/01_tiny_engine.py"))
    said = notebook.run(code)
    assert any(f"/elsewhere/{package}" in url for url in requests)
    assert "Check that you are online" in said
