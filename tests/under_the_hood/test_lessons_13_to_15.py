"""What lessons 13 to 15 conclude. test_demos.py runs them, and checks the CLAIMS below."""

import math
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from lessons import DEMOS, run_once

# For each lesson: a pattern with a # for each figure, and what the lesson says of those figures.
CLAIMS = {
    "13": [
        ("reverse +#%.*?reverse +#%.*?reverse +#%", lambda *shares: min(shares) > 95),
        (
            "Wiring, follow +#%.*Attention, follow +#%.*MLP, follow +#%",
            lambda fixed, attention, mlp: fixed < 10 and mlp < 50 and attention > 99,
        ),
        ("ring in #%", lambda share: share > 99),
    ],
    "14": [
        ("Counting pairs.*?out loss #.*?out loss #", lambda a, b: abs(a - b) < 0.03),
        (r"= layer\(h\).*? is #.*? is #", lambda replaced, added: replaced < 1e-6 < 0.1 < added),
        ("Counting pairs.*?out loss #.*Transformer:.*?out loss #", lambda a, b: b + 0.05 < a),
        ("writes, # are not in the list", lambda new: new > 75),
        ("grew from # to #", lambda first, last: last > 3 * first),
    ],
}

# A piece of text from each slow side experiment's cell, and the claims that need those cells.
SLOW_CELLS = ("blinkered = ",)
SLOW_CLAIMS = {
    "14": [
        (
            "Counting pairs.*?out loss #.*Transformer:.*?out loss #.*?out loss #.*?out loss #",
            lambda pairs, model, *rivals: model + 0.05 < min(rivals) and max(rivals) < pairs,
        ),
    ],
}


def lesson(number):
    """The variables of a run without the slow cells."""
    return run_once(number, SLOW_CELLS)


@pytest.fixture(scope="module")
def language_model():
    return lesson("14")


def test_lesson_14_holds_out_whole_names_and_never_looks_ahead(language_model):
    model, X, X_test = (language_model[name] for name in ("model", "X", "X_test"))
    assert not set(map(tuple, X)) & set(map(tuple, X_test))
    changed = X_test.copy()
    changed[:, 5:] = 26 - changed[:, 5:]
    difference = abs(model.predict(changed) - model.predict(X_test)).max(axis=(0, 2))
    assert max(difference[:5]) == 0 < min(difference[5:])


def test_blended_counts_still_beat_lesson_14s_transformer(language_model):
    """As the lesson admits. This is Kneser and Ney's blend, of runs of up to five letters."""

    def runs(names):
        return [(f"....{name}"[i : i + 4], c) for name in names for i, c in enumerate(f"{name}.")]

    def count(start, letter):
        after[start][letter] += 1
        if start and after[start][letter] == 1:
            count(start[1:], letter)

    def chance(start, letter):
        shorter, seen = chance(start[1:], letter) if start else 1 / 27, after[start]
        kept = max(seen[letter] - 0.85, 0)
        return (kept + 0.85 * len(seen) * shorter) / seen.total() if seen else shorter

    names, after = language_model["shuffled"], defaultdict(Counter)
    for start, letter in runs(names[200:]):
        count(start, letter)
    assert sum(chance("saur", letter) for letter in language_model["LETTERS"]) == pytest.approx(1)
    loss = -np.mean([math.log(chance(*run)) for run in runs(names[:200])])
    assert loss < language_model["results"]["Transformer"]


def test_lesson_14s_pytorch_model_has_the_same_logits_and_gradients(language_model):
    torch = pytest.importorskip("torch")
    text = (DEMOS / "14_language_model.py").read_text("utf-8")
    shown = {}
    exec(re.sub("(?m)^# ?", "", re.search("(?s)```python\n(.*?)# ```", text)[1]), shown)
    ours, theirs = language_model["model"], shown["Transformer"]().double()
    X, y = language_model["X_test"], language_model["y_test"]

    twins = list(zip(ours.parameters(), theirs.parameters(), strict=True))
    for p, twin in twins:
        twin.data = torch.tensor(-p.data if p.ndim == 1 else p.data)  # the biases change sign
    logits = theirs(torch.tensor(X))
    assert np.allclose(logits.detach(), ours.predict(X), rtol=0, atol=1e-10)

    ours.zero_grad()
    language_model["loss"](ours(X), y).backward()
    torch.nn.functional.cross_entropy(logits.mT, torch.tensor(y), ignore_index=-1).backward()
    for p, twin in twins:
        assert np.allclose(twin.grad, -p.grad if p.ndim == 1 else p.grad, rtol=0, atol=1e-10)
