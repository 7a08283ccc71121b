"""Lesson 14: a transformer language model."""

import math
import random
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from lessons import figures, run, run_once, source_of

pytestmark = pytest.mark.slow


def test_the_transformer_beats_the_bigram_models_and_no_other_model_beats_it_clearly(printed):
    def loss(title):
        return figures(printed, f"{title}:.*?validation loss #")[0]

    assert abs(loss("Counted bigrams") - loss("Learned bigrams")) < 0.03
    assert loss("Transformer") + 0.05 < loss("Counted bigrams")
    assert loss("Transformer") + 0.12 < loss("No looking back")
    for title in ("Fixed wiring", "four letters"):
        assert loss(title) == pytest.approx(loss("Transformer"), abs=0.07)


def test_residual_connections_keep_the_gradient_large_but_make_h_grow(printed):
    replaced, added = figures(printed, r"= layer\(h\).*? is #.*? is #")
    assert replaced < 1e-6 < 0.1 < added
    before, after = figures(printed, "grew from # to #")
    assert after > 3 * before


def test_most_generated_names_are_new(printed):
    assert figures(printed, "names, # are not in the dataset")[0] > 75


def test_no_validation_name_is_in_the_training_set_and_the_transformer_never_looks_ahead(lesson):
    assert not set(map(tuple, lesson.X)) & set(map(tuple, lesson.X_val))
    changed, predict = lesson.X_val.copy(), lesson.model.predict
    changed[:, 5:] = 26 - changed[:, 5:]
    difference = abs(predict(changed) - predict(lesson.X_val)).max(axis=(0, 2))
    assert max(difference[:5]) == 0 < min(difference[5:])


def test_the_baselines_do_not_look_ahead_and_are_not_larger(lesson):
    X, changed = lesson.X_val, lesson.X_val.copy()
    changed[:, 5] = 26 - changed[:, 5]

    def size(model):
        return sum(p.data.size for p in model.parameters())

    for model, last in [(lesson.self_only, 5), (lesson.last_four, 8), (lesson.fixed, 15)]:
        is_affected = (model.predict(changed) != model.predict(X)).any(axis=(0, 2))
        assert list(np.flatnonzero(is_affected)) == list(range(5, last + 1))
    assert max(size(lesson.fixed), size(lesson.last_four)) < size(lesson.model)


def test_smoothed_counts_still_beat_the_transformer(seed):
    """The lesson admits this. The model is a 5-gram model with Kneser-Ney smoothing."""

    def examples(names):
        return [(f"....{name}"[i : i + 4], c) for name in names for i, c in enumerate(f"{name}.")]

    def count(start, letter):
        after[start][letter] += 1
        if start and after[start][letter] == 1:
            count(start[1:], letter)

    def probability(start, letter):
        shorter, seen = probability(start[1:], letter) if start else 1 / 27, after[start]
        kept = max(seen[letter] - 0.85, 0)
        return (kept + 0.85 * len(seen) * shorter) / seen.total() if seen else shorter

    found, after = run_once("14", seed), defaultdict(Counter)
    for start, letter in examples(found.shuffled[200:]):
        count(start, letter)
    assert sum(probability("saur", letter) for letter in found.LETTERS) == pytest.approx(1)
    loss = -np.mean([math.log(probability(*example)) for example in examples(found.shuffled[:200])])
    assert loss < found.results["Transformer"]


def test_the_pytorch_model_has_the_same_logits_and_gradients(lesson):
    torch, shown = pytest.importorskip("torch"), {}
    code = re.search(r"```python\n([^`]*class Transformer[^`]*)```", source_of("14"))[1]
    exec(re.sub("(?m)^# ?", "", code), shown)
    ours, theirs = lesson.model, shown["Transformer"]().double()
    X, y = lesson.X_val, lesson.y_val

    twins = list(zip(ours.parameters(), theirs.parameters(), strict=True))
    for p, twin in twins:
        twin.data = torch.tensor(-p.data if p.ndim == 1 else p.data)  # the biases change sign
    logits = theirs(torch.tensor(X))
    assert np.allclose(logits.detach(), ours.predict(X), rtol=0, atol=1e-10)

    ours.zero_grad()
    lesson.loss(ours(X), y).backward()
    torch.nn.functional.cross_entropy(logits.mT, torch.tensor(y), ignore_index=-1).backward()
    for p, twin in twins:
        assert np.allclose(twin.grad, -p.grad if p.ndim == 1 else p.grad, rtol=0, atol=1e-10)


def edited(seed, *edits):
    return run("14", *edits, seed=seed, until="model = Transformer")


def losses(found):
    return np.array(figures(found.printed, "Transformer: training loss #, validation loss #"))


def names(found, start="", temperature=1):
    random.seed(found.seed)
    return [found.write(lambda x: found.model.predict(x) / temperature, start) for _ in range(100)]


def test_answer_1_the_model_completes_a_name_in_many_ways(seed):
    written = names(run_once("14", seed), "micro")
    assert all(name.startswith("micro") for name in written)
    assert "microsaurus" in written and len(set(written)) > 30


def test_answer_2_without_the_causal_mask_the_model_copies_the_padding(seed):
    found = edited(seed, ("model = Transformer(causal)", "model = Transformer(0 * causal)"))
    assert max(losses(found)) < 0.2 and names(found).count("") > 80
    predictions = found.model.predict(found.X_val).argmax(-1)
    assert (predictions[:, :-1] == found.X_val[:, 1:]).mean() > 0.9


def test_answer_3_a_low_temperature_loses_variety_and_a_high_one_loses_spelling(seed):
    cold, usual, hot = (names(run_once("14", seed), temperature=t) for t in (0.1, 0.6, 3))
    assert len(set(cold)) < 50 and len(set(usual)) > 85
    assert sum("saurus" in name for name in hot) < 5 < 30 < sum("saurus" in name for name in usual)


def test_answer_4_without_weight_decay_only_the_training_loss_improves(seed):
    found = edited(seed, ("train(model, weight_decay=0.006)", "train(model, weight_decay=0)"))
    training, validation = losses(found) - losses(run_once("14", seed))
    assert training < 0 < validation


def test_answer_5_one_block_hardly_needs_its_residual_connections(seed):
    edits = [(f"h = h + self.{part}", f"h = self.{part}") for part in ("attend", "mlp")]
    found = edited(seed, *edits)
    training, validation = losses(found) - losses(run_once("14", seed))
    assert training > 0 and abs(validation) < 0.12
    assert found.results["Transformer"] < found.results["Counted bigrams"] - 0.25
