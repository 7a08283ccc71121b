"""Lesson 1: a whole autograd engine in fifty lines. It imports nothing of micrograd_nn.

To train a model we need to know how its error moves when each weight moves. The trick is to
let every number remember two things: the numbers it was made from (its *inputs*), and how fast
it moves when each of them moves (its *slopes*). The chain rule does the rest.
"""

from __future__ import annotations

import argparse
import math
import random


class Value:
    def __init__(self, data: float, inputs: tuple[Value, ...] = (), slopes: tuple[float, ...] = ()):
        self.data = data
        self.inputs = inputs
        self.slopes = slopes  # d(self)/d(input), for each input
        self.grad = 0.0  # d(result)/d(self), once result.backward() has run

    # Each operation gives a value, and beside it the slopes that you know from calculus.

    def __add__(self, other: Value) -> Value:
        return Value(self.data + other.data, (self, other), (1.0, 1.0))

    def __sub__(self, other: Value) -> Value:
        return Value(self.data - other.data, (self, other), (1.0, -1.0))

    def __mul__(self, other: Value) -> Value:
        return Value(self.data * other.data, (self, other), (other.data, self.data))

    def __pow__(self, n: float) -> Value:
        return Value(self.data**n, (self,), (n * self.data ** (n - 1),))

    def tanh(self) -> Value:
        y = math.tanh(self.data)
        return Value(y, (self,), (1 - y * y,))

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
        self.grad = 1.0
        for node in reversed(order):
            for x, slope in zip(node.inputs, node.slopes, strict=True):
                x.grad += slope * node.grad


# That is the engine. Now use it.

WHAT_THE_REAL_ENGINE_ADDS = """
What the real engine adds, and why:
  ops.py    A table of operations, so that one formula serves floats, arrays and grad(grad(f)).
            Its slopes stay accurate: 1 - y*y above says 0 for tanh'(20), which is 1.7e-17.
  graph.py  An order found without recursion: ours fails on a sum of 2,000 Values.
            A second backward() that is right: ours passes old gradients on again.
  value.py  Plain numbers as operands, and an error at the cause in place of a nan later on.
  nn.py     Neurons whose weighted sum is one node, which trains tens of times faster."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="as in the other lessons, but this one draws no pictures")
    random.seed(parser.parse_args().seed)

    a, b = Value(2.0), Value(-3.0)
    y = a * b + a
    y.backward()
    print(f"y = a*b + a = {y.data}; dy/da = b + 1 = {a.grad}; dy/db = a = {b.grad}\n")

    print("Teach the neuron tanh(w*x - b) to answer 0.8 when x is 0.5:")
    w, b = Value(random.uniform(-1, 1)), Value(0.0)
    for step in range(31):
        output = (w * Value(0.5) - b).tanh()  # forward
        error = (output - Value(0.8)) ** 2
        w.grad = b.grad = 0.0
        error.backward()  # backward
        for p in (w, b):
            p.data -= 0.5 * p.grad  # a step downhill
        if step % 10 == 0:
            print(f"  step {step:2}: output {output.data:7.4f}, error {error.data:.6f}")
    print(WHAT_THE_REAL_ENGINE_ADDS)


if __name__ == "__main__":
    main()
