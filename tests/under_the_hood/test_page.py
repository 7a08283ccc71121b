"""The step-through page in headless Chromium. Skipped without it, unless REQUIRE_BROWSER=1."""

import importlib.util
import os
import shutil

import pytest

from micrograd_nn import Value
from micrograd_nn.viz import step_through

LABEL = '</script><b>"α" {|} \\N $x$'


@pytest.fixture
def page():
    chromium = shutil.which("chromium")
    if not (chromium and importlib.util.find_spec("playwright")):
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page, trouble = browser.new_page(), []
        page.on("console", trouble.append)
        page.on("pageerror", trouble.append)
        page.on("request", lambda r: r.url.startswith("file:") or trouble.append(r.url))
        yield page
        browser.close()
    assert trouble == []


def example():
    """y = a·b + a at (2, −3): two forward steps, the seed, and four edges."""
    a, b = Value(2, LABEL), Value(-3, "b")
    return step_through(a * b + a)


def shown(page, node):
    return page.locator(f"#{node} text").all_text_contents()


def test_keys_buttons_and_slider_move_through_the_steps(page, tmp_path):
    example().save(tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert shown(page, "n0") == [LABEL, "value 2", ""] and shown(page, "n2")[1] == "value ?"
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowRight")
    assert page.text_content("#say") == f"v1 = {LABEL} * b = 2 * (-3) = -6"
    page.click("#next")
    assert page.text_content("#count") == "2 / 7"

    page.fill("#slider", "6")
    assert "grad 1 × slope -3 = -3. Another path gave 1" in page.text_content("#say")
    assert page.locator(".edge.active").get_attribute("id") == "e2_0"
    page.press("#slider", "ArrowLeft")
    assert shown(page, "n0")[2] == "grad 1"
    page.keyboard.press("End")
    page.click("#next")
    assert [shown(page, f"n{k}")[2] for k in range(4)] == ["grad -2", "grad 2", "grad 1", "grad 1"]
    page.click("#back")
    assert shown(page, "n1")[2] == ""


def test_two_pages_in_one_notebook_move_separately(page):
    page.set_content(example()._repr_html_() + example()._repr_html_())
    first, second = page.frames[1:]
    second.click("#next")
    page.keyboard.press("ArrowRight")
    assert [frame.text_content("#count") for frame in (first, second)] == ["0 / 7", "2 / 7"]
