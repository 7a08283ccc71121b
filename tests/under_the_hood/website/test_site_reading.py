"""The built website's pages, read in Chromium. website.py says how to run these."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from builder import course
from builder.course import GLOSSARY, LESSONS, files, page_of
from website import PHONE, dead_links, expect

pytest_plugins = ["website"]
pytestmark = pytest.mark.site


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_outside(site):
    assert all((site / f"{page_of(name)}.html").exists() for name in course.shown())
    assert list(dead_links(site)) == []


def test_every_file_that_prose_names_by_its_path_is_a_link(site):
    published = set(files(*course.SHOWN)) - {"LICENSE"}  # a word without a dot is not a path
    for name in [*course.notebooks(), "README.md", *files("docs/*.md", "demos/**/*.md")]:
        text = (site / f"{page_of(name)}.html").read_text("utf-8")
        prose = re.sub(r"(?s)<a .*?</a>|<pre>.*?</pre>|<h\d>.*?</h\d>", "", text)
        spans = [re.sub("<.*?>", "", span) for span in re.findall("<code.*?</code>", prose)]
        assert published.intersection(spans) <= {name}, name


# Each element that is wider than its box, with the hint that it shows, if any.
TOO_WIDE = """[...document.querySelectorAll(".content, article *")]
  .filter(box => box.scrollWidth > box.clientWidth + 1 && !box.closest("math"))
  .filter(box => box.matches(".content") || getComputedStyle(box).overflowX != "visible")
  .map(box => [getComputedStyle(box, "::before").content, box.outerHTML.slice(0, 200)])"""


@pytest.mark.parametrize("lesson", [row.lesson for row in course.rows()])
def test_a_lesson_is_whole_on_a_laptop_and_on_paper_and_says_what_scrolls_on_a_phone(lesson, visit):
    page = visit(lesson, viewport={"width": 1280, "height": 720})
    pictures = page.locator(".cell_output :is(img, iframe)")
    assert pictures.count() or not re.search(r"(?m)^show\(", course.read(lesson))
    assert pictures.evaluate_all("all => all.every(x => x.naturalWidth !== 0 && x.offsetWidth)")
    for alt, title in pictures.evaluate_all("all => all.map(x => [x.alt ?? '', x.title])"):
        assert len(alt.split()) > 3 or title  # an image has a description, and a frame a title
    assert page.locator(".stream").count() or not re.search(r"(?m)^print\(", course.read(lesson))
    page.locator("details").evaluate_all("all => all.forEach(answer => answer.open = true)")
    assert page.evaluate(TOO_WIDE) == []

    page.set_viewport_size({"width": 1050, "height": 720})
    for output in page.locator(".stream pre").all():
        if re.search(r"\S {2,}\S", output.text_content()):  # a table, whose rows must not wrap
            expect(output).to_have_css("white-space", "pre", timeout=1_000)

    page.set_viewport_size(PHONE["viewport"])
    page.wait_for_function(f"{TOO_WIDE}.every(([sign]) => sign.includes('Scroll'))", timeout=20_000)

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
    assert set(path) >= set(files(LESSONS))
    for here, there in pairwise(["index", *path]):
        assert footer(site, here, "next") == page_of(there)
        assert footer(site, there, "prev") == page_of(here)
    for row, after in pairwise(course.rows()):
        for name in filter(lambda name: name.endswith(".py"), row.further):
            assert footer(site, name, "next") == page_of(after.lesson)


def test_a_reading_starts_with_what_its_lesson_says_to_read(site):
    for name in ["demos/one_page.py", "micrograd_nn/graph.py"]:
        page = (site / f"{page_of(name)}.html").read_text("utf-8")
        assert name in re.search(r'(?s)</h1>\s*<div class="[^"]*admonition.*?</div>', page)[0]


def test_the_last_page_of_each_part_says_so(site):
    last = {row.part: [row.lesson, *row.exercises, *row.reading][-1] for row in course.rows()}
    pages = {name: (site / f"{page_of(name)}.html").read_text("utf-8") for name in course.shown()}
    ends = {name for name in pages if '<div class="admonition tip end">' in pages[name]}
    assert ends == set(last.values())


def test_a_page_says_where_it_belongs_and_the_sidebar_shows_it(visit):
    row = [row for row in course.rows() if row.exercises][-1]
    page = visit(next(iter(row.exercises)), viewport={"width": 1280, "height": 600})
    expect(page.locator(".current-page > a")).to_be_in_viewport(ratio=0.9)
    part, lesson = page.locator(".place a").all()
    assert page_of(row.lesson).endswith(Path(lesson.get_attribute("href")).stem)
    part.click()
    expect(page.locator(":target")).to_contain_text(row.title)


def test_the_first_page_shows_the_animation_and_starts_the_course(visit):
    page = visit("index")
    assert page.locator(".animation img:visible").first.evaluate("image => image.naturalWidth")
    page.click(".start a")
    page.wait_for_url(f"**/{page_of(course.rows()[0].lesson)}.html")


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
    page = visit("docs/mathematics.md")
    formulas = " ".join(page.locator(".formula math").all_text_contents())
    assert formulas and not re.search(r"[$\\_]", formulas)
    assert page.evaluate("document.fonts.load('1em STIX').then(fonts => fonts.length)") == 1


def test_the_answers_are_folded_under_their_items(site, visit):
    for lesson in files(LESSONS):
        if "`demos/answers/" in course.read(lesson):
            assert "<details>" in (site / f"{page_of(lesson)}.html").read_text("utf-8"), lesson
    answer = visit("demos/00_neuron.py").locator("li > details").first
    assert answer.locator("p").first.is_hidden()
    answer.locator("summary").click()
    assert answer.locator("p").first.is_visible()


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
    assert terms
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


def test_search_finds_an_exercise_and_gives_away_no_solution(visit):
    page = visit("README.md")
    page.fill(".sidebar-search", "unbroadcast")
    page.keyboard.press("Enter")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    found = str(page.locator("ul.search li > a").evaluate_all("all => all.map(a => a.href)"))
    assert "11_unbroadcast.html" in found and "/solutions/" not in found
