"""The built website in Chromium: reading it, and running it in JupyterLite.

SITE=1 builds it and runs these. Add BUILT_SITE=FOLDER to test a build that you already have.
"""

import base64
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from builder import course
from builder.course import EXERCISES, LESSONS, ROOT, files, page_of

pytestmark = pytest.mark.skipif(not os.environ.get("SITE"), reason="set SITE=1 to build the site")

PHONE = {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark"}
PATH = re.compile(r"(micrograd_nn|demos|docs|tests)/[a-z0-9_/]+\.\w+")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if built := os.environ.get("BUILT_SITE"):
        return Path(built).resolve()
    place = tmp_path_factory.mktemp("site")
    command = [sys.executable, ROOT / "docs/build.py", "my site é"]
    done = subprocess.run(command, cwd=place, capture_output=True, text=True)
    said = done.stdout + done.stderr
    assert done.returncode == 0 and not re.search("WARNING|ERROR", said), said
    assert all(lesson in said for lesson in files(LESSONS))
    return place / "my site é"


class Host(SimpleHTTPRequestHandler):
    """A static host. Its list of packages names this host in place of Pyodide's own address."""

    def translate_path(self, path):
        is_list = path.endswith("/pyodide-lock.json")
        return super().translate_path("/elsewhere/pyodide-lock.json" if is_list else path)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address(site, tmp_path_factory):
    """Of what Pyodide's address holds, only NumPy can stand in here: its makers publish a wheel."""
    served = tmp_path_factory.mktemp("host")
    shutil.copytree(site, served / "a teacher" / "course")
    lock = json.loads((site / "run/python/pyodide-lock.json").read_text())
    options = ["--platform", f"pyemscripten_{lock['info']['abi_version']}_wasm32", "--no-deps"]
    options += ["--python-version", lock["info"]["python"], "-d", served / "elsewhere"]
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", *options, "numpy"], check=True)
    (wheel,) = served.glob("elsewhere/*.whl")
    for package in lock["packages"].values():
        package["file_name"] = re.sub(r"^https://.*/", "/elsewhere/", package["file_name"])
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    lock["packages"]["numpy"].update(file_name=f"/elsewhere/{wheel.name}", sha256=digest)
    (served / "elsewhere/pyodide-lock.json").write_text(json.dumps(lock))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=served)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a%20teacher/course/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=180_000)
    nowhere = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=nowhere)
        yield browser
        browser.close()


@pytest.fixture
def requests():
    return []


@pytest.fixture
def visit(browser, address, requests):
    """Opens a file's page, as a new visitor. Nothing may be asked of another host."""
    visitors, errors = [], []

    def visit(name, **settings):
        visitors.append(visitor := browser.new_context(**settings))
        visitor.set_default_timeout(180_000)
        visitor.on("request", lambda request: requests.append(request.url))
        page = visitor.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{address}{page_of(name)}.html")
        return page

    yield visit
    for visitor in visitors:
        visitor.close()
    assert {urlsplit(url).hostname for url in requests} <= {"127.0.0.1", None} and not errors


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


# Reading


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_outside(site):
    pages = {site / f"{page_of(name)}.html" for name in course.shown()}
    texts = {page: page.read_text("utf-8") for page in pages}
    for page, text in texts.items():
        for tag, target in re.findall(r'<(\w+) [^<>]*?\b(?:href|src)="([^"]*)"', text):
            url = urlsplit(html.unescape(target))
            if url.scheme != "data" and not (tag == "a" and url.netloc):
                file = (page.parent / unquote(url.path)).resolve() if url.path else page
                assert not url.netloc and file.is_file() and site in file.parents, (page, target)
                assert not url.fragment or f'id="{url.fragment}"' in texts[file], (page, target)


def test_every_file_that_prose_names_by_its_path_is_a_link(site):
    for name in [*course.notebooks(), "README.md", *files("docs/*.md", "demos/**/*.md")]:
        text = (site / f"{page_of(name)}.html").read_text("utf-8")
        prose = re.sub(r"(?s)<a .*?</a>|<pre>.*?</pre>|<h\d>.*?</h\d>", "", text)
        spans = [re.sub("<.*?>", "", span) for span in re.findall("<code.*?</code>", prose)]
        assert set(filter(PATH.fullmatch, spans)) <= {name}, name


@pytest.mark.parametrize("lesson", files(LESSONS))
def test_a_lesson_shows_its_output_and_pictures_and_fits_a_phone(lesson, visit):
    page = visit(lesson, **PHONE)
    pictures = page.locator(".cell_output :is(img, iframe)")
    assert pictures.count() >= len(re.findall(r"(?m)^show\(", course.read(lesson)))
    assert pictures.evaluate_all("all => all.every(x => x.naturalWidth !== 0 && x.offsetWidth)")
    assert page.locator(".cell_output .stream").count() > 0
    overflow = "column => column.scrollWidth - column.clientWidth"
    assert page.locator(".content").evaluate(overflow) == 0


def test_the_sidebar_goes_in_the_courses_order(visit):
    titles = visit("README.md").locator(".sidebar-tree a").all_text_contents()
    lessons, exercises = (
        [int(found[1]) for title in titles if (found := re.match(rf"{kind} (\d+)", title))]
        for kind in ("Lesson", "Exercise")
    )
    assert lessons == list(range(len(files(LESSONS))))
    assert exercises[:4] == [1, 3, 4, 2] and len(exercises) == len(files(EXERCISES))
    wanted = [
        "value.py",
        "ops.py",
        "graph.py",
        "nn.py",
        "test_01_chain_rule.py",
        "Glossary",
        "Changelog",
    ]
    assert [title for title in titles if title in wanted] == wanted


def test_search_finds_a_lesson_and_gives_away_no_solution(visit):
    page = visit("README.md")
    for word, found in [("Mazur", "Lesson 2"), ("unbroadcast", "Exercise 11")]:
        page.fill(".sidebar-search", word)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**/search.html?q={word}*")
        expect(page.locator(".search-summary")).to_contain_text("Search finished")
        titles = " ".join(page.locator("ul.search li > a").all_text_contents())
        assert found in titles and "solution" not in titles


# Running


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
