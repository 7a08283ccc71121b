"""The built website's pages, read in Chromium. website.py says how to run these."""

import re
from itertools import pairwise

import pytest
from builder import course
from builder.course import EXERCISES, GLOSSARY, LESSONS, files, page_of
from website import PHONE, dead_links, expect

pytest_plugins = ["website"]
pytestmark = pytest.mark.site

PATH = re.compile(r"(micrograd_nn|demos|docs|tests)/[a-z0-9_/]+\.\w+")


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_outside(site):
    assert all((site / f"{page_of(name)}.html").exists() for name in course.shown())
    assert list(dead_links(site)) == []


def test_every_file_that_prose_names_by_its_path_is_a_link(site):
    """Teachers create demos/lecture.py themselves, so it has no page."""
    for name in [*course.notebooks(), "README.md", *files("docs/*.md", "demos/**/*.md")]:
        text = (site / f"{page_of(name)}.html").read_text("utf-8")
        prose = re.sub(r"(?s)<a .*?</a>|<pre>.*?</pre>|<h\d>.*?</h\d>", "", text)
        spans = [re.sub("<.*?>", "", span) for span in re.findall("<code.*?</code>", prose)]
        assert set(filter(PATH.fullmatch, spans)) <= {name, "demos/lecture.py"}, name


# Each element that is wider than its box, with the hint that it shows, if any.
TOO_WIDE = """[...document.querySelectorAll(".content, article *")]
  .filter(box => box.scrollWidth > box.clientWidth + 1 && !box.closest("math"))
  .filter(box => box.matches(".content") || getComputedStyle(box).overflowX != "visible")
  .map(box => [getComputedStyle(box, "::before").content, box.outerHTML.slice(0, 200)])"""


@pytest.mark.parametrize("lesson", [row.lesson for row in course.rows()])
def test_a_lesson_is_whole_on_a_laptop_and_on_paper_and_says_what_scrolls_on_a_phone(lesson, visit):
    page = visit(lesson, viewport={"width": 1280, "height": 720})
    pictures = page.locator(".cell_output :is(img, iframe)")
    assert pictures.count() >= len(re.findall(r"(?m)^ *show\(", course.read(lesson)))
    assert pictures.evaluate_all("all => all.every(x => x.naturalWidth !== 0 && x.offsetWidth)")
    for alt, title in pictures.evaluate_all("all => all.map(x => [x.alt ?? '', x.title])"):
        assert len(alt.split()) > 3 or title  # an image has a description, and a frame a title
    assert page.locator(".cell_output .stream").count() > 0
    page.locator("details").evaluate_all("all => all.forEach(answer => answer.open = true)")
    assert page.evaluate(TOO_WIDE) == []

    page.set_viewport_size({"width": 1050, "height": 720})
    for output in page.locator(".stream pre").all():
        if re.search(r"\S {2,}\S", output.text_content()):  # a table, whose rows must not wrap
            expect(output).to_have_css("white-space", "pre", timeout=1_000)

    page.set_viewport_size(PHONE["viewport"])
    page.wait_for_function(f"{TOO_WIDE}.every(([sign]) => sign.includes('Scroll'))", timeout=20_000)
    assert page.locator(".scrolls").count() > 0

    page.set_viewport_size({"width": 700, "height": 1000})  # A4, less its margins
    page.emulate_media(media="print")
    assert page.evaluate(TOO_WIDE) == [] and page.locator(".skip-to-content").is_hidden()


def footer(site, name, which):
    """The file of the page to which a page's Next or Previous leads."""
    page = site / f"{page_of(name)}.html"
    target = re.search(f'class="{which}-page" href="(.*?)"', page.read_text("utf-8"))[1]
    return (page.parent / target).resolve().relative_to(site).as_posix().removesuffix(".html")


def test_next_leads_through_a_lesson_its_exercises_and_its_reading_to_the_next_lesson(site):
    path = [name for row in course.rows() for name in [row.lesson, *row.exercises, *row.reading]]
    assert set(path) >= {*files(LESSONS, EXERCISES), "demos/one_page.py", "micrograd_nn/graph.py"}
    for here, there in pairwise(["index", *path]):
        assert footer(site, here, "next") == page_of(there)
        assert footer(site, there, "prev") == page_of(here)
    assert footer(site, "demos/exercises/04_backward.py", "next") == "demos/one_page"
    assert footer(site, "micrograd_nn/training/fit.py", "next") == "demos/08_regression"


def letters(text):
    return re.sub("[^A-Za-z]", "", text)


def test_each_required_reading_starts_with_what_its_lesson_says_to_read(site):
    for row in course.rows():
        lesson = (site / f"{page_of(row.lesson)}.html").read_text("utf-8")
        paragraphs = re.findall(r"(?s)<p>.*?</p>", lesson.partition('id="next"')[2])
        said = [letters(re.sub("<.*?>", "", paragraph)) for paragraph in paragraphs]
        for name in [*row.reading, *["demos/one_page.py"] * row.lesson.startswith("demos/01")]:
            page = (site / f"{page_of(name)}.html").read_text("utf-8")
            note = re.search(r"(?s)</h1>\s*<div.*?>\s*<p.*?>What to read</p>(.*?)</div>", page)
            assert note, name
            advice = letters(re.sub("<.*?>", "", note[1]))
            assert advice in said and letters(name) in advice, name


def test_the_last_page_of_each_part_says_so_and_what_comes_next(site):
    ends = {}
    for name in course.shown():
        page = (site / f"{page_of(name)}.html").read_text("utf-8")
        if end := re.search(r'(?s)>This is the end of ([a-z ]+)</p>.*?href="[./]*(.*?)"', page):
            ends[name] = end.groups()
    assert ends == {
        "demos/one_page.py": ("the afternoon", "02_chain_rule.html"),
        "demos/exercises/14_held_out_score.py": ("the weekend", "08_regression.html"),
        "demos/exercises/15_convolution_gradient.py": ("the term", "index.html#after-the-course"),
    }


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("demos/exercises/03_topological_order.py", "An afternoon › Lesson 1: .* › Exercise"),
        ("micrograd_nn/nn.py", "A weekend › Lesson 5: .* › Reading"),
        ("demos/15_convolution.py", "A term"),
    ],
)
def test_a_page_says_where_it_belongs_and_the_sidebar_shows_it(name, place, visit):
    page = visit(name, viewport={"width": 1280, "height": 600})
    assert re.fullmatch(place, " ".join(page.text_content(".place").split()))
    expect(page.locator(".current-page > a")).to_be_in_viewport(ratio=0.9)
    assert page.locator(".sidebar-tree").bounding_box()["height"] < 1200


def test_the_first_page_has_the_animation_and_the_three_parts_and_no_commands(visit):
    page = visit("index")
    parts = page.locator("article section:has(> .table-wrapper) > h2").all_inner_texts()
    assert parts == ["An afternoon", "A weekend", "A term"]
    assert page.locator(".animation img:visible").evaluate("image => image.naturalWidth") > 0
    assert not re.search(r"Node\.js|pip install|\.venv", page.text_content("article"))
    page.get_by_role("link", name="Start the course").click()
    page.wait_for_url("**/00_neuron.html")


@pytest.mark.parametrize("size", [{"width": 1280, "height": 600}, {"width": 360, "height": 640}])
def test_the_first_screen_leads_to_the_quickstart_the_teachers_page_and_the_zip_file(size, visit):
    page = visit("index", viewport=size)
    for target in ["docs/quickstart.html", "docs/teachers.html", "micrograd_nn.zip"]:
        expect(page.locator(f'article a[href="{target}"]').first).to_be_in_viewport(timeout=5_000)


def test_the_quickstart_offers_the_zip_file_and_buttons_copy_exactly_the_code(site, visit):
    page = visit("docs/quickstart.md", permissions=["clipboard-read"])
    for place in ["article", ".sidebar-drawer"]:
        with page.expect_download() as download:
            page.locator(f'{place} a[href$=".zip"]').first.click()
        assert download.value.path().read_bytes() == (site / "micrograd_nn.zip").read_bytes()

    def copied(page):
        page.locator(".highlight-python .copybtn").first.click()
        return page.evaluate("navigator.clipboard.readText()") + "\n"

    assert f"```python\n{copied(page)}```" in course.read("docs/quickstart.md")
    with_line_numbers = visit("micrograd_nn/graph.py", permissions=["clipboard-read"])
    assert copied(with_line_numbers) == course.read("micrograd_nn/graph.py")


def test_formulas_are_typeset_in_the_sites_own_font(visit):
    page = visit("docs/changing-the-course.md")
    assert page.locator("p math msub").count() == 1  # its example of $...$
    page = visit("docs/mathematics.md")
    assert page.locator(".formula mfrac").count() >= 3
    assert not re.search(r"[$\\_]", " ".join(page.locator(".formula").all_text_contents()))
    assert "$" not in page.text_content("article")
    assert page.evaluate("document.fonts.load('1em STIX').then(fonts => fonts.length)") == 1


def test_each_try_it_item_has_its_answer_folded_under_it(site, visit):
    for lesson in files(LESSONS):
        text = (site / f"{page_of(lesson)}.html").read_text("utf-8")
        items = re.findall(r"(?m)^# \d+\. ", course.read(lesson).partition("## Try it")[2])
        assert text.count("<summary>Answer") == len(items) > 0, lesson
    item = visit("demos/00_neuron.py").locator("#try-it > ol > li").first
    assert item.locator("details p").first.is_hidden()
    item.get_by_text("Answer", exact=True).click()
    assert item.locator("details p").first.is_visible()


def test_a_step_through_page_opens_in_a_separate_tab(visit):
    page = visit("demos/02_chain_rule.py")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open in a separate tab").first.click()
    opened.value.click("#next")
    expect(opened.value.locator("#count")).to_have_text(re.compile("^1 /"))


# The text of the glossary entry that is the first result for a query, found without a page load.
FIRST_RESULT = """async queries => {
    const html = await (await fetch("docs/glossary.html")).text();
    const glossary = new DOMParser().parseFromString(html, "text/html");
    return queries.map(query => {
        const [page, , anchor] = Search._performSearch(...Search._parseQuery(query)).at(-1) ?? [];
        return page === "docs/glossary" && glossary.getElementById(anchor.slice(1))?.textContent;
    });
}"""


def test_a_search_for_any_glossary_term_finds_its_definition_first(visit):
    page = visit("search")
    page.wait_for_function("Search.hasIndex()")
    cells = re.findall(r"(?m)^\| (.*?) \|", course.read(GLOSSARY))[1:]
    terms = [term.replace("`", "") for cell in cells for term in cell.split(", ")]
    assert len(terms) > 100
    assert [found and found.rstrip("¶") for found in page.evaluate(FIRST_RESULT, terms)] == terms


@pytest.mark.parametrize(
    ("query", "term"), [("logits", "logit"), ("Cross entropy", "cross-entropy"), ("cnn", "CNN")]
)
def test_the_search_box_leads_to_a_definition_from_other_spellings_too(query, term, visit):
    page = visit("index")
    page.fill(".sidebar-search", query)
    page.keyboard.press("Enter")
    page.locator("ul.search li > a").first.click()
    expect(page.locator("dt:target")).to_contain_text(term)
    expect(page.locator("dt:target")).to_be_in_viewport()


def test_search_finds_a_lesson_and_gives_away_no_solution(visit):
    page = visit("README.md")
    for word, found in [("Mazur", "Lesson 2"), ("unbroadcast", "Exercise 11")]:
        page.fill(".sidebar-search", word)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**/search.html?q={word}*")
        expect(page.locator(".search-summary")).to_contain_text("Search finished")
        titles = " ".join(page.locator("ul.search li > a").all_text_contents())
        assert found in titles and "solution" not in titles
