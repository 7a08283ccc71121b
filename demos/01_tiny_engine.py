# %% [markdown]
# # Lesson 1: a whole engine in fifty lines
#
# **How do we find the gradient of every parameter, without nudging each in turn?**
#
# Any formula, however long, is a chain of small steps such as + and ·, and you know the slope of
# each small step from school. The *chain rule* puts them together. Take y = a·b + a, in two steps:
#
#     u = a·b        ∂u/∂a = b,   ∂u/∂b = a
#     y = u + a      ∂y/∂u = 1,   and directly from a, another 1
#
# **Multiply along a path.** Nudge b by h. Then u moves by a·h, and y moves by 1 times that. So
# ∂y/∂b = 1 · a.
#
# **Add where paths meet.** A nudge to a reaches y in two ways, through u and directly. Both
# happen at once, so ∂y/∂a = 1 · b + 1.
#
# From here on, a *slope* is the derivative of one small step, and a *gradient* is the derivative
# of the final result. This lesson uses nothing from the library: it builds its own.

# %%
import math
import random

from common import start

random.seed(start(__name__).seed)

# %% [markdown]
# ## The engine
#
# Let every number remember two things: the numbers that it was made from (its *inputs*), and its
# slope for each. Such a number is a *node*, and nodes that point to their inputs form a *graph*. A
# node with no inputs, such as a weight, is a *leaf*.
#
# Python runs `a * b` by calling `a.__mul__(b)`, and likewise `__add__`, `__sub__` and `__pow__`.
# So if we write those methods, ordinary arithmetic builds the graph as it goes. That is the
# *forward pass*. The *backward pass*, or *backpropagation*, then walks from the result back to the
# start, handing on gradients.


# %%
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


# %% [markdown]
# That is the engine. Does it agree with what we found by hand?

# %%
a, b = Value(2.0), Value(-3.0)
y = a * b + a
y.backward()
print(f"y = a*b + a = {y.data}; dy/da = b + 1 = {a.grad}; dy/db = a = {b.grad}")

# %% [markdown]
# ## Train a neuron with it
#
# This is lesson 0's gradient descent, but one `backward()` gives the gradients of all the
# parameters at once. Since `backward` *adds* to `.grad`, each step must first set the old gradients
# back to 0.

# %%
print("\nTeach the neuron tanh(w*x - b) to answer 0.8 when x is 0.5:")
w, b = Value(random.uniform(-1, 1)), Value(0.0)
for step in range(31):
    output = (w * Value(0.5) - b).tanh()  # forward
    loss = (output - Value(0.8)) ** 2
    w.grad = b.grad = 0.0
    loss.backward()  # backward
    for p in (w, b):
        p.data -= 0.5 * p.grad  # a step downhill
    if step % 10 == 0:
        print(f"  step {step:2}: output {output.data:7.4f}, loss {loss.data:.6f}")

# %% [markdown]
# The library's `Value`, which the other lessons use, is this engine grown up. It takes plain
# numbers too, as in `2 * x`. It stays right on a second `backward()`, and on very long chains.
# And when a step is impossible, such as log(−1), its error names that step.
#
# ## Try it
#
# 1. Add a method `exp`, and check its gradient by nudging.
# 2. Change `+=` to `=` in the last line of `backward`. Which of a and b now gets a wrong gradient?
# 3. Run `y.backward()` twice. Twice −2 is −4, so why does a.grad become −7?
#
# ## Next
#
# Do `demos/exercises/01_chain_rule_by_hand.py`. Then write the two halves of `backward` from
# memory, in `demos/exercises/03_topological_order.py` and `demos/exercises/04_backward.py`.
