"""A neural network on one page: an autograd engine, a multilayer perceptron and a training loop."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from typing import Any


class Value:
    """A number that remembers how it was computed, so backpropagation can find its gradient."""

    def __init__(self, data: float, inputs: Sequence[Value] = (), slopes: Sequence[float] = (),
                 op: str = "", label: str = "") -> None:
        self.data = float(data)
        self.grad = 0.0  # ∂result/∂self, once result.backward() has run
        self.inputs = inputs  # the Values that this one was computed from
        self.slopes = slopes  # the local derivative ∂self/∂input, for each input
        self.op = op  # for diagrams: the name of the operation that computed this Value
        self.label = label  # for diagrams: a name for this Value

    def __repr__(self) -> str:
        return f"Value(data={self.data}, grad={self.grad})"

    # Each operation gives its result, its inputs, and the slopes that you know from calculus.
    def __add__(self, other: Value | float) -> Value:
        b = other if isinstance(other, Value) else Value(other)  # `other` may be a plain number
        return Value(self.data + b.data, (self, b), (1, 1), "+")

    def __sub__(self, other: Value | float) -> Value:
        b = other if isinstance(other, Value) else Value(other)
        return Value(self.data - b.data, (self, b), (1, -1), "-")

    def __mul__(self, other: Value | float) -> Value:
        b = other if isinstance(other, Value) else Value(other)
        return Value(self.data * b.data, (self, b), (b.data, self.data), "*")

    def __pow__(self, n: float) -> Value:
        return Value(self.data**n, (self,), (n * self.data ** (n - 1),), f"** {n}")

    def tanh(self) -> Value:
        y = math.tanh(self.data)
        return Value(y, (self,), (1 - y * y,), "tanh")  # the derivative of tanh is 1 − tanh²

    def backward(self) -> None:
        # First, list every Value that led here, each one after its inputs (a topological order).
        order, seen = [], set()

        def visit(node: Value) -> None:
            if node not in seen:
                seen.add(node)
                for x in node.inputs:
                    visit(x)
                order.append(node)

        visit(self)

        # Then apply the chain rule: multiply along each path, and add where paths meet. We go
        # through the list backward, so each gradient is complete before it is passed on.
        self.grad = 1.0  # ∂result/∂result
        for node in reversed(order):
            assert len(node.slopes) == len(node.inputs), f"'{node.op}' needs one slope per input."
            for x, slope in zip(node.inputs, node.slopes):
                x.grad += slope * node.grad

    # The remaining arithmetic is built from the operations above, so it needs no new slopes.
    def __neg__(self) -> Value:  # -x
        return self * -1

    def __truediv__(self, other: Value | float) -> Value:  # x / 2
        return self * other**-1.0

    def __rtruediv__(self, other: float) -> Value:  # 2 / x
        return Value(other) / self

    def __rsub__(self, other: float) -> Value:  # 2 - x
        return Value(other) - self

    __radd__, __rmul__ = __add__, __mul__  # 2 + x is x + 2, and 2 * x is x * 2


Activation = Callable[[Value], Value]  # σ: a function from one Value to another, such as tanh


class Neuron:
    """σ(w₁x₁ + … + wₙxₙ − b), for `nin` inputs. The weights start at random, so neurons differ."""

    def __init__(self, nin: int, activation: Activation = Value.tanh) -> None:
        self.w = [Value(random.uniform(-1, 1), label=f"w{i + 1}") for i in range(nin)]
        self.b = Value(0.0, label="b")  # we subtract b, whereas PyTorch adds it
        self.activation = activation

    def __call__(self, x: Sequence[Value | float]) -> Value:
        assert len(x) == len(self.w), f"This neuron takes {len(self.w)} inputs, but got {len(x)}."
        return self.activation(sum(wi * xi for wi, xi in zip(self.w, x)) - self.b)

    def parameters(self) -> list[Value]:
        return [*self.w, self.b]


class Layer:
    """A fully connected layer: `nout` neurons that all read the same `nin` inputs."""

    def __init__(self, nin: int, nout: int, activation: Activation = Value.tanh) -> None:
        self.neurons = [Neuron(nin, activation) for _ in range(nout)]

    def __call__(self, x: Sequence[Value | float]) -> list[Value]:
        return [neuron(x) for neuron in self.neurons]

    def parameters(self) -> list[Value]:
        return [p for neuron in self.neurons for p in neuron.parameters()]


class MLP:
    """A multilayer perceptron. MLP(2, [8, 1]) has 2 inputs, a layer of 8 neurons and 1 output."""

    def __init__(self, nin: int, nouts: list[int], activation: Activation = Value.tanh) -> None:
        sizes = [nin, *nouts]  # each layer's outputs are the next layer's inputs
        self.layers = [Layer(sizes[i], sizes[i + 1], activation) for i in range(len(nouts) - 1)]
        self.layers.append(Layer(sizes[-2], sizes[-1], lambda z: z))  # no σ: any output is possible

    def __call__(self, x: Sequence[Value | float]) -> Any:
        for layer in self.layers:
            x = layer(x)
        return x[0] if len(x) == 1 else x  # one Value, or a list if there are several outputs

    def parameters(self) -> list[Value]:
        return [p for layer in self.layers for p in layer.parameters()]


if __name__ == "__main__":
    random.seed(0)  # so that every run gives the same result
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]  # XOR: 1 when the two inputs differ
    model = MLP(2, [8, 1])
    lr = 0.05  # the learning rate

    for step in range(1001):
        # Forward pass: how wrong is the network? The loss is the mean squared error.
        loss = sum((model(x) - target) ** 2 for x, target in zip(X, y)) / len(X)

        # Backward pass: find the gradients. `backward` adds to each .grad, so reset them first.
        for p in model.parameters():
            p.grad = 0.0
        loss.backward()

        # Gradient descent: move each parameter a small step against its gradient.
        for p in model.parameters():
            p.data -= lr * p.grad

        if step % 100 == 0:
            print(f"step {step:4}: loss {loss.data:.6f}")

    for x, target in zip(X, y):
        print(f"input {x}, target {target}, prediction {model(x).data:.2f}")
