"""What lessons 13 to 15 conclude. test_demos.py runs them, and checks the CLAIMS below."""

import math
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from lessons import DEMOS, on_every_third_seed, run, run_once, slow
from scipy.signal import correlate2d

# For each lesson: a pattern with a # for each figure, and what the lesson says of those figures.
CLAIMS = {
    "13": [
        (  # as in the lesson's diagram of the two tasks
            r"-1\] += \[2 1 1 5 0 3\].*question\] += \[1 3 2 0 0 5\].*?\(#, #, #\)",
            lambda *shape: shape == (2, 3, 2),
        ),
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
    "15": [
        (  # in the table, w0 meets 7, 2 and 1
            r"w0 +1 +x +# .*w0 +1 +x +# .*w0 +1 +x +# += +1 +#",
            lambda *found: found == (7, 2, 1, 10),
        ),
        (r"weights.grad = \[#. #. #.\]", lambda *w: w == (1 + 2 + 7, 2 + 7 + 3, 7 + 3 + 4)),
        (r"(?:[^\n]*: max #, gradient \[0. 5. 1.\]\n){3}", lambda peak: peak == 2 * 5 - 1),
        (
            "MLP +centred #, shifted #.*Filters +centred #, shifted #",
            lambda mlp, lost, filters, kept: min(mlp, filters) > 0.9 and lost < 0.3 and kept > 0.6,
        ),
        ("with #,# parameters.*?with #,# parameters", lambda *sizes: sizes == (9, 930, 1, 162)),
    ],
}

# A piece of text from each slow side experiment's cell, and the claims that need those cells.
SLOW_CELLS = ("blinkered, fixed = ", "last_four = ", "shuffle = ", "everywhere = ")
SLOW_CLAIMS = {
    "14": [
        (
            "Transformer:.*?out loss #.*No looking back:.*?out loss #",
            lambda transformer, blinkered: blinkered > transformer + 0.12,
        ),
        (
            "Transformer:.*?out loss #.*Fixed wiring:.*?out loss #.*four letters:.*?out loss #",
            lambda transformer, *rivals: np.allclose(rivals, transformer, rtol=0, atol=0.07),
        ),
    ],
    "15": [
        ("pixels +centred #, shifted #", lambda centred, shifted: centred > 0.85 and shifted < 0.3),
        (
            "MLP, trained on shifted.*?, shifted #.*?, shifted #.*25 shifts.*?, shifted #",
            lambda mlp, filters, more: 0.7 < mlp < filters - 0.07 and more > max(mlp, 0.85),
        ),
    ],
}


def lesson(number):
    """The variables of a run without the slow cells."""
    return run_once(number, SLOW_CELLS)


@pytest.fixture(scope="module")
def language_model():
    return lesson("14")


@pytest.fixture(scope="module")
def convolution():
    return lesson("15")


def test_lesson_14_holds_out_whole_names_and_never_looks_ahead(language_model):
    model, X, X_test = (language_model[name] for name in ("model", "X", "X_test"))
    assert not set(map(tuple, X)) & set(map(tuple, X_test))
    changed = X_test.copy()
    changed[:, 5:] = 26 - changed[:, 5:]
    difference = abs(model.predict(changed) - model.predict(X_test)).max(axis=(0, 2))
    assert max(difference[:5]) == 0 < min(difference[5:])


@slow
def test_lesson_14s_rivals_do_not_tie_by_looking_ahead_or_by_being_larger():
    found = run("14", ("epochs=epochs", "epochs=1"), until="last_four = ")
    X, changed = found["X_test"], found["X_test"].copy()
    changed[:, 5] = 26 - changed[:, 5]

    def size(name):
        return sum(p.data.size for p in found[name].parameters())

    for name, reach in [("blinkered", [5]), ("last_four", [5, 6, 7, 8]), ("fixed", range(5, 16))]:
        moved = (found[name].predict(changed) != found[name].predict(X)).any(axis=(0, 2))
        assert list(np.flatnonzero(moved)) == list(reach)
    assert max(size("fixed"), size("last_four")) < size("model")


@on_every_third_seed
def test_blended_counts_still_beat_lesson_14s_transformer(seed):
    """As the lesson admits. This is Kneser and Ney's blend, of runs of up to five letters."""
    language_model = run("14", seed=seed, until="model = Transformer") if seed else lesson("14")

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


def test_lesson_15s_filters_give_what_scipy_does_with_no_flip_and_no_padding(convolution):
    model, picture = convolution["model"], convolution["shifted_test"][0]
    answers = model.convolve(picture[None]).data[0]
    for found, w, b in zip(answers.T, model.filters.A.data, model.filters.b.data, strict=True):
        expected = correlate2d(picture.reshape(12, 12), w.reshape(5, 5), "valid") - b
        assert np.allclose(found.reshape(8, 8), expected)


def test_in_lesson_15_the_answers_move_with_the_digit_and_only_the_edges_differ(convolution):
    """Down 2 and left 1: two rows and a column of windows are lost, and as many are new."""
    model, paste, digits = (convolution[name] for name in ("model", "paste", "test_digits"))
    before, after = (
        model.convolve(paste(digits, [shift])).data.reshape(-1, 8, 8, 32)
        for shift in [(0, 0), (2, -1)]
    )
    assert np.allclose(before[:, :-2, 1:], after[:, 2:, :-1])
    assert not np.allclose(before.max(axis=(1, 2)), after.max(axis=(1, 2)))


@on_every_third_seed
def test_lesson_15s_mlp_does_well_if_the_ink_is_moved_back_to_the_middle(seed):
    """As the lesson admits."""

    def moved_back(row):
        picture = row.reshape(12, 12)
        middle = [np.average(range(12), weights=picture.sum(axis)) for axis in (1, 0)]
        return np.roll(picture, [round(6 - m) for m in middle], axis=(0, 1)).reshape(-1)

    found = run("15", ('train("Filters", model, centred, y)', ""), seed=seed, until="def train")
    found["shifted_test"][:] = [moved_back(row) for row in found["shifted_test"]]
    X = np.array([moved_back(row) for row in found["centred"]])
    found["train"]("Moved back", found["mlp"](), X, found["y"])
    assert found["accuracies"]["shifted"]["Moved back"] > 0.88
