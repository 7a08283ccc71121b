"""The quick tests of how the website's pages are made: their order, formulas and answers."""

import re
from xml.etree import ElementTree

import pytest
from builder import course, download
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
    "prose",
    ["Press Ctrl+C, or call fit(model).", "Now let a be 2, and y = a·b.", "Take $x_{l-1}$.",
     "So:\n\n```python\ndef f():\n\n    x = 2\n```\n", "1. So:\n\n   ```\n   x = 2\n   ```"],
)  # fmt: skip
def test_sentences_and_code_are_left_as_written(prose):
    assert typeset(prose) == prose


@given(strategies.text("ax1 ()[]{}_^₁²√/−Σ∂\\%&#'\u0302é", min_size=1, max_size=12))
def test_any_text_gives_valid_tex(text):
    to_mathml = pytest.importorskip("docutils.utils.math.latex2mathml").tex2mathml
    assert ElementTree.fromstring(to_mathml(tex(text.strip()))).tag.endswith("math")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Makes a course of these files, instead of ours."""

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


SYLLABUS = """# Title

## Short

| Lesson | Exercises | Reading | Further reading |
|---|---|---|---|
| [2. Two](2.py) | [1](exercises/1.py) | **[a](../docs/a.md#part)** | [gone](gone.py) |

## Long

| [A script](plain.py) | | [again](../docs/a.md) | |

## Afterwards

Try [lesson 1](1.py).
"""


def test_the_syllabus_gives_the_order_of_the_course_and_no_lesson_is_lost(project):
    names = ["demos/1.py", "demos/2.py", "demos/plain.py", "demos/exercises/1.py", "docs/a.md"]
    project({"demos/README.md": SYLLABUS} | dict.fromkeys(names, "print(1)\n"))
    assert course.rows() == [
        ("Short", "demos/2.py", "2. Two", {"demos/exercises/1.py": "1"}, {"docs/a.md": "a"}, {}),
        ("Long", "demos/plain.py", "A script", {}, {}, {}),
        ("More lessons", "demos/1.py", "1", {}, {}, {}),
    ]
    title, code = course.notebook("demos/plain.py", str, "A note.").cells
    assert (title.source, code.source) == ("# A script\n\nA note.\n", "print(1)")


def test_a_teachers_own_files_get_no_page_and_are_not_in_the_zip_file(project):
    public = [".gitignore", "README.md", "demos/1.py", "demos/exercises/checks/check_01.py"]
    answers = ["demos/exercises/solutions/solution_01.py", "tests/under_the_hood/marker/test_a.py"]
    private = [
        ".git/config", ".venv/a.py", "site/index.html", "docs/site/run/a.py", "homework.py",
        "marks.csv", "demos/exercises/marks.csv", "demos/1.ipynb", "demos/.ipynb_checkpoints/1.py",
        "docs/builder/__pycache__/a.pyc", "submissions/a.py", "demos/submissions/a.py",
        "demos/exercises/submissions/ann/README.md", "tests/submissions/a.py",
    ]  # fmt: skip
    project(dict.fromkeys(public + answers + private, ""))
    assert download.contents(solutions=True) == public + answers
    assert download.contents(solutions=False) == public
    assert {*course.shown(), *course.files("**/*")}.isdisjoint(private)


def test_a_reading_gets_the_paragraph_of_the_last_section_that_is_about_it(project):
    guide, code = "Read `a.md`, which\nexplains `b.py`.", "In `b.py`, read `f`."
    lines = f"Skip `b.py`.\n\n## Onward\n\n{guide}\n\n{code}".splitlines()
    project({"demos/1.py": "".join(f"# {line}".strip() + "\n" for line in lines)})
    found = [course.what_to_read("demos/1.py", name) for name in ("a.md", "b.py", "c.py")]
    assert found == [guide, code, ""]


def test_each_answer_is_folded_under_its_own_item(project):
    project({"demos/answers/01.md": "# Answers\n\n1. Yes.\n\n   Twice.\n2. No.\n"})
    prose = (
        "## Tasks\n\n1. Is it\n   so?\n2. And this?\n\nSee\n`demos/answers/01.md`\nnow.\n\n## Next"
    )
    fold = "<details><summary>Answer</summary> {} </details>".format
    assert " ".join(course.with_answers(prose, str).split()) == (
        f"## Tasks 1. Is it so? {fold('Yes. Twice.')} 2. And this? {fold('No.')} ## Next"
    )


def test_a_file_without_a_page_is_named_and_not_linked():
    prose = "`demos/common.py` and [this](api.md#limits)"
    assert course.with_links(prose, "docs/website.md", lambda _: "") == "`demos/common.py` and this"
