"""The step-through page and the animation in headless Chromium and Firefox. Run with -m browser."""

import html
from functools import cache

import pytest
from browsers import WATCH, Chromium, Firefox

from micrograd_nn import MLP, Neuron, Value, bce, cross_entropy, mse
from micrograd_nn.viz import animate_training, step_through

pytestmark = [
    pytest.mark.browser,
    pytest.mark.filterwarnings(  # all three warnings come from inside Marionette
        "ignore:'telnetlib' is deprecated:DeprecationWarning",
        "ignore:unclosed <socket:ResourceWarning",
        "ignore:unclosed file.*gecko:ResourceWarning",
    ),
]

LABEL = '</script><b>"α" {|} \\N $x$'
SCREENS = {
    "phone": (390, 844),
    "notebook": (950, 650),
    "laptop": (1366, 768),
    "projector": (1920, 1080),
}


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def browser(request, tmp_path_factory):
    browser = request.param(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page or an animation from a file, or as cell outputs if the screen is "notebook"."""

    def visit(*things, screen="laptop"):
        file = tmp_path / "page.html"
        if screen == "notebook":
            cells = "".join(thing._repr_html_() for thing in things)
            cells = cells.replace(html.escape("<head>"), html.escape(f"<head>{WATCH}"))
            source = f"<!doctype html><meta charset=utf-8>{WATCH}{cells}<p style='height:200vh'>"
        else:
            things[0].save(file)
            source = file.read_text("utf-8").replace("<head>", f"<head>{WATCH}")
        file.write_text(source, "utf-8")
        width, height = SCREENS[screen]
        browser.open(file.as_uri(), width, height)
        browser.wait_until(f"innerWidth == {width} && innerHeight == {height}")
        if screen == "notebook":
            browser.enter(0)
        browser.run("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))")
        return browser

    yield visit
    assert browser.run("top.trouble") == []


@cache
def example():
    """y = a·b + a at (2, −3): two forward steps, the result's own gradient, and four edges."""
    a, b = Value(2, LABEL), Value(-3, "b")
    return step_through(a * b + a)


@cache
def animation():
    models = [Neuron.from_weights([1, w], 0, "tanh") for w in (-1, 0, 1)]
    animation = animate_training(models, [[-1, -1], [1, 1]], [0, 1])
    animation._player = cache(animation._player)  # so that the frames are drawn only once
    return animation


def test_keys_buttons_and_slider_move_through_the_steps(visit):
    page = visit(example())
    assert page.texts("#n0 text") == [LABEL, "value 2", ""]
    assert page.texts("#n2 text")[1] == "value ?"
    page.press("ArrowLeft", "ArrowRight")
    assert page.text("#say") == f"v1 = {LABEL} * b = 2 * (-3) = -6"
    page.click("#next")
    assert page.text("#count") == "2 / 7"

    page.click("#slider")  # in its middle
    assert page.text("#count") in ("3 / 7", "4 / 7")
    page.press("End", "ArrowLeft")
    assert "grad 1 × slope -3 = -3. Add this" in page.text("#say")
    assert page.text("#say").endswith(f"{LABEL} already has: 1 + (-3) = -2")
    assert page.run("document.querySelector('.edge.active').id") == "e2_0"
    page.press("ArrowLeft")
    assert page.texts("#n0 text")[2] == "grad 1"
    page.press("End")
    page.click("#next")
    grads = [page.texts(f"#n{k} text")[2] for k in range(4)]
    assert grads == ["grad -2", "grad 2", "grad 1", "grad 1"]
    page.click("#back")
    assert page.texts("#n1 text")[2] == ""


def test_space_goes_on_whichever_button_was_clicked_last(visit):
    page = visit(example())
    page.click("#jump")
    page.press("PageDown", "PageDown", "Space")
    assert page.text("#count") == "6 / 7"
    page.click("#back")
    page.press("Space")
    assert page.text("#count") == "6 / 7"


def test_space_presses_the_button_that_tab_has_reached(visit):
    page = visit(example())
    page.press("End", "Tab", "Space", "Space")  # the first button is Back
    assert page.text("#count") == "5 / 7"


def test_two_pages_in_one_notebook_move_separately(visit):
    page = visit(example(), example(), screen="notebook")
    page.enter(1)
    page.click("#next")
    page.press("ArrowRight")
    assert page.text("#count") == "2 / 7"
    page.enter(0)
    assert page.text("#count") == "0 / 7"


@cache
def page_for(graph):
    return step_through(graph())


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


def yes_or_no():
    return bce(MLP(2, [3, 1], output_activation="sigmoid", seed=0)([1, -2]), 1)


def three_classes():
    return cross_entropy(MLP(2, [2, 3], seed=0)([1, -2]), 0)


# Clicks Next to the end, and measures each step as the browser has drawn it.
MEASURE = """(() => {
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
})()"""
LINES_THROUGH_BOXES = """(() => {
  const boxes = [...document.querySelectorAll(".node")].map(node => node.getBBox());
  return [...document.querySelectorAll(".edge > path")].filter(path => {
    for (let along = 0; along < path.getTotalLength(); along += 4) {
      const {x, y} = path.getPointAtLength(along), rim = 4;
      if (boxes.some(b => x > b.x + rim && x < b.x + b.width - rim
                       && y > b.y + rim && y < b.y + b.height - rim)) return true;
    }
  }).map(path => path.parentNode.id);
})()"""


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("graph", [neuron, mazur, lecture, xor, yes_or_no, three_classes])
def test_every_step_can_be_read(visit, screen, graph):
    page = visit(page_for(graph), screen=screen)
    steps = page.run(MEASURE)
    for k, step in enumerate(steps):
        assert all(step[key] for key in ["active", "caption", "boxed", "buttons"]), (k, step)
        assert step["contrast"] >= 4.5 and step["next"] == steps[0]["next"]
    if screen == "projector":
        assert all(step["whole"] and step["size"] >= 14 for step in steps)
        assert page.run(LINES_THROUGH_BOXES) == []
        assert len(steps) <= 40 or graph is xor


def test_zoomed_in_the_page_follows_the_active_edge_and_fit_shows_all_again(visit):
    page = visit(page_for(lecture))
    for _ in range(3):
        page.click("#in")
    steps = page.run(MEASURE)
    assert all(step["active"] for step in steps) and max(step["size"] for step in steps) > 25
    page.click("#fit")
    page.press("Home")
    assert all(step["whole"] for step in page.run(MEASURE))


@pytest.mark.parametrize("button", ["#in", "#out", "#fit"])
def test_on_a_phone_the_next_step_is_readable_again_after_a_tap_on_the_zoom(visit, button):
    page = visit(page_for(lecture), screen="phone")
    untouched = [step["size"] for step in page.run(MEASURE)]
    page.press("Home")
    page.click(button)
    assert [step["size"] for step in page.run(MEASURE)][1:] == pytest.approx(untouched[1:], 0.01)
    page.click("#fit")
    assert page.run(MEASURE)[0]["whole"]


# For each total in a left column: the space to its own product, and to the right column.
GAPS = """[...document.querySelectorAll("td:nth-child(3)")].flatMap(total => {
  const [own, before, body] = [total, total.previousSibling, total.closest("tbody")]
    .map(part => part.getBoundingClientRect());
  const middle = (body.left + body.right) / 2;
  return own.left < middle ? [[own.left - before.right, middle - own.right]] : [];
})"""


@pytest.mark.parametrize("screen", ["laptop", "projector"])
def test_in_a_table_of_two_columns_a_total_stays_with_its_own_row(visit, screen):
    page = visit(page_for(xor), screen=screen)
    gaps = page.run(GAPS)
    assert gaps and all(to_own < to_other for to_own, to_other in gaps)
    assert page.style("tbody", "columnRuleStyle") == "solid"


def test_the_last_step_holds_every_gradient(visit):
    model = MLP(3, [4, 4, 1], seed=0)
    y = mse([model([2, 3, -1]), model([0, 1, 1])], [1, -1])
    page = visit(step_through(y))
    page.press("End")
    y.backward()
    texts = page.texts("main text")
    for p in model.parameters():
        assert float(texts[texts.index(p.label) + 2]) == pytest.approx(p.grad, rel=1e-3)


def test_a_clicker_steps_and_one_button_jumps_to_the_backward_pass(visit):
    page, line = visit(example()), ".edge.active > path"
    page.press("PageDown", "PageDown", "PageUp")
    assert page.text("#count") == "1 / 7" and page.style(line, "markerStart") == "none"
    forward_colour = page.style(line, "stroke")

    page.click("#jump")
    assert page.text("#say") == "We start at the result. Its own gradient is ∂y/∂y = 1"
    page.press("PageDown")
    assert page.style(line, "stroke") == page.style("#n3 text:last-child", "fill") != forward_colour
    assert page.style(line, "markerStart") != "none"
    assert page.style(".edge.active > polygon", "visibility") == "hidden"


def test_the_page_plays_to_its_end_and_says_so(visit):
    page = visit(example())
    page.run("void (window.setInterval = (real => (f, ms) => real(f, ms / 100))(setInterval))")
    assert "Finished" not in page.text(".now")
    page.click("#play")
    page.wait_until("document.querySelector('.now').textContent.includes('Finished')")
    assert [page.text("#count"), page.text("#play")] == ["7 / 7", "Play"]


def test_in_a_notebook_the_frame_fits_a_low_window_and_stepping_never_scrolls(visit):
    page = visit(page_for(lecture), screen="notebook")
    assert page.run("innerHeight") <= 650 - 150  # JupyterLab's own bars take the rest
    page.click("#next")
    assert all(step["size"] >= 8 for step in page.run(MEASURE))
    page.press("Home", "+", "+", "PageDown", "Space", "End", "PageDown", "Space")
    assert page.text("#count") == "23 / 23" and page.run("top.scrollY") == 0


def test_in_a_notebook_a_small_graph_fills_its_frame(visit):
    page = visit(step_through(Value(2) * Value(3)), screen="notebook")
    graph, room = (
        page.run(f"document.querySelector({part!r}).getBoundingClientRect().height")
        for part in ("main svg", "main")
    )
    assert room - 10 < graph <= room < 250


@pytest.mark.parametrize("screen", ["phone", "notebook"])
def test_an_animation_plays_offline_and_from_its_end_plays_again(visit, screen):
    page = visit(animation(), screen=screen)
    page.run("""void new MutationObserver(() => seen.push(document.images[0].src))
                .observe(document.images[0], {attributes: true}, window.seen = [])""")
    for plays in (1, 2):
        page.click("#play")
        page.wait_until(f"seen.length == {3 * plays - 1}")
    second, third, first, *again = page.run("seen")
    assert again == [second, third] and len({first, second, third}) == 3
    assert page.text("#play") == "Play"
    assert page.run("document.querySelector('nav').getBoundingClientRect().bottom <= innerHeight")


def test_keys_on_an_animations_slider_do_not_reach_the_notebook(visit):
    page = visit(animation(), screen="notebook")
    page.run("void top.addEventListener('keydown', event => top.trouble.push(event.key), true)")
    page.click("#slider")  # in its middle
    page.press("ArrowLeft")
    assert page.run("[document.querySelector('#slider').value, top.trouble]") == ["0", []]


def test_an_animation_has_the_same_keys_as_the_step_through_page(visit):
    page = visit(animation())
    for keys, frame in [(["Space"], "1"), (["End"], "2"), (["PageUp"], "1"), (["Home"], "0")]:
        page.press(*keys)
        assert page.run("document.querySelector('#slider').value") == frame
    page.press("p")
    page.wait_until("document.querySelector('#slider').value == 2")


def test_after_choosing_a_speed_the_arrow_key_changes_the_frame_and_not_the_speed(visit):
    page = visit(animation())
    page.run("document.querySelector('#speed').focus()")
    page.press("ArrowUp", "ArrowRight")  # from Normal to Slow, and then to the next frame
    controls = "['#speed', '#slider'].map(control => document.querySelector(control).value)"
    assert page.run(controls) == ["0.25", "1"]


@pytest.mark.parametrize("screen", ["phone", "laptop"])
def test_an_animations_text_can_be_read(visit, screen):
    page = visit(animation(), screen=screen)
    page.wait_until("document.querySelector('canvas').height >= 500")
    scale = """(c => Math.min(c.clientWidth / c.width, c.clientHeight / c.height))
               (document.querySelector('canvas'))"""
    assert page.run(scale) * 12 * 100 / 72 >= 12  # 12 points, at 100 dots to the inch


def test_a_note_appears_below_its_step_as_text(visit):
    page = visit(step_through(cross_entropy([Value(2, LABEL), Value(1, "b")], 0)))
    assert any(f"true class is 0, and its logit is {LABEL}" in x for x in page.texts("small"))
