"""The built website's pages, read in Chromium. website.py says how to run these."""

import html
import re
from urllib.parse import unquote, urlsplit

import pytest
from builder import course
from builder.course import EXERCISES, LESSONS, files, page_of
from website import PHONE, expect, needs_site

pytest_plugins = ["website"]
pytestmark = needs_site

PATH = re.compile(r"(micrograd_nn|demos|docs|tests)/[a-z0-9_/]+\.\w+")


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
