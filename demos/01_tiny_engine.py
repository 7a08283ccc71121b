# %% [markdown]
# # Lesson 1: a whole engine in fifty lines
#
# **How do we find the gradient of every parameter, without nudging each in turn?**
#
# Any formula, however long, is a chain of small steps such as + and ·, and you know the slope of
# each small step from school. The *chain rule* puts them together. Take y = a·b + a, in two steps:
#
#     u = a·b
#     y = u + a
#
# The first step has the slopes ∂u/∂a = b and ∂u/∂b = a. The second is a sum, so its slope is 1 for
# u, and 1 for the a that it adds directly.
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
# An *engine* is the code that finds gradients.
#
# Let every number remember two things: the numbers that it was made from (its *inputs*), and its
# slope for each. Such a number is a *node*, and nodes that point to their inputs form a *graph*. A
# node with no inputs, such as a weight, is a *leaf*.
#
# Python runs `a * b` by calling `a.__mul__(b)`, and likewise `__add__`, `__sub__` and `__pow__`.
# So if we write those methods, ordinary arithmetic builds the graph as it goes. That is the
# *forward pass*. The *backward pass*, or *backpropagation*, then walks from the result back to the
# start, handing on gradients.
#
# Three points of Python. `(self,)` is a tuple with one entry, and the note `tuple["Value", ...]`
# means a tuple of any number of Values. A `set` holds each thing once, so `seen` tells us where we
# have been. And `visit` calls itself: it lists a node's inputs, and their inputs, before it lists
# the node. For y = a·b + a, the list comes out as a, b, u, y.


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
# back to 0. Our `*` and `-` need a Value on both sides, so even a fixed number is wrapped in one.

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
# ## From one neuron to a network
#
# One neuron can do little. Take *XOR*: given two inputs that are each 0 or 1, answer 1 if they
# differ, and 0 if not. Each input should then count for the answer when the other is 0, and against
# it when the other is 1. No fixed weight can do both. So we let neurons read other neurons.
#
# A *layer* is several neurons that read the same list x, each with its own weights and bias. Write
# the weights as a table A with one row for each neuron, and the biases as a list b. If A x stands
# for the list of all the weighted sums, and σ ("sigma") for the activation, the layer computes
#
#     σ(A x − b)
#
# In a *network* of layers, or *MLP* (multi-layer perceptron), the outputs of one layer are the
# inputs of the next. The last layer has no σ, so that its answer is not held between −1 and 1. With
# several examples, the loss is the sum of their squared misses.
#
# The engine needs nothing new for this. A network is only a longer formula, and the same loop
# trains it. `demos/one_page.py` does that, with this very `Value`. In it, `nin` is a number of
# inputs, `nout` one of outputs, and `nouts` has one for each layer. It uses a little more Python:
#
# | Python | Meaning |
# |---|---|
# | `def __call__(self, x)` | `neuron(x)` runs this method, as `a * b` runs `__mul__` |
# | `nouts[:-1]`, `nouts[-1]` | All the entries but the last; the last |
# | `[output] = model(x)` | Take the one entry out of a list |
# | `[*w, b]` | A list of all the entries of w, and then b |
# | `[p for ps in lists for p in ps]` | Two loops, one inside the other, that fill one list |
# | `Value.tanh` | The method as a function: `Value.tanh(z)` is `z.tanh()` |
# | `Callable[[Value], Value]` | A note for the reader: a function from one Value to another |
# | `if __name__ == "__main__":` | Do this when the file is run, but not when it is imported |
#
# ## Try it
#
# 1. Add a method `exp`, for eˣ. Check its gradient at 1 by nudging.
# 2. Change `+=` to `=` in the last line of `backward`. Which of a and b now gets a wrong gradient
#    in y = a·b + a? Then change it back.
# 3. Write `y.backward()` twice. Twice −2 is −4, so why does `a.grad` become −7?
# 4. A network has 2 inputs, a layer of 8 neurons, and a last layer of 1. How many parameters has
#    it?
# 5. When you have read the one page, put `MLP(2, [1])` in place of its `MLP(2, [8, 1])`. What is
#    the best that this one neuron can do?
#
# The answers are in `demos/answers/01.md`.
#
# ## Next
#
# Do `demos/exercises/01_chain_rule_by_hand.py`. Then write the two halves of `backward` from
# memory, in `demos/exercises/03_topological_order.py` and `demos/exercises/04_backward.py`.
#
# Go on to `demos/one_page.py`: run it, read it from `Activation` on, and do item 5 above. That ends
# the afternoon. The weekend starts with lesson 2, `demos/02_chain_rule.py`.
