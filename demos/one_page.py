"""The whole idea on one page: numbers that know their slopes, a network made of them, and learning.

Every Value remembers the inputs that it was made from, and its slope for each. So one walk back
from the loss finds each weight's gradient, ∂loss/∂weight, and tells us which way to move it.
"""

import math
import random
from collections.abc import Callable


class Value:
    def __init__(
        self, data: float, inputs: tuple["Value", ...] = (), slopes: tuple[float, ...] = ()
    ) -> None:
        self.data = data
        self.inputs = inputs
        self.slopes = slopes  # ∂self/∂input, for each input
        self.grad = 0.0  # ∂result/∂self, once result.backward() has run

    # Each operation gives a value, and beside it the slopes that you know from calculus.

    def __add__(self, other: "Value") -> "Value":
        return Value(self.data + other.data, (self, other), (1.0, 1.0))

    def __sub__(self, other: "Value") -> "Value":
        return Value(self.data - other.data, (self, other), (1.0, -1.0))

    def __mul__(self, other: "Value") -> "Value":
        return Value(self.data * other.data, (self, other), (other.data, self.data))

    def __pow__(self, n: float) -> "Value":
        return Value(self.data**n, (self,), (n * self.data ** (n - 1),))

    def tanh(self) -> "Value":
        y = math.tanh(self.data)
        return Value(y, (self,), (1 - y * y,))  # the derivative of tanh is 1 − tanh²

    def backward(self) -> None:
        # First, list every Value that led here, each one after its own inputs.
        order: list[Value] = []
        seen: set[Value] = set()

        def visit(node: Value) -> None:
            if node not in seen:
                seen.add(node)
                for x in node.inputs:
                    visit(x)
                order.append(node)

        visit(self)

        # Then walk that list backward. This is the chain rule: *multiply* along a path, and
        # *add* where paths meet. The order makes sure that a sum is whole before it is passed on.
        self.grad = 1.0  # the result moves exactly as fast as itself
        for node in reversed(order):
            for x, slope in zip(node.inputs, node.slopes):
                x.grad += slope * node.grad


Activation = Callable[[Value], Value]  # σ: any function from one Value to another


def identity(z: Value) -> Value:
    return z


class Neuron:
    """σ(w₁x₁ + … + wₙxₙ − b), for `nin` inputs: a weighted sum, less a threshold, bent by σ."""

    def __init__(self, nin: int, activation: Activation = Value.tanh) -> None:
        self.w = [Value(random.uniform(-1, 1)) for _ in range(nin)]  # so that neurons differ
        self.b = Value(0.0)
        self.activation = activation

    def __call__(self, x: list[Value]) -> Value:
        total = Value(0.0)
        for wi, xi in zip(self.w, x):
            total = total + wi * xi
        return self.activation(total - self.b)

    def parameters(self) -> list[Value]:
        return [*self.w, self.b]


class Layer:
    """σ(A x − b): `nout` neurons that read the same x. Their weights are the rows of A."""

    def __init__(self, nin: int, nout: int, activation: Activation = Value.tanh) -> None:
        self.neurons = [Neuron(nin, activation) for _ in range(nout)]

    def __call__(self, x: list[Value]) -> list[Value]:
        return [neuron(x) for neuron in self.neurons]

    def parameters(self) -> list[Value]:
        return [p for neuron in self.neurons for p in neuron.parameters()]


class MLP:
    """x ← σ(A x − b), layer after layer. MLP(2, [4, 1]) has 2 inputs, 4 neurons, and then 1."""

    def __init__(self, nin: int, nouts: list[int], activation: Activation = Value.tanh) -> None:
        self.layers = []
        for nout in nouts[:-1]:
            self.layers.append(Layer(nin, nout, activation))
            nin = nout  # this layer's outputs are the next one's inputs
        self.layers.append(Layer(nin, nouts[-1], identity))  # no bend, so any output is possible

    def __call__(self, x: list[Value]) -> list[Value]:
        for layer in self.layers:
            x = layer(x)
        return x

    def parameters(self) -> list[Value]:
        return [p for layer in self.layers for p in layer.parameters()]


if __name__ == "__main__":
    # XOR: answer 1 when the two inputs differ. No single tanh neuron can, but a network learns to.
    zero, one = Value(0.0), Value(1.0)
    examples = [([zero, zero], zero), ([zero, one], one), ([one, zero], one), ([one, one], zero)]
    model = MLP(2, [8, 1])
    lr = 0.02  # the learning rate

    for step in range(1001):
        # Forward: how wrong is the network? The loss adds up its squared misses.
        loss = Value(0.0)
        for x, target in examples:
            [output] = model(x)
            loss = loss + (output - target) ** 2

        # Backward: which way is uphill? `backward` adds to each .grad, so those start from 0.
        for p in model.parameters():
            p.grad = 0.0
        loss.backward()

        # Update: each parameter takes a small step downhill.
        for p in model.parameters():
            p.data -= lr * p.grad

        if step % 100 == 0:
            print(f"step {step:4}: loss {loss.data:.8f}")

    for x, target in examples:
        [output] = model(x)
        print(f"{x[0].data} XOR {x[1].data} is {target.data}; the network says {output.data:5.2f}")
