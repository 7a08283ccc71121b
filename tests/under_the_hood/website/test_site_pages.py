"""The quick tests of how the website's pages are made: their order, formulas and answers."""

import re
from xml.etree import ElementTree

import pytest
from builder import course
from builder.formulas import tex, typeset
from hypothesis import given, strategies


def bare(text):
    return re.sub(r"\\text\{([^}]*)\}|\s", lambda found: found[1] or "", text).replace(" ", "")


@pytest.mark.parametrize(
    ("written", "typeset_as"),
    [
        ("x_l = σ(A_l x_(l−1) − b_l)", r"x_{l} = σ(A_{l}\,x_{l−1} - b_{l})"),
        ("1 / (1 + e⁻ᶻ)", r"\frac{1}{1 + e^{−z}}"),
        ("(f(w + h) − f(w)) / h", r"\frac{f(w + h) - f(w)}{h}"),
        ("a − b / c·d", r"a - \frac{b}{c} \cdot d"),
        ("(a + b)² / 2", r"\frac{(a + b)^{2}}{2}"),
        ("∂y/∂w[k]", r"\frac{\partial y}{\partial w[k]}"),
        ("m̂ / (√v̂ + ε)", r"\frac{\widehat{m}}{\sqrt{\widehat{v}} + ε}"),
        ("Σ_k Mᵢⱼ,   x^(n + 1)", r"\sum_{k}\,M_{ij}, \qquad x^{n + 1}"),
    ],
)
def test_a_displayed_formula_keeps_its_meaning(written, typeset_as):
    assert bare(typeset(f"So:\n\n    {written}\n")) == bare(f"So: $${typeset_as}$$")


def test_words_are_upright_and_keep_their_spaces():
    assert tex("rate of y = ln p") == r"\text{rate of }y = \text{ln }p"
    assert tex("h = 1e-6") == r"h = \text{1e-6}"


@pytest.mark.parametrize(
    ("sentence", "formulas"),
    [
        ("Take y = a·b + a, in two steps.", ["y = a·b + a"]),
        ("It needs w₁ + w₂ >\nb.", ["w₁ + w₂ > b"]),
        ("With h = 1e-6, e gets 1.", ["h = 1e-6", "e"]),
        ("A nudge to a reaches y.", ["a", "y"]),
        ("It is −lr · gradient², or −t ln p.", ["−lr · gradient²", "−t ln p"]),
        ("Then A x is a 6 × 6 table (of N).", ["A x", "6 × 6", "N"]),
    ],
)
def test_a_formula_in_a_sentence_is_found_whole(sentence, formulas):
    assert re.findall(r"\$(.*?)(?:\\text\{,\})?\$", typeset(sentence)) == [
        tex(x).strip() for x in formulas
    ]


@pytest.mark.parametrize(
    "prose",
    ["A seed is a number, I think.", "Steps such as + and ·, from −1 to 1e-16.", "File > Download",
     "An S-shaped curve (2004)", "`x = 2` and a.grad", "# x = 2", "[x](api.md)",
     "So:\n\n```python\ndef f():\n\n    x = 2\n```\n", "1. So:\n\n   ```\n   x = 2\n   ```"],
)  # fmt: skip
def test_what_is_no_formula_is_left_alone(prose):
    assert typeset(prose) == prose


@given(
    strategies.text("ax1 ()[]{}_^₁²√/−Σ∂\\%&#'\u0302é", min_size=1, max_size=12),
    strategies.booleans(),
)
def test_any_text_gives_tex_that_can_be_set(text, stacked):
    to_mathml = pytest.importorskip("docutils.utils.math.latex2mathml").tex2mathml
    assert ElementTree.fromstring(to_mathml(tex(text.strip(), stacked))).tag.endswith("math")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Makes a course of these files, in place of ours."""

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")

    def forget():
        for remembers in (course.folders, course.shown, course.notebooks, course.rows):
            remembers.cache_clear()

    monkeypatch.setattr(course, "ROOT", tmp_path)
    forget()
    yield make
    forget()


README = """# Title

## The course

### Short

| Lesson | Exercises | Reading | Further reading |
|---|---|---|---|
| [2. Two](demos/2.py) | [1](demos/exercises/1.py) | **[a](docs/a.md#part)** | [gone](gone.py) |

### Long

| [A script](demos/plain.py) | | [again](docs/a.md) | |

## Manual

| [1. One](demos/1.py) | | | |
"""


def test_the_readmes_tables_give_the_course_and_no_lesson_is_lost(project):
    names = ["demos/1.py", "demos/2.py", "demos/plain.py", "demos/exercises/1.py", "docs/a.md"]
    project({"README.md": README} | dict.fromkeys(names, "print(1)\n"))
    assert course.rows() == [
        ("Short", "demos/2.py", "2. Two", {"demos/exercises/1.py": "1"}, {"docs/a.md": "a"}, {}),
        ("Long", "demos/plain.py", "A script", {}, {}, {}),
        ("More lessons", "demos/1.py", "1", {}, {}, {}),
    ]
    title, code = course.notebook("demos/plain.py", str, "A note.").cells
    assert (title.source, code.source) == ("# A script\n\nA note.\n", "print(1)")


def test_each_answer_is_folded_under_its_own_item(project):
    project({"demos/answers/01.md": "# Answers\n\n1. Yes.\n\n   Twice.\n2. No.\n"})
    prose = "## Try it\n\n1. Is it\n   so?\n2. And this?\n\nSee `demos/answers/01.md`.\n\n## Next"
    fold = "<details><summary>Answer</summary> {} </details>".format
    assert " ".join(course.with_answers(prose, str).split()) == (
        f"## Try it 1. Is it so? {fold('Yes. Twice.')} 2. And this? {fold('No.')} ## Next"
    )


def test_a_file_without_a_page_is_named_and_not_linked():
    prose = "`demos/common.py` and [this](api.md#limits)"
    assert course.with_links(prose, "docs/website.md", lambda _: "") == "`demos/common.py` and this"
