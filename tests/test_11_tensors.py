"""A Tensor works like many Values at once. Its gradients follow from the chain rule for scalars."""

import numpy as np
import pytest

from micrograd_nn import MLP, Adam, cross_entropy, fit, mse
from micrograd_nn.tensor import Tensor, TensorMLP, verify


def test_an_elementwise_operation_uses_the_scalar_slope_for_each_entry():
    x = Tensor([1, 2, 3])
    (x**2).sum().backward()
    assert x.grad.tolist() == [2, 4, 6]


def test_backward_needs_one_number_to_start_from():
    with pytest.raises(ValueError, match=r"\.sum\(\)"):
        Tensor([1, 2]).backward()


def test_a_broadcast_entry_is_used_many_times_and_sums_its_gradients():
    """b[j] + 1 multiplies every entry of column j, so the gradient of b[j] is the column's sum."""
    b = Tensor([0, 0, 0])
    (Tensor([[0, 1, 2], [3, 4, 5]]) * (b + 1)).sum().backward()
    assert b.grad.tolist() == [0 + 3, 1 + 4, 2 + 5]


def test_a_matrix_product_sends_the_gradient_back_through_the_transpose():
    """The result is 1·(v₀ + 2v₁) + 10·(3v₀ + 4v₁), so the gradient of v is A.T @ [1, 10]."""
    A, v = Tensor([[1, 2], [3, 4]]), Tensor([5, 6])
    ((A @ v) * [1, 10]).sum().backward()
    assert v.grad.tolist() == [1 + 30, 2 + 40]
    assert A.grad.tolist() == [[5, 6], [50, 60]]


def test_an_entry_that_is_selected_twice_sums_both_gradients():
    v = Tensor([7, 8, 9])
    v[[2, 2, 0]].sum().backward()
    assert v.grad.tolist() == [1, 0, 2]


def test_transpose_and_reshape_send_each_gradient_back_to_the_original_entry():
    """x.T.reshape(4) is [x₀₀, x₁₀, x₀₁, x₁₁], and we multiply these entries by 1, 2, 3 and 4."""
    x = Tensor([[0, 0], [0, 0]])
    (x.T.reshape(4) @ [1, 2, 3, 4]).backward()
    assert x.grad.tolist() == [[1, 3], [2, 4]]


def test_mean_divides_the_gradient_equally_and_max_sends_it_to_the_largest_entry():
    """The mean gives ½ to each row. In the second row, two entries are tied, so each gets ¼."""
    x = Tensor([[1, 5], [3, 3]])
    x.max(axis=1).mean().backward()
    assert x.grad.tolist() == [[0, 0.5], [0.25, 0.25]]


def test_a_loss_pairs_each_output_with_its_own_target_and_never_broadcasts():
    """The outputs have the shape (3, 1), and the targets have the shape (3,).

    Broadcasting would subtract every target from every output, and give a loss of 3.11, not 0.
    """
    assert mse(Tensor([[1], [2], [4]]), [1, 2, 4]).item() == 0
    with pytest.raises(ValueError, match=r"\(3, 2\).*\(3,\)"):
        mse(Tensor([[1, 1], [2, 2], [4, 4]]), [1, 2, 4])


def test_a_tensor_layer_computes_a_x_minus_b_for_each_example():
    """The only layer is the output layer, so tanh is not applied."""
    model = TensorMLP.from_matrices([([[1, 2], [3, 4]], [5, 6])], "tanh")
    assert model([[10, 100], [0, 0]]).data.tolist() == [[205, 424], [-5, -6]]


def test_with_the_same_seed_both_backends_give_the_same_losses_and_predictions():
    X = np.random.default_rng(0).normal(size=(25, 3))
    results = []
    for backend in (MLP, TensorMLP):
        model = backend(3, [4, 3], seed=1)
        optimizer = Adam(model.parameters(), lr=0.05, weight_decay=0.01)
        settings = {"loss": cross_entropy, "epochs": 10, "batch_size": 8, "seed": 2}
        losses = fit(model, X, X.argmax(axis=1), optimizer=optimizer, **settings)
        results.append([*losses, *np.ravel(model.predict(X))])
    assert results[0] == pytest.approx(results[1], abs=1e-12)
    assert losses[-1] < losses[0] / 2


def test_verify_compares_outputs_loss_and_every_gradient():
    """The report covers the outputs, the loss, and the weights and biases of both layers."""
    report = verify(MLP(2, [3, 1], seed=0), [[1, 2], [3, -4]], [0, 1], mse)
    assert len(report.differences) == 2 + 2 * 2 and report.largest < 1e-12
