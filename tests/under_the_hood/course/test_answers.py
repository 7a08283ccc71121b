"""Each "Try it" item has an answer, and a test that runs it: test_answer_07_2_… for 7's item 2."""

import re
from pathlib import Path

import pytest
from lessons import DEMOS, NUMBERS, source_of

TESTS = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))


@pytest.mark.parametrize("lesson", NUMBERS)
def test_every_item_has_an_answer_and_a_check(lesson):
    section = source_of(lesson).split("# ## Try it\n")[1].split("# ## ")[0]
    items = re.findall(r"(?m)^# (\d+)\. ", section)
    assert items and items == [str(i + 1) for i in range(len(items))]

    assert f"`demos/answers/{lesson}.md`" in section
    answers = (DEMOS / "answers" / f"{lesson}.md").read_text("utf-8")
    assert re.findall(r"(?m)^(\d+)\. ", answers) == items
    assert not re.search(r"(?m)^(\d+\.)? +\d+\. ", answers), "Markdown would start an inner list"
    assert set(re.findall(rf"(?m)^def test_answer_{lesson}_(\d+)_", TESTS)) == set(items)
