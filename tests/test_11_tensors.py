"""A Tensor is many Values at once. Every new rule is the scalar chain rule in disguise."""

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
    """b[j] multiplies all of column j, so it collects the column's sum."""
    b = Tensor([0, 0, 0])
    (Tensor([[0, 1, 2], [3, 4, 5]]) * (b + 1)).sum().backward()
    assert b.grad.tolist() == [0 + 3, 1 + 4, 2 + 5]


def test_a_matrix_product_sends_the_gradient_back_through_the_transpose():
    """The sum is 1·(v₀ + 2v₁) + 10·(3v₀ + 4v₁)."""
    A, v = Tensor([[1, 2], [3, 4]]), Tensor([5, 6])
    ((A @ v) * [1, 10]).sum().backward()
    assert v.grad.tolist() == [1 + 30, 2 + 40]
    assert A.grad.tolist() == [[5, 6], [50, 60]]


def test_an_entry_picked_twice_collects_both_gradients():
    v = Tensor([7, 8, 9])
    v[[2, 2, 0]].sum().backward()
    assert v.grad.tolist() == [1, 0, 2]


def test_moving_entries_moves_their_gradients_back():
    """x.T lists the entries as x₀₀, x₁₀, x₀₁, x₁₁."""
    x = Tensor([[0, 0], [0, 0]])
    (x.T.reshape(4) @ [1, 2, 3, 4]).backward()
    assert x.grad.tolist() == [[1, 3], [2, 4]]


def test_a_mean_shares_the_gradient_out_and_a_max_gives_it_to_the_winners():
    x = Tensor([[1, 5], [3, 3]])
    x.max(axis=1).mean().backward()
    assert x.grad.tolist() == [[0, 0.5], [0.25, 0.25]]


def test_a_loss_pairs_each_output_with_its_own_target_and_never_broadcasts():
    """In NumPy, a column minus a flat list would meet every target with every output: 3.11."""
    assert mse(Tensor([[1], [2], [4]]), [1, 2, 4]).item() == 0
    with pytest.raises(ValueError, match=r"\(3, 2\).*\(3,\)"):
        mse(Tensor([[1, 1], [2, 2], [4, 4]]), [1, 2, 4])


def test_a_tensor_layer_is_a_x_minus_b_for_each_row():
    model = TensorMLP.from_matrices([([[1, 2], [3, 4]], [5, 6])], "tanh")
    assert model([[10, 100], [0, 0]]).data.tolist() == [[205, 424], [-5, -6]]


def test_with_one_seed_both_backends_follow_the_same_path():
    X = np.random.default_rng(0).normal(size=(25, 3))
    paths = []
    for backend in (MLP, TensorMLP):
        model = backend(3, [4, 3], seed=1)
        optimizer = Adam(model.parameters(), lr=0.05, weight_decay=0.01)
        settings = {"loss": cross_entropy, "epochs": 10, "batch_size": 8, "seed": 2}
        losses = fit(model, X, X.argmax(axis=1), optimizer=optimizer, **settings)
        paths.append([*losses, *np.ravel(model.predict(X))])
    assert paths[0] == pytest.approx(paths[1], abs=1e-12)
    assert losses[-1] < losses[0] / 2


def test_verify_compares_outputs_loss_and_every_gradient():
    report = verify(MLP(2, [3, 1], seed=0), [[1, 2], [3, -4]], [0, 1], mse)
    assert len(report.differences) == 2 + 2 * 2 and report.largest < 1e-12
