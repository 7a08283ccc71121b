"""A solution to 13_your_own_engine.py."""

import math


class Value:
    def __init__(self, data: float, *edges: tuple["Value", float]) -> None:
        self.data = data
        self.grad = 0.0
        self.edges = edges  # one pair (input, slope) for each input

    def __add__(self, other: "Value") -> "Value":
        return Value(self.data + other.data, (self, 1.0), (other, 1.0))

    def __sub__(self, other: "Value") -> "Value":
        return Value(self.data - other.data, (self, 1.0), (other, -1.0))

    def __mul__(self, other: "Value") -> "Value":
        return Value(self.data * other.data, (self, other.data), (other, self.data))

    def tanh(self) -> "Value":
        y = math.tanh(self.data)
        return Value(y, (self, 1 - y * y))

    def backward(self) -> None:
        nodes: list[Value] = []
        seen: set[Value] = set()

        def visit(node: Value) -> None:
            if node not in seen:
                seen.add(node)
                for x, _ in node.edges:
                    visit(x)
                nodes.append(node)

        visit(self)
        self.grad = 1.0
        for node in reversed(nodes):
            for x, slope in node.edges:
                x.grad += slope * node.grad


Phi = list[tuple[list[list[Value]], list[Value]]]


def predict(phi: Phi, x: list[Value]) -> Value:
    for A, b in phi:
        z = [sum((w * xj for w, xj in zip(row, x)), Value(0.0)) - bi for row, bi in zip(A, b)]
        x = [zi.tanh() for zi in z]
    return z[0]  # the output of the last layer, without tanh


def train(phi: Phi, X: list[list[Value]], y: list[Value], lr: float, steps: int) -> None:
    parameters = [p for A, b in phi for row in [*A, b] for p in row]
    for _ in range(steps):
        errors = [predict(phi, x) - target for x, target in zip(X, y)]
        loss = sum((e * e for e in errors), Value(0.0)) * Value(1 / len(X))
        for p in parameters:
            p.grad = 0.0
        loss.backward()
        for p in parameters:
            p.data -= lr * p.grad
