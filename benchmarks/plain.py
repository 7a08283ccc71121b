"""A baseline: the engine of lesson 1, with plain numbers, ReLU and an MLP of two nodes per weight.

It makes no reference cycles, so its time does not swing with the garbage collector's moods.
"""

import random
from itertools import pairwise


class Value:
    def __init__(
        self, data: float, inputs: tuple["Value", ...] = (), slopes: tuple[float, ...] = ()
    ) -> None:
        self.data, self.inputs, self.slopes, self.grad = data, inputs, slopes, 0.0

    def __add__(self, other: "Value | float") -> "Value":
        other = other if isinstance(other, Value) else Value(other)
        return Value(self.data + other.data, (self, other), (1.0, 1.0))

    def __mul__(self, other: "Value | float") -> "Value":
        other = other if isinstance(other, Value) else Value(other)
        return Value(self.data * other.data, (self, other), (other.data, self.data))

    __radd__, __rmul__ = __add__, __mul__

    def relu(self) -> "Value":
        return Value(max(self.data, 0.0), (self,), (float(self.data > 0),))

    def backward(self) -> None:
        order: list[Value] = []
        seen: set[Value] = set()

        def visit(node: Value) -> None:
            if node not in seen:
                seen.add(node)
                for x in node.inputs:
                    visit(x)
                order.append(node)

        visit(self)
        self.grad = 1.0
        for node in reversed(order):
            for x, slope in zip(node.inputs, node.slopes):
                x.grad += slope * node.grad
        order.clear()  # `visit` refers to itself, and would keep the graph alive through these
        seen.clear()


class MLP:
    def __init__(self, nin: int, nouts: list[int]) -> None:
        self.layers = [
            [[Value(random.uniform(-1, 1)) for _ in range(before + 1)] for _ in range(after)]
            for before, after in pairwise([nin, *nouts])
        ]

    def __call__(self, x: list[Value]) -> Value:
        for layer in self.layers:
            z = [sum((wi * xi for wi, xi in zip(w, x)), w[-1]) for w in layer]
            x = z if layer is self.layers[-1] else [zi.relu() for zi in z]
        return x[0]

    def parameters(self) -> list[Value]:
        return [p for layer in self.layers for w in layer for p in w]

    def zero_grad(self) -> None:
        for p in self.parameters():
            p.grad = 0.0
