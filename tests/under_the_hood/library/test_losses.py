"""The loss functions are accurate for extreme inputs, and raise errors for invalid ones."""

import math

import mpmath
import numpy as np
import pytest
from pytest import approx
from small_fit import train

import micrograd_nn as nn
from micrograd_nn import Value, bce, explain, grad, gradcheck, mse, sigmoid
from micrograd_nn.tensor import Tensor, TensorMLP, concatenate, stack


@pytest.mark.parametrize("z", [0.5, -3, 40, -40, 600, -600])
@pytest.mark.parametrize("t", [0, 1, 0.25])
def test_bce_gives_a_sigmoids_output_its_own_gradient(node, z, t):
    with mpmath.workdps(400):
        exact = 1 / (1 + mpmath.exp(-z))
        truth = [(1 - t) / (1 - exact) - t / exact, exact - t, exact * (1 - exact)]
    x = node(z)
    p = sigmoid(x)
    bce(p, np.full(np.shape(p.data), t)).backward()
    second = grad(grad(lambda z: bce([sigmoid(z)], [t])))(z)
    found = [*np.ravel([p.grad, x.grad]), second.data]
    assert found == approx([float(number) for number in truth], rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("z", "t", "loss", "for_z", "for_p"),
    [
        (800, 0, 800, 1, 0),
        (-1e6, 1, 1e6, -1, 0),
        (720, 0.25, 540, 0.75, 0),
        (-720, 0.25, 180, -0.25, 0),
        (800, 1, 0, 0, -1),  # the output is right, so the slope for p is small
        (-800, 0, 0, 0, 1),
    ],
)
def test_bce_skips_a_probability_whose_gradient_is_too_large(node, z, t, loss, for_z, for_p):
    x = node(z)
    p = sigmoid(x)
    y = bce(p, node(t))
    y.backward()
    assert (y.data, x.grad, p.grad) == (loss, for_z, for_p)


@pytest.mark.parametrize("target", [0, 0.25, 1])
def test_every_form_of_bce_has_the_right_value_and_gives_its_target_a_gradient(node, target):
    """For bce it is ln((1 − p) / p), which is ln 9 at p = 0.1. The logit of 0.1 is −ln 9."""
    z = -math.log(9)
    for loss, output in [(bce, node(0.1)), (bce, sigmoid(node(z))), (nn.bce_with_logits, node(z))]:
        t = node(target)
        y = loss(output, t)
        y.backward()
        assert y.data == approx(-target * math.log(0.1) - (1 - target) * math.log(0.9))
        assert t.grad == approx(math.log(9), rel=1e-12)
    mixed = grad(lambda t: grad(lambda p: bce(p, t))(0.1))(target)
    assert mixed.data == approx(-1 / 0.9 - 1 / 0.1, rel=1e-12)
    assert grad(lambda t: bce(sigmoid(Value(z)), t))(target).data == approx(math.log(9))


@pytest.mark.parametrize(
    ("loss", "output", "target", "slopes"),
    [
        (bce, 0.2, 0.25, [0.75 / 0.8 - 0.25 / 0.2, math.log(4)]),
        (bce, 0, 0, [1, 0]),  # the term with ln 0 counts as 0
        (bce, 1, 1, [-1, 0]),
        (nn.bce_with_logits, math.log(3), 0.25, [0.75 - 0.25, -math.log(3)]),
        (mse, 5, 2, [6, -6]),
        (nn.hinge, 3, -1, [1, -3]),
    ],
)
def test_the_slopes_for_an_output_and_its_target_match_calculus(node, loss, output, target, slopes):
    y, t = node(output), node(target)
    loss(y, t).backward()
    assert np.ravel([y.grad, t.grad]) == approx(slopes)


@pytest.mark.parametrize("loss", [bce, nn.bce_with_logits, nn.cross_entropy])
def test_three_classes_for_one_output_point_to_cross_entropy(backend, loss):
    model = backend(1, [1], output_activation="sigmoid" if loss is bce else "identity")
    with pytest.raises(ValueError, match=r"cross_entropy.*each class"):
        train(model, [0, 1, 2], [0, 1, 2], loss=loss)


def test_explain_shows_the_probability_inside_bce():
    p = sigmoid(Value(0.5))
    (step,) = [s for s in explain(bce([p], [1])).steps if s.input is p]
    assert step.total == approx(-1 - math.exp(-0.5), 1e-15)


def test_bce_finds_the_logits_behind_joined_sigmoids():
    z = Tensor([50])
    for join in (stack, concatenate):
        p = join([sigmoid(z), sigmoid(z)])
        assert bce(p, np.zeros(p.shape)) == 50


@pytest.mark.parametrize("squash", ["softmax", "sigmoid", "tanh", "heaviside"])
def test_a_loss_on_logits_rejects_outputs_that_are_already_bounded(squash):
    f, z = getattr(nn, squash), [20, 0, 0]
    values = f(list(map(Value, z))) if squash == "softmax" else [f(Value(x)) for x in z]
    for p in (values, f(Tensor(z)), stack([f(Tensor(z))]).T[:, 0], list(f(Tensor(z)))):
        for attempt in (nn.cross_entropy, lambda p, k: nn.bce_with_logits(p, [1, 0, 0])):
            with pytest.raises(ValueError, match="raw logits"):
                attempt(p, 0)
    with pytest.raises(ValueError, match="raw logits"):
        nn.bce_with_logits([Value(0), values[0]], [1, 0])


def test_logits_computed_from_a_bounded_activation_are_accepted():
    a = Value(0)
    assert nn.cross_entropy([5 * nn.tanh(a), a / 2], 0).data == approx(math.log(2))
    assert nn.cross_entropy([nn.tanh(a), a], 0).data == approx(math.log(2))
    assert nn.cross_entropy([nn.tanh(a), 0], 0).data == approx(math.log(2))
    assert nn.bce_with_logits([a / (a + 1), nn.relu(a)], [0, 1]).data == approx(math.log(2))
    assert nn.bce(nn.softmax([a, a]), [0, 1]).data == approx(math.log(2))


def test_outputs_and_targets_may_change_places():
    y = Value(3)
    for values in ([y], np.array([y])):
        assert nn.mse(np.array([1.0]), values) == 4
    assert nn.mse(np.array([[1.0]]), ([y],)) == nn.mse(np.array(1.0), y) == 4
    assert nn.mse(np.array([1.0]), Tensor([3])) == nn.mse([1.0], Tensor([3])) == 4


def test_cross_entropy_takes_sequences_on_both_backends():
    z, k = np.log([[[1, 3], [1, 1]], [[1, 7], [3, 1]]]), [[1, 0], [0, 1]]
    truth = -math.log(3 / 4 * 1 / 2 * 1 / 8 * 1 / 4) / 4
    assert nn.cross_entropy(z.tolist(), k) == approx(truth) == nn.cross_entropy(Tensor(z), k).item()
    assert nn.cross_entropy(z[0].tolist(), [Value(1), Value(0)]) == approx(math.log(8 / 3) / 2)
    assert nn.cross_entropy(z[:, :1], Tensor([[1], [0]])) == approx(math.log(4 / 3 * 8) / 2)
    assert nn.softmax(z.tolist())[1] == [approx([1 / 8, 7 / 8]), approx([3 / 4, 1 / 4])]
    gradcheck(lambda z: nn.cross_entropy(z, k), z)


def test_a_slice_of_joined_outputs_is_traced_to_its_own_activation():
    z = Tensor([[40, 0]])
    heads = concatenate([sigmoid(z[:, :1]), z[:, 1:]], axis=1)
    assert bce(heads[:, 0], [0]) == 40
    assert nn.bce_with_logits(heads[:, 1], [0]).item() == approx(math.log(2))
    with pytest.raises(ValueError, match="raw logits"):
        nn.bce_with_logits(heads[:, 0], [0])


def test_bce_uses_the_probability_it_was_given_after_an_edit_to_data(node):
    z = node(0)
    p, edited, target = sigmoid(z), sigmoid(node(0)), node(1)
    z.data += 5
    edited.data /= 2
    assert [bce(p, target).item(), bce(edited, target).item()] == approx(np.log([2, 4]))


@pytest.mark.parametrize("loss", [mse, nn.hinge, nn.bce, nn.bce_with_logits, nn.cross_entropy])
def test_an_empty_batch_is_rejected(loss):
    for outputs in ([], Tensor([])):
        with pytest.raises(ValueError, match="empty"):
            loss(outputs, [])


def test_losses_take_plain_numbers_arrays_and_single_examples():
    for form in (list, np.array, Tensor):
        assert nn.cross_entropy(form([-5, 900, 0]), 2) == 900
        assert nn.cross_entropy(form([[1e308, -1e308]]), [0]) == 0
        assert nn.bce(form([0, 1]), [0, 1]) == 0
        assert nn.bce(form([1e-20]), [0]) == 1e-20
        assert nn.softmax(form([-900, 900]))[1] == nn.softmax(form([5]))[0] == 1
        for logit in (-0.5, 1.5):
            with pytest.raises(ValueError, match=r"row 1.*bce_with_logits"):
                nn.bce(form([0.5, logit]), [1, 1])
        for classes in ([0], [0, 1, 0], [[1, 0], [0, 1]]):
            with pytest.raises(ValueError, match=r"shape \(2, 2\)"):
                nn.cross_entropy(form([[1, 2], [3, 4]]), classes)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: nn.softmax(1.0), "sigmoid"),
        (lambda: nn.cross_entropy(1.0, 0), "logits"),
        (lambda: nn.cross_entropy([[1, 2]], ["cat"]), "classes, row 0"),
        (lambda: mse([1, 2], [1, math.nan]), "targets, row 1"),
        (lambda: mse([[1, 2], [3]], [[1, 2], [3]]), "ragged at row 1"),
        (lambda: bce([[0.5, 0.5]], [[1, 2]]), "row 0, column 1"),
    ],
)
def test_the_error_for_an_invalid_argument_says_where_it_is(attempt, words):
    with pytest.raises((TypeError, ValueError), match=words):
        attempt()


def test_bce_finds_the_logit_behind_a_reshaped_sigmoid():
    model = TensorMLP.from_matrices([([[50]], [0])], "tanh", output_activation="sigmoid")
    assert nn.bce(model([[1]]), [0]) == 50


@pytest.mark.parametrize("form", [list, np.array, Tensor])
def test_the_error_for_swapped_arguments_gives_the_correct_order(form):
    for loss, targets, outputs, words in [
        (bce, [0, 1], [0.25, 0.5], r"order is bce\(probabilities, targets\)"),
        (nn.bce_with_logits, [0, 1], [-2, 3], "targets come second"),
        (nn.hinge, [-1, 1], [-2, 3], r"hinge\(scores, signs\)"),
        (nn.cross_entropy, [0, 1], [[1, 2], [3, 4]], r"cross_entropy\(logits, classes\)"),
    ]:
        with pytest.raises(ValueError, match=words):
            loss(form(targets), outputs)


@pytest.mark.parametrize("form", [list, np.array, Tensor])
@pytest.mark.parametrize("loss", [nn.mse, nn.hinge, bce, nn.bce_with_logits])
def test_the_only_different_shapes_that_match_are_a_column_and_a_vector(form, loss):
    outputs, targets = [0.25, 0.5, 0.75], [1, -1, 1] if loss is nn.hinge else [1, 0, 1]
    column, wide = (np.tile(np.c_[outputs], n).tolist() for n in (1, 3))
    flat = loss(form(outputs), targets)
    assert loss(form(column), targets) == flat == loss(form(outputs), np.c_[targets])
    for a, b in [(wide, targets), (wide, np.c_[targets]), ([outputs], targets), (column, [1])]:
        with pytest.raises(ValueError, match="broadcast"):
            loss(form(a), b)
    assert nn.cross_entropy(form(wide), [[0], [1], [2]]) == nn.cross_entropy(form(wide), [0, 1, 2])
