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
    dot,
    explain,
    mse,
    sigmoid,
    softmax,
)
from micrograd_nn.tensor import Tensor, TensorLayer
from micrograd_nn.viz import draw


@pytest.mark.parametrize(
    ("y", "caption"),
    [
        (Value(12345) - Value(12340), "12345 - 12340 = 5"),
        (Value(1.00001) - 1, "1.00001 - 1 = 1e-05"),
        (Value(1, "a") - 0.99999, "a - 0.99999 = 1 - 0.99999 = 1e-05"),
        (Value(1.00001).log(), "log(1.00001) = 1e-05"),
        (Neuron.from_weights([1, 2, 3, 4], 9, "relu")([5, 6, 7, 8]), "3*7 + 4*8 - 9 = 61"),
        (Value(1 / 3) + 1, "0.3333 + 1 = 1.333"),
        (Value(1.23456) - 1.2, "1.23456 - 1.2 = 0.03456"),
        (Value(-123456.7) * 1e4, "(-123457) * 10000 = -1.235e+09"),
        (Value(1e5) * 3.00007, "100000 * 3.00007 = 300007"),
        (Value(-2) * 0, "(-2) * 0 = 0"),
        (Value(1 + 2**-52) - 1, "1.0000000000000002 - 1 = 2.22e-16"),
        ((Value(1) - 0.999999).log(), "y = log(v1) = log(1e-06) = -13.82"),
        (bce_with_logits(Value(-20), 1), "softplus(-(-20)) = 20"),
        (bce(Value(0.999999), 0), "-log(1 - 0.999999) = 13.82"),
        (Neuron.from_weights([1 / 3], 2, "identity")([-3]), "0.3333*(-3) - 2 = -3"),
        (Neuron.from_weights([1 / 3], 2, "identity", bias_sign=1)([Value(3)]), "0.3333*3 + 2 = 3"),
        (Neuron.from_weights([1], -1.00001, "identity", bias_sign=1)([1]), "+ (-1.00001) = -1e-05"),
        (dot([Value(2, "a"), 1 / 3], [Value(-4, "b"), 5]), "a*b + 0.3333*5 = 2*(-4) + 0.3333*5"),
    ],
)
def test_a_caption_has_every_term_and_the_digits_that_matter(y, caption):
    assert re.search(re.escape(caption) + r"(?![\d.])", " ".join(captions(y)))


def test_a_caption_adds_up_the_paths_that_meet():
    a = Value(-3, "a")
    *_, first, _, last = captions(a * a * 2 + a)
    assert re.findall(r"v\d|-?\d+", first) == ["v2", "v1", "1", "2", "2"]
    assert re.search(r"v1 .*a: grad 2 × slope -3 = -6\b.* -5 \+ \(-6\) = -11$", last)


def test_the_table_lists_the_edges_backward_and_adds_up_the_paths_that_meet():
    a, b = Value(2, "a"), Value(-3, "b")
    explanation = explain((a * b - a * 0) * 5)
    assert [" ".join(row.split()) for row in str(explanation).splitlines()[2:]] == [
        "y = v3 * 5 v3 1 x 5 = 5 5",
        "v3 = v1 - v2 v1 5 x 1 = 5 5",
        "v2 5 x -1 = -5 -5",
        "v2 = a * 0 a -5 x 0 = 0 0",
        "v1 = a * b a 5 x -3 = -15 -15 <- 0 + (-15)",
        "b 5 x 2 = 10 10",
    ]
    assert list(explanation.grads.values()) == [-15, 10, 5, -5, 5, 1]
    assert [step.position for step in explain(5 - a * a).steps] == [1, 0, 1]
    assert " 0 + (-15) = -15" in captions(explanation.y)[-2]


def test_a_long_formula_gets_a_line_of_its_own():
    a = Value(2, "a")
    y = (a * 1) * Value(1, "b" * 22)  # the formula has 31 characters, and y equals v1
    _, header, formula, first, _, last = str(explain(y)).splitlines()
    assert formula == "y = v1 * " + "b" * 22 and first.split()[0] == "v1"
    assert last.startswith("v1 = a * 1  a") and header.index("input") == first.index("v1") == 12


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
        assert f"y = {formula}" in words and "slope 0" in words
        assert f"t = {t}." in words


@pytest.mark.parametrize("t", [0, 0.25, 1])
@pytest.mark.parametrize("z", [-800, -1.76, 40.123456])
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
    note = rf"\b{loss.__name__}\b[^.]* t = {t}\."
    assert all(f"y = {formula}" in words and re.search(note, words) for words in everywhere(y))
    first_step = f"y = {formula} = {formula.replace('x', '0.8')} = {result:.4g}"
    _, forward, _, backward = captions(y)
    assert forward.startswith(first_step) and re.search(note, forward) and re.search(note, backward)


def test_a_batch_names_each_target_and_explains_the_loss_only_once():
    table, diagram, _ = everywhere(bce([Value(z).sigmoid() for z in (1, 2, 3)], [0, 1, 1]))
    for words in (table, diagram):
        assert [words.count(x) for x in ("t = 0.", "t = 1.", "slope 0")] == [1, 1, 1]


@pytest.mark.parametrize("loss", [lambda z: cross_entropy(z, 0), lambda z: softmax(z)[0]])
def test_subtracting_the_largest_logit_is_explained(loss):
    table, picture, page = everywhere(loss([Value(1, "a"), Value(2, "b"), Value(0, "c")]))
    reason = "overflow"
    assert table.count(reason) == picture.count(reason) == 1
    assert re.search(rf"exp\(b - b\) = exp\(2 - 2\) = 1<small>[^<]*{reason}", page)


@pytest.mark.parametrize(("k", "logit"), [(0, "a"), (1, "b")])
def test_the_true_class_is_named_where_its_logit_is_subtracted(k, logit):
    y = cross_entropy([Value(1, "a"), Value(2, "b")], k)
    note = rf"true class\D*{k}\b[^.]* {logit}\."
    assert all(re.search(note, words) for words in everywhere(y))
    assert re.search(note, next(step for step in captions(y) if f"= b - {logit} =" in step))


def test_bce_with_logits_explains_its_softplus_and_any_other_softplus_gets_no_note():
    y = bce_with_logits(Value(2, "z"), 1)
    assert all("-log(p)" in words for words in everywhere(y))
    assert "-log(p)" in next(step for step in captions(y) if "= softplus(" in step)
    for other in (Neuron(1, "softplus")([1]), (-Value(2)).softplus()):
        assert not any("bce" in words for words in everywhere(other))


def test_a_tensor_diagram_writes_a_layer_and_bce_as_formulas():
    shown = texts(draw(bce(TensorLayer(2, 1, "sigmoid")([[1, 2]]), [[1]])))
    assert "v1 = A x − b" in shown and any("*log(" in words for words in shown)
    shown = texts(draw(TensorLayer(2, 1, "identity", bias_sign=1)(Tensor([1, 2], "u")) * [3]))
    assert {"v1 = A u + b", "y = v1 * array"} <= set(shown)


def test_explain_has_every_term_and_the_digits_that_matter():
    assert "w[2]*7 + w[3]*8 - b" in str(explain(Neuron(4)([5, 6, 7, 8])))
    a = Value(1, "a")
    last_row = str(explain(a * 1.00001 - a)).splitlines()[-1]
    assert " ".join(last_row.split()).endswith("x 1.00001 = 1.00001 1e-05 <- -1 + 1.00001")
    assert explain(a / 3 / 4).steps[-1].written()[:3] == ["0.25", "0.3333", "0.08333"]
    # 0.1111 × 0.3333 is 0.0370296, which differs from the result by more than 1 in its last digit.
    assert explain(a / 3 / 9).steps[-1].written()[:3] == ["0.11111", "0.33333", "0.03704"]


def test_every_sum_and_product_on_a_large_page_can_be_recomputed_from_its_digits():
    steps = captions(mse(MLP(3, [4, 4, 1], seed=0)([2, 3, -1]), 1))
    page = " ; ".join(steps)
    assert (
        len(steps) == 1 + 23 and "<td>z1 → A1[0][2]<td>" in steps[-1] and " × (-1) = " in steps[-1]
    )
    sums = re.findall(r"(?:= |<td>|total )([-+*×()\d.e ]+) = (-?[\d.e-]+)", page)
    assert len(sums) > 80  # 71 edges, 12 totals, and the forward pass
    for arithmetic, result in sums:
        assert eval(arithmetic.replace("×", "*")) == pytest.approx(float(result), rel=1e-3)


def test_the_table_prints_on_a_terminal_without_unicode(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    print(explain(Value(2, "α") ** 2), flush=True)
    assert rb"y = \u03b1 ** 2" in terminal.buffer.getvalue()
    monkeypatch.setattr(sys, "stdout", io.StringIO())  # which has no encoding
    assert "y = α ** 2" in str(explain(Value(2, "α") ** 2))


def test_no_two_nodes_share_a_name():
    y = Value(1, "x1") * Value(2) + Value(3, "y") * Value(4, "y")
    assert list(explain(y).names.values()) == ["x1", "x2", "v1", "y", "y#2", "v2", "v3"]
    assert all(re.search(r"\by\b[^#]* y#2", words) for words in everywhere(y))
    assert "Note" not in str(explain(Value(1, "a") * Value(2, "b")))
