"""How to write a model of your own.

Inherit from `Model` (for Values) or `TensorModel` (for Tensors), store the parameters in
attributes, and write the forward pass in a method called `forward`. In PyTorch you do the same with
the base class `nn.Module`.
"""

import numpy as np
from pytest import approx

from micrograd_nn import SGD, Model, Neuron, Value, fit, mse
from micrograd_nn.tensor import Tensor, TensorModel, concatenate, stack


class Line(Model):
    """A straight line, with two parameters."""

    def __init__(self):
        self.slope, self.offset = Value(0), Value(0)

    def forward(self, x):
        return self.slope * x[0] + self.offset


def test_parameters_returns_each_leaf_in_the_attributes_once_and_in_order():
    """The parameters of a model are the leaf nodes that it holds, even inside dicts and lists.

    The plain number 3.0 and the computed result `model.slope * 2` are not parameters. We compare
    with `id`, to check that the two lists hold the same objects and not just equal numbers.
    """
    model, neuron = Line(), Neuron(1)
    model.more = {"again": model.slope, "parts": [(neuron, 3.0)], "a result": model.slope * 2}
    expected = [model.slope, model.offset, neuron.w[0], neuron.b]
    assert list(map(id, model.parameters())) == list(map(id, expected))


def test_fit_trains_a_model_of_your_own():
    """The three points lie on the line y = 2x + 1."""
    model = Line()
    X, y = [[0], [1], [2]], [1, 3, 5]
    fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), 0.2), epochs=300)
    assert [model.slope.item(), model.offset.item()] == approx([2, 1])


def test_a_weight_that_is_used_twice_accumulates_the_gradients_of_both_uses():
    """Using the same weight in two parts of a model is called weight tying, or weight sharing.

    This model computes y = a·(a·x), so ∂y/∂a = 2ax. Here a = 3 and x = 5.
    """

    class Tied(TensorModel):
        def __init__(self):
            self.A = Tensor([[3]])

        def forward(self, x):
            return x @ self.A @ self.A.T

    model = Tied()
    model([[5]]).backward()
    assert [p.grad.item() for p in model.parameters()] == [2 * 3 * 5]


def test_each_of_two_joined_tensors_receives_its_own_part_of_the_gradient():
    """`concatenate` joins tensors end to end, and `stack` joins them along a new axis.

    In PyTorch, these functions are `torch.cat` and `torch.stack`.
    """
    a, b = Tensor([0, 0]), Tensor([0, 0])
    (concatenate([a, b]) @ [1, 2, 3, 4]).backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([1, 2], [3, 4])

    a, b = Tensor([0, 0]), Tensor([0, 0])
    (stack([a, b], axis=1) * np.array([[1, 2], [3, 4]])).sum().backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([1, 3], [2, 4])


def test_raising_stop_iteration_makes_fit_stop_early_and_return_the_losses_so_far():
    """You can use this for early stopping.

    The error starts at 4 and halves with each step, so the losses are 4², 2², 1², and so on.
    """

    def stop_below_two(epoch, loss):
        if loss < 2:
            raise StopIteration
        return True  # `fit` ignores the return value

    model = Line()
    optimizer = SGD(model.parameters(), 0.125)
    X, y = [[1]], [4]
    losses = fit(model, X, y, loss=mse, optimizer=optimizer, epochs=99, on_epoch=stop_below_two)
    assert losses == [16, 4, 1]
