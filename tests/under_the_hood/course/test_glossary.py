"""The glossary defines each term once, and sends the reader to a lesson that uses the term."""

import re
from collections import Counter

from lessons import DEMOS, source_of

DOCS = DEMOS.parent / "docs"
LINES = re.findall(r"(?m)^\|(.*)\|$", (DOCS / "glossary.md").read_text("utf-8"))
ROWS = [[cell.strip() for cell in line.split("|")] for line in LINES[2:]]  # without the header


def occurs(term, text):
    """Whether the text has the term or its plural, even if a line break divides it."""
    words = r"[\s#]+".join(map(re.escape, term.split()))
    return re.search(rf"\b{words}s?\b", text, re.IGNORECASE)


def test_the_first_term_of_each_row_occurs_in_every_lesson_that_the_row_names():
    assert ROWS
    missing = []
    for terms, meaning, lessons in ROWS:
        term = terms.split(", ")[0]
        texts = [source_of(number.zfill(2)) for number in re.findall(r"\d+", lessons)]
        if not texts:  # a term that no lesson teaches must link to a page of the manual
            pages = re.findall(r"\]\(([^)#]+)", meaning)
            texts = [(DOCS / page).read_text("utf-8") for page in pages]
        if not texts or not all(occurs(term, text) for text in texts):
            missing.append((term, lessons))
    assert missing == []


def test_no_term_is_in_two_rows():
    counts = Counter(term for terms, _, _ in ROWS for term in terms.lower().split(", "))
    assert [term for term, count in counts.items() if count > 1] == []
