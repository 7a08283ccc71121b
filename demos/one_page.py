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


class Neuron:
    """σ(w₁x₁ + … + wₙxₙ − b): a weighted sum, less a threshold b, bent by the activation σ."""

    def __init__(self, nin: int, activation: Activation = Value.tanh) -> None:
        # Random weights make neurons differ. The more inputs, the smaller each weight starts.
        size = math.sqrt(6 / nin)
        self.w = [Value(random.uniform(-size, size)) for _ in range(nin)]
        self.b = Value(0.0)
        self.activation = activation

    def __call__(self, x: list[Value]) -> Value:
        products = [wi * xi for wi, xi in zip(self.w, x)]
        z = sum(products, start=Value(0.0)) - self.b
        return self.activation(z)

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
    """Layers that each feed the next. MLP(2, [4, 1]) has 2 inputs, 4 neurons, and then 1."""

    def __init__(self, nin: int, nouts: list[int], activation: Activation = Value.tanh) -> None:
        N = [nin, *nouts]  # layer l takes N[l − 1] numbers, and gives N[l]
        L = len(nouts)
        self.layers = [Layer(N[l - 1], N[l], activation) for l in range(1, L)]
        # The last layer is just A x − b, with no bend, so that the output can be any number.
        self.layers.append(Layer(N[L - 1], N[L], lambda z: z))

    def __call__(self, x: list[Value]) -> list[Value]:
        for layer in self.layers:
            x = layer(x)
        return x

    def parameters(self) -> list[Value]:
        return [p for layer in self.layers for p in layer.parameters()]


if __name__ == "__main__":
    # XOR: answer 1 when the two inputs differ. No single tanh neuron can, but a network learns to.
    examples = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    model = MLP(2, [8, 1])

    for step in range(501):
        # Forward: how wrong is the network? The loss adds up its squared errors.
        loss = Value(0.0)
        for x1, x2, target in examples:
            output = model([Value(x1), Value(x2)])[0]
            loss = loss + (output - Value(target)) ** 2

        # Backward: which way is uphill? `backward` adds to each .grad, so those start from 0.
        for p in model.parameters():
            p.grad = 0.0
        loss.backward()

        # Update: each parameter takes a small step downhill.
        for p in model.parameters():
            p.data -= 0.02 * p.grad

        if step % 50 == 0:
            print(f"step {step:3}: loss {loss.data:.6f}")

    for x1, x2, target in examples:
        output = model([Value(x1), Value(x2)])[0]
        print(f"{x1} XOR {x2} is {target}, and the network says {output.data:5.2f}")
