"""The words and numbers of `explain`, `draw` and `step_through` can be checked by hand."""

import io
import math
import re
import sys

import mpmath
import pytest
from picture_texts import captions, texts

from micrograd_nn import (
    MLP,
    Neuron,
    Value,
    bce,
    bce_with_logits,
    cross_entropy,
    explain,
    mse,
    sigmoid,
    softmax,
)
from micrograd_nn.tensor import TensorLayer
from micrograd_nn.viz import draw, step_through


@pytest.mark.parametrize(
    ("y", "caption"),
    [
        (Value(12345) - Value(12340), "12345 - 12340 = 5"),
        (Value(1.00001) - 1, "1.00001 - 1 = 1e-05"),
        (Value(1, "a") - 0.99999, "a - 0.99999 = 1 - 0.99999 = 1e-05"),
        (Value(1.00001).log(), "log(1.00001) = 1e-05"),
        (Neuron.from_weights([1, 2, 3, 4], 9, "relu")([5, 6, 7, 8]), "3*7 + 4*8 - 9 = 61"),
    ],
)
def test_a_caption_has_every_term_and_the_digits_that_matter(y, caption):
    assert caption in step_through(y).html


def test_a_caption_adds_up_the_paths_that_meet():
    a = Value(3, "a")
    assert captions(a * a + a)[-1].endswith("the gradient that a already has: 4 + 3 = 7")


def everywhere(y):
    """Return the text of the table, the diagram and the step-through page, each as one line."""
    said = [str(explain(y)), " ".join(texts(draw(y))), " ".join(captions(y))]
    return [" ".join(words.split()) for words in said]


@pytest.mark.parametrize(
    ("t", "formula"),
    [(1, "-log(p)"), (0, "-log(1 - p)"), (0.25, "-0.25*log(p) - (1 - 0.25)*log(1 - p)")],
)
def test_bce_is_written_as_in_the_book_and_its_edge_of_slope_0_is_explained(t, formula):
    p = sigmoid(Value(1.76, "z"))
    p.label = "p"
    for words in everywhere(bce(p, t)):
        assert f"y = {formula}" in words and "the direct edge to that input has slope 0" in words
        assert f"bce, with the target t = {t}." in words


@pytest.mark.parametrize("t", [0, 0.25, 1])
@pytest.mark.parametrize("z", [-800, -40, -1.76, 0.3, 40.123456])
def test_the_caption_of_bce_can_be_recomputed_even_where_the_probability_is_rounded(z, t):
    line = captions(bce(sigmoid(Value(z)), t))[2].split("<small>")[0]
    *_, arithmetic, result = line.split(" = ")
    with mpmath.workdps(400):
        exact = eval(arithmetic, {"log": mpmath.log, "sigmoid": mpmath.sigmoid})
    assert float(exact) == pytest.approx(float(result), rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("loss", "t", "formula", "result"),
    [
        (bce, 0, "-log(1 - x)", -math.log(0.2)),
        (bce, 1, "-log(x)", -math.log(0.8)),
        (bce, 0.5, "-0.5*log(x) - (1 - 0.5)*log(1 - x)", -math.log(0.4)),
        (bce_with_logits, 0, "softplus(x)", math.log(1 + math.exp(0.8))),
        (bce_with_logits, 1, "softplus(-x)", math.log(1 + math.exp(-0.8))),
        (
            bce_with_logits,
            0.5,
            "0.5*softplus(-x) + (1 - 0.5)*softplus(x)",
            math.log(2 * math.cosh(0.4)),
        ),
    ],
)
def test_binary_cross_entropy_is_one_step_whose_note_names_the_target(loss, t, formula, result):
    y = loss(Value(0.8, "x"), t)
    note = f"The loss is {loss.__name__}, with the target t = {t}."
    assert all(f"y = {formula}" in words and note in words for words in everywhere(y))
    first_step = f"y = {formula} = {formula.replace('x', '0.8')} = {result:.4g}"
    assert captions(y)[1].startswith(f"{first_step}<small>{note}")


def test_a_batch_names_each_target_and_explains_the_loss_only_once():
    table, diagram, _ = everywhere(bce([Value(z).sigmoid() for z in (1, 2, 3)], [0, 1, 1]))
    for words in (table, diagram):
        assert [words.count(x) for x in ("t = 0.", "t = 1.", "has slope 0")] == [1, 1, 1]


@pytest.mark.parametrize("loss", [lambda z: cross_entropy(z, 0), lambda z: softmax(z)[0]])
def test_subtracting_the_largest_logit_is_explained(loss):
    table, picture, page = everywhere(loss([Value(1, "a"), Value(2, "b"), Value(0, "c")]))
    reason = "the largest logit is subtracted from every logit, including itself"
    assert table.count(reason) == picture.count(reason) == 1
    assert re.search(rf"exp\(b - b\) = exp\(2 - 2\) = 1<small>[^<]*{reason}", page)


@pytest.mark.parametrize(("k", "logit"), [(0, "a"), (1, "b")])
def test_the_true_class_is_named_where_its_logit_is_subtracted(k, logit):
    y = cross_entropy([Value(1, "a"), Value(2, "b")], k)
    note = f"The true class is {k}, and its logit is {logit}."
    assert all(note in words for words in everywhere(y))
    assert note in next(step for step in captions(y) if f"= b - {logit} =" in step)


def test_bce_with_logits_explains_its_softplus_and_any_other_softplus_gets_no_note():
    y = bce_with_logits(Value(2, "z"), 1)
    assert all("computes -log(p) as softplus(-z)" in words for words in everywhere(y))
    assert "-log(p)" in next(step for step in captions(y) if "= softplus(" in step)
    for other in (Neuron(1, "softplus")([1]), (-Value(2)).softplus()):
        assert not any("bce" in words for words in everywhere(other))


def test_a_tensor_diagram_writes_a_layer_and_bce_as_formulas():
    shown = texts(draw(bce(TensorLayer(2, 1, "sigmoid")([[1, 2]]), [[1]])))
    assert "v1 = A x − b" in shown and any("*log(" in words for words in shown)


def test_explain_has_every_term_and_the_digits_that_matter():
    assert "w[2]*7 + w[3]*8 - b" in str(explain(Neuron(4)([5, 6, 7, 8])))
    a = Value(1, "a")
    last_row = str(explain(a * 1.00001 - a)).splitlines()[-1]
    assert " ".join(last_row.split()).endswith("x 1.00001 = 1.00001 1e-05 <- -1 + 1.00001")


def test_every_sum_and_product_on_a_large_page_can_be_recomputed_from_its_digits():
    page = " ; ".join(captions(mse(MLP(3, [4, 4, 1], seed=0)([2, 3, -1]), 1)))
    sums = re.findall(r"(?:= |<td>|total )([-+*×()\d.e ]+) = (-?[\d.e-]+)", page)
    assert len(sums) > 80  # 71 edges, 12 totals, and the forward pass
    for arithmetic, result in sums:
        assert eval(arithmetic.replace("×", "*")) == pytest.approx(float(result), rel=1e-3)


def test_the_table_prints_on_a_terminal_without_unicode(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    print(explain(Value(2, "α") ** 2), flush=True)
    assert rb"y = \u03b1 ** 2" in terminal.buffer.getvalue()


def test_no_two_nodes_share_a_name():
    y = Value(1, "x1") * Value(2) + Value(3, "y") * Value(4, "y")
    assert len(set(explain(y).names.values())) == 7
