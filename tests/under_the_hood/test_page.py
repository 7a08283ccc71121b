"""The pages in headless Chromium. Skipped without it, unless REQUIRE_BROWSER=1."""

import importlib.util
import os
import shutil

import pytest

from micrograd_nn import MLP, Neuron, Value, mse
from micrograd_nn.viz import animate_training, step_through

LABEL = '</script><b>"α" {|} \\N $x$'
SCREENS = {"phone": (390, 844), "laptop": (1366, 768), "projector": (1920, 1080)}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not (chromium and importlib.util.find_spec("playwright")):
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=chromium, ignore_default_args=["--hide-scrollbars"]
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(), []
    page.on("console", trouble.append)
    page.on("pageerror", trouble.append)
    page.on("request", lambda r: r.url.startswith("file:") or trouble.append(r.url))
    yield page
    page.close()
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


def lecture():
    return mse(MLP(3, [4, 4, 1], seed=0)([2, 3, -1]), 1)


def xor():
    model = MLP(2, [4, 1], seed=0)
    return mse([model(x) for x in [[0, 0], [0, 1], [1, 0], [1, 1]]], [0, 1, 1, 0])


def mazur():
    phi = [([[0.15, 0.2], [0.25, 0.3]], [0.35, 0.35]), ([[0.4, 0.45], [0.5, 0.55]], [0.6, 0.6])]
    model = MLP.from_matrices(phi, "sigmoid", output_activation="sigmoid", bias_sign=+1)
    return mse(model([0.05, 0.1]), [0.01, 0.99])


def neuron():
    return Neuron.from_weights([2, -3], -3, "sigmoid")([Value(-1), Value(-2)])


def open_on(page, screen, y):
    page.set_viewport_size(dict(zip(["width", "height"], SCREENS[screen])))
    page.set_content(step_through(y).html)


# Clicks Next to the end, and measures each step as the browser has drawn it.
MEASURE = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const box = part => part.getBoundingClientRect();
  const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
                        && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const light = colour => colour.match(/\\d+/g).slice(0, 3).map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const frameOf = text => text.closest(".node")?.querySelector("path, polygon");
  const contrast = text => (frameOf(text) ? light(getComputedStyle(frameOf(text)).fill) : 1.05)
                           / light(getComputedStyle(text).fill);
  const screen = {left: 0, top: 0, right: innerWidth, bottom: innerHeight}, steps = [];
  const [main] = all("main"), [next] = all("#next");
  while (true) {
    const {left, top} = box(main), texts = all("main text").filter(text => text.textContent);
    const view = {left, top, right: left + main.clientWidth, bottom: top + main.clientHeight};
    steps.push({
      whole: within(box(all("main svg")[0]), view),
      active: all(".active").every(part => within(box(part), view)) && within(view, screen),
      caption: all(".now, .now *").every(part => within(box(part), box(all("aside")[0])))
               && within(box(all("aside")[0]), screen),
      boxed: texts.filter(frameOf).every(text => within(box(text), box(frameOf(text)))),
      buttons: all("button").every(b => within(box(b), screen) && box(b).height >= 44
                                        && box(b).width >= 44 && b.scrollWidth <= b.clientWidth),
      size: Math.min(...texts.map(t => t.getAttribute("font-size") * t.getScreenCTM().a)),
      contrast: Math.min(...texts.map(contrast),
        ...all(".now, .now *").map(part => 1.05 / light(getComputedStyle(part).color))),
      next: box(next).left + " " + box(next).top,
    });
    if (all(".now")[0].textContent.includes("Finished")) return steps;
    next.click();
  }
}"""
LINES_THROUGH_BOXES = """() => {
  const boxes = [...document.querySelectorAll(".node")].map(node => node.getBBox());
  return [...document.querySelectorAll(".edge > path")].filter(path => {
    for (let along = 0; along < path.getTotalLength(); along += 4) {
      const {x, y} = path.getPointAtLength(along), rim = 4;
      if (boxes.some(b => x > b.x + rim && x < b.x + b.width - rim
                       && y > b.y + rim && y < b.y + b.height - rim)) return true;
    }
  }).map(path => path.parentNode.id);
}"""


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("graph", [neuron, mazur, lecture, xor])
def test_every_step_can_be_read(page, screen, graph):
    open_on(page, screen, graph())
    steps = page.evaluate(MEASURE)
    for k, step in enumerate(steps):
        assert all(step[key] for key in ["active", "caption", "boxed", "buttons"]), (k, step)
        assert step["contrast"] >= 4.5 and step["next"] == steps[0]["next"]
    if screen == "projector":
        assert all(step["whole"] and step["size"] >= 14 for step in steps)
        assert page.evaluate(LINES_THROUGH_BOXES) == []
        assert len(steps) <= 40 or graph is xor


def test_zoomed_in_the_page_follows_the_active_edge_and_fit_shows_all_again(page):
    open_on(page, "laptop", lecture())
    for _ in range(3):
        page.click("#in")
    steps = page.evaluate(MEASURE)
    assert all(step["active"] for step in steps) and max(step["size"] for step in steps) > 25
    page.click("#fit")
    assert page.evaluate(MEASURE)[0]["whole"]


def test_the_last_step_holds_every_gradient(page):
    model = MLP(3, [4, 4, 1], seed=0)
    y = mse([model([2, 3, -1]), model([0, 1, 1])], [1, -1])
    open_on(page, "laptop", y)
    page.keyboard.press("End")
    y.backward()
    texts = page.locator("main text").all_text_contents()
    for p in model.parameters():
        assert float(texts[texts.index(p.label) + 2]) == pytest.approx(p.grad, rel=1e-3)


def test_a_clicker_steps_and_one_button_jumps_to_the_backward_pass(page):
    def look():
        style = "part => ['stroke', 'markerStart'].map(key => getComputedStyle(part)[key])"
        return page.locator(".edge.active > path").first.evaluate(style)

    page.set_content(example().html)
    for key in ["PageDown", "PageDown", "PageUp"]:
        page.keyboard.press(key)
    assert page.text_content("#count") == "1 / 7"
    forward_colour, arrow_at_input = look()
    assert arrow_at_input == "none"

    page.click("#jump")
    assert page.text_content("#say") == "∂y/∂y = 1"
    page.keyboard.press("PageDown")
    colour, arrow_at_input = look()
    grad = page.locator("#n3 text").last.evaluate("text => getComputedStyle(text).fill")
    assert colour == grad != forward_colour and arrow_at_input != "none"
    assert page.locator(".edge.active > polygon").is_hidden()


def test_the_page_plays_to_its_end_and_says_so(page):
    page.clock.install()
    page.set_content(example().html)
    assert page.get_by_text("Finished").is_hidden()
    page.click("#play")
    page.clock.run_for(60_000)
    assert [page.text_content(part) for part in ("#count", "#play")] == ["7 / 7", "Play"]
    assert page.get_by_text("Finished").is_visible()


def test_in_a_notebook_the_whole_graph_shows_and_stepping_never_scrolls(page):
    page.set_viewport_size({"width": 950, "height": 500})
    page.set_content(f"<p style='height:200px'></p>{step_through(lecture())._repr_html_()}")
    frame = page.frames[1]
    frame.click("#next")
    assert all(step["whole"] for step in frame.evaluate(MEASURE))
    for key in ["Home", "+", "+", "PageDown", "PageDown", "End", "PageDown"]:
        page.keyboard.press(key)
    assert frame.text_content("#count") == "23 / 23" and page.evaluate("scrollY") == 0


def test_a_film_plays_offline(page, tmp_path):
    models = [Neuron.from_weights([1, w], 0, "tanh") for w in (-1, 0, 1)]
    animate_training(models, [[-1, -1], [1, 1]], [0, 1]).save(tmp_path / "film.html")
    page.goto((tmp_path / "film.html").as_uri())
    page.wait_for_function("document.querySelector('img').src")
    first = page.get_attribute("img", "src")
    page.get_by_title("Play", exact=True).click()
    page.wait_for_function("document.querySelector('[type=range]').value == 2")
    assert page.get_attribute("img", "src") != first
