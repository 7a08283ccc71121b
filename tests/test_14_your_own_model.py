"""A model of your own is a class with some parameters and a `forward`."""

import numpy as np
from pytest import approx

from micrograd_nn import SGD, Model, Neuron, Value, fit, mse
from micrograd_nn.tensor import Tensor, TensorModel, concatenate, stack


class Line(Model):
    def __init__(self):
        self.slope, self.offset = Value(0), Value(0)

    def forward(self, x):
        return self.slope * x[0] + self.offset


def test_a_model_finds_the_leaves_in_its_attributes_each_once_and_in_order():
    model, neuron = Line(), Neuron(1)
    model.more = {"again": model.slope, "parts": [(neuron, 3.0)], "a result": model.slope * 2}
    expected = [model.slope, model.offset, neuron.w[0], neuron.b]
    assert list(map(id, model.parameters())) == list(map(id, expected))


def test_a_model_of_your_own_trains_with_fit():
    model = Line()
    X, y = [[0], [1], [2]], [1, 3, 5]
    fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), 0.2), epochs=300)
    assert [model.slope.item(), model.offset.item()] == approx([2, 1])


def test_a_tied_weight_collects_a_gradient_from_each_use():
    """y = a·(a·x) at a = 3 and x = 5, so ∂y/∂a = 2ax."""

    class Tied(TensorModel):
        def __init__(self):
            self.A = Tensor([[3]])

        def forward(self, x):
            return x @ self.A @ self.A.T

    model = Tied()
    model([[5]]).backward()
    assert [p.grad.item() for p in model.parameters()] == [2 * 3 * 5]


def test_joining_tensors_hands_each_its_own_part_of_the_gradient():
    a, b = Tensor([0, 0]), Tensor([0, 0])
    (concatenate([a, b]) @ [1, 2, 3, 4]).backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([1, 2], [3, 4])

    a, b = Tensor([0, 0]), Tensor([0, 0])
    (stack([a, b], axis=1) * np.array([[1, 2], [3, 4]])).sum().backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([1, 3], [2, 4])


def test_raising_stop_iteration_ends_training_with_the_losses_so_far():
    """The error halves with each step, so the losses are 4², 2², 1², …"""

    def stop_below_two(epoch, loss):
        if loss < 2:
            raise StopIteration
        return True  # what is returned does not matter

    model = Line()
    optimizer = SGD(model.parameters(), 0.125)
    X, y = [[1]], [4]
    losses = fit(model, X, y, loss=mse, optimizer=optimizer, epochs=99, on_epoch=stop_below_two)
    assert losses == [16, 4, 1]
