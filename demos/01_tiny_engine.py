# %% [markdown]
# # Lesson 1: backpropagation and a tiny autograd engine
#
# **How do we find the gradient of every parameter, without nudging each one in turn?**
#
# Any formula, however long, is a sequence of small steps such as + and ·, which we call
# *operations*. Each operation has a simple derivative, and you know most of them from school. The
# *chain rule* says how to combine those derivatives. Take y = a·b + a, and split it into two
# operations:
#
#     u = a·b
#     y = u + a
#
# The first operation has the slopes ∂u/∂a = b and ∂u/∂b = a. The second operation is a sum, so both
# of its slopes are 1: if u increases by 1, then so does y, and the same holds for a as long as u
# stays fixed. The chain rule has two parts.
#
# **Multiply along a path.** If we nudge b by h, then u changes by a·h, and y changes by 1 times
# that amount. So ∂y/∂b = 1 · a.
#
# **Add where paths meet.** A nudge to a reaches y along two paths: through u, and directly. Both
# changes happen together, so we add them: ∂y/∂a = 1 · b + 1.
#
# From now on, we use two different words for derivatives. A *slope* is the derivative of a single
# operation, such as ∂u/∂b. It is also called a *local derivative* or *local gradient*. A *gradient*
# is the derivative of the final result, such as ∂y/∂b.
#
# ## The engine
#
# A program can apply the chain rule for us. This is called *automatic differentiation*, and code
# that does it is an *autograd engine*. In this lesson we write one in plain Python.
#
# The idea is that every number remembers two things: the numbers that it was computed from (its
# *inputs*), and its slope for each input. We call such a number a *node*. Nodes that point to their
# inputs form a *computational graph*. A node with no inputs, such as a weight, is a *leaf*.
#
# When Python sees `a * b`, it calls the method `a.__mul__(b)`. In the same way, `+`, `-` and `**`
# call `__add__`, `__sub__` and `__pow__`. Writing such *special methods* for our own class is
# called *operator overloading*. Once we have done that, ordinary arithmetic builds the graph while
# it computes the result. That is the *forward pass*. The *backward pass*, or *backpropagation*,
# then goes from the result back to the leaves and computes every gradient.
#
# The backward pass must finish the gradient of a node before it passes that gradient on to the
# node's inputs. So `backward` first lists the nodes in an order in which every node comes after its
# inputs. This is called a *topological order*. For y = a·b + a, the order is a, b, u, y. The
# function `visit` finds this order by following each input all the way back before it turns to the
# next input, which is called a *depth-first search*. Then `backward` goes through the list in
# reverse.
#
# The code uses some Python that may be new to you:
#
# | Python | Meaning |
# |---|---|
# | `(self, b)`, `(self,)` | Tuples, which are like lists. The second one has a single entry. |
# | `Sequence[Value]` | A type annotation for a list or tuple of Values. |
# | `from __future__ …` | This lets annotations inside the class `Value` use the name `Value`. |
# | `isinstance(other, Value)` | True if `other` is a Value, and False for a plain number. |
# | `__repr__` | Python calls this method to print an object. |
# | `f"{x:.4f}"` | Writes x with 4 decimal places. `f"{x}"` writes all of its digits. |
# | `set()` | A collection that holds each item once. `seen` holds the nodes already visited. |
# | `visit(x)` inside `visit` | A function that calls itself. This is called *recursion*. |
# | `assert condition, "text"` | Stops with this error message if the condition is false. |
# | `__rmul__`, `__radd__`, … | `2 * a` calls `a.__rmul__(2)`, because a is on the right. |
#
# The annotation `Value | float` means a Value or a plain number. Read `__mul__` and `backward`
# closely, because they contain the whole idea.

# %%
from __future__ import annotations

import math
import random
from collections.abc import Sequence

from common import start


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


# %% [markdown]
# That is the whole engine. Does it agree with the gradients that we found by hand?

# %%
a, b = Value(2.0), Value(-3.0)
y = a * b + a
y.backward()
print(f"y = a*b + a = {y.data}; dy/da = b + 1 = {a.grad}; dy/db = a = {b.grad}")

# %% [markdown]
# ## Training a neuron
#
# We now repeat the gradient descent of lesson 0, but this time one call to `backward()` gives the
# gradients of all the parameters. `backward` *adds* to `.grad`, so each step must first reset the
# old gradients to 0. A loop that repeats the forward pass, the backward pass and the update of the
# parameters is called a *training loop*.

# %%
random.seed(start(__name__).seed)

print("\nTrain the neuron tanh(w*x - b) to output 0.8 when x is 0.5:")
w, b = Value(random.uniform(-1, 1)), Value(0.0)
for step in range(31):
    output = (w * 0.5 - b).tanh()  # forward pass
    loss = (output - 0.8) ** 2
    w.grad = b.grad = 0.0
    loss.backward()  # backward pass
    for p in (w, b):
        p.data -= 0.5 * p.grad  # update, with a learning rate of 0.5
    if step % 10 == 0:
        print(f"  step {step:2}: output {output.data:7.4f}, loss {loss.data:.6f}")

# %% [markdown]
# ## From one neuron to a neural network
#
# A single neuron cannot do much. Consider *XOR* ("exclusive or"): there are two inputs, each 0 or
# 1, and the answer is 1 if they differ and 0 if they are equal. When the second input is 0, a
# larger first input must raise the output. When the second input is 1, a larger first input must
# lower the output. The first input has only one weight, and a weight cannot be both positive and
# negative. To solve such problems, we let neurons read the outputs of other neurons.
#
# A *layer* is a group of neurons that read the same list of inputs x. Each neuron has its own
# weights and bias. The layer is *fully connected*, which means that every neuron reads every input.
#
# A *multilayer perceptron* (MLP) is a neural network in which the outputs of each layer are the
# inputs of the next layer. The last layer is the *output layer*, and the layers before it are
# *hidden layers*. The output layer has no activation function, so the network's output is not
# limited to the range of tanh. In formulas, the activation function is written σ ("sigma").
#
# With several examples, the loss is the average of their squared errors. This loss is called the
# *mean squared error* (MSE).
#
# Our engine needs nothing new for this, because a neural network is just a longer formula. The file
# `demos/one_page.py` contains the same class `Value`, an MLP, and a training loop that learns XOR.
# In that file, `nin` is the number of inputs, `nout` is the number of outputs, and `nouts` lists
# the number of neurons in each layer. A comment there mentions *PyTorch*, which is a widely used
# library for large neural networks. The file uses a little more Python:
#
# | Python | Meaning |
# |---|---|
# | `def __call__(self, x)` | `neuron(x)` calls this method, just as `a * b` calls `__mul__`. |
# | `sizes[-1]`, `sizes[-2]` | The last entry of a list, and the entry before it. |
# | `[*w, b]` | A new list with all the entries of w, followed by b. |
# | `[f(x) for x in xs]` | A *list comprehension*: the list of f(x) for each x in xs. |
# | `[p for ps in lists for p in ps]` | The same with two loops, one inside the other. |
# | `Value.tanh` | The method as a function: `Value.tanh(z)` is the same as `z.tanh()`. |
# | `lambda z: z` | A function without a name. This one returns z unchanged. |
# | `Callable[[Value], Value]` | A type annotation for a function from one Value to another. |
# | `Any` | A type annotation that allows any type. |
# | `if __name__ == "__main__":` | This part runs when you run the file, not when you import it. |
#
# ## Try it
#
# 1. Add a method `exp` to `Value` that computes eˣ. Check its gradient at x = 1 by nudging.
# 2. Change `+=` to `=` in the last line of `backward`. Which of a and b now gets a wrong gradient
#    in y = a·b + a? Then change it back.
# 3. Add a second `y.backward()` directly below the first. You might expect `a.grad` to be twice −2,
#    which is −4. Why does it become −7?
# 4. An MLP has 2 inputs, a hidden layer of 8 neurons, and an output layer of 1 neuron. How many
#    parameters does it have?
# 5. After you have read `demos/one_page.py`, change its model from `MLP(2, [8, 1])` to
#    `MLP(2, [1])`, which is a single neuron. What is the best that this neuron can do on XOR?
#
# The answers are in `demos/answers/01.md`.
#
# ## Next
#
# Do `demos/exercises/01_chain_rule_by_hand.py`. Then write the two halves of `backward` from
# memory, in `demos/exercises/03_topological_order.py` and `demos/exercises/04_backward.py`.
#
# Then run `demos/one_page.py`, and read it from the line `Activation = …` to the end. Finish with
# item 5 of lesson 1's "Try it".
#
# That is the end of the afternoon, the first part of the course. The next part, the weekend, starts
# with lesson 2, `demos/02_chain_rule.py`, which also explains how to install the library that it
# needs.
