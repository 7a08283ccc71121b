# %% [markdown]
# # Lesson 2: the chain rule on a computational graph
#
# **What happens inside `backward()`, step by step?**
#
# From this lesson on we use the library `micrograd_nn`, so it has to be installed. On the website
# there is nothing to do. On your own computer, run the command under "To install the library" in
# the project's main `README.md`, and then run the lessons with `.venv/bin/python` instead of
# `python3`.
#
# In a computational graph, the line between a node and one of its inputs is called an *edge*. Each
# edge has a direction, and no path of edges leads back to where it started. Such a graph is called
# a *directed acyclic graph* (DAG). For each edge, the backward pass does one multiplication and one
# addition:
#
#     contribution = the node's gradient × the slope on that edge
#     the input's gradient = the sum of all the contributions that reach it
#
# The library has a class `Value` that works like the one in lesson 1, with more operations and
# clearer error messages. The library can also show a backward pass in three ways: `explain` makes a
# table, `draw` makes a diagram, and `step_through` makes a web page on which you take one step at a
# time. The second argument of the library's `Value` is the name that these three functions show.

# %%
import one_page
from common import show, start

from micrograd_nn import MLP, Neuron, Value, explain  # Not found? Install it: see README.md.
from micrograd_nn.viz import draw, step_through

options = start(__name__)

a, b = Value(2.0, "a"), Value(-3.0, "b")
print(explain(a * b + a))

# %% [markdown]
# This is the example from lesson 1, and the table calls the product a·b "v1". Read the table from
# the top. Each row is one edge: the gradient of the node (`grad`) times the slope gives the
# contribution, and `total` is the gradient that the input has collected so far. The input a appears
# in two rows, because it has two paths to y. Adding up contributions in this way is called
# *gradient accumulation*.
#
# ## Finding a bug in backpropagation
#
# The three functions also accept Values from the engine of lesson 1, which is the same as the
# engine in `demos/one_page.py`. With `draw`, you can therefore find bugs in your own `backward`.
#
# Below we write out the backward pass for the same example, with a common mistake: `=` instead of
# `+=`. The function `draw` computes the correct gradients from the slopes. Wherever `.grad` holds a
# different number, the diagram shows both numbers.

# %%
p, q = one_page.Value(2.0, label="a"), one_page.Value(-3.0, label="b")
product = p * q
result = product + p

result.grad = 1.0
for node in (result, product):  # reverse topological order
    for x, slope in zip(node.inputs, node.slopes):
        x.grad = slope * node.grad  # the bug: this should be +=
print(f"\nWith = instead of +=, the gradient of a is {p.grad}, and the gradient of b is {q.grad}.")
show(draw(result), "02_bug.png")

# %% [markdown]
# In the diagram, values flow along the arrows, and gradients flow in the opposite direction. Only a
# is wrong: its gradient should be −2, but its `.grad` is −3. The second contribution replaced the
# first one instead of being added to it. This bug is easy to miss, because it only affects nodes
# that are used more than once.
#
# ## One neuron
#
# The next neuron computes z = w₀x₀ + w₁x₁ − b. The library records this whole sum as a single node.
# The activation function is the *sigmoid*, 1 / (1 + e⁻ᶻ). Like tanh, it is an S-shaped curve, but
# it goes from 0 to 1. The numbers come from an example in the notes of Stanford's course CS231n.

# %%
neuron = Neuron.from_weights([2, -3], 3, "sigmoid")  # the weights, the bias and the activation
y = neuron([Value(-1, "x0"), Value(-2, "x1")])
print(f"\n{explain(y)}")
show(draw(y), "02_neuron.png")
show(step_through(y), "02_neuron.html")

# %% [markdown]
# In the diagram, w·x is short for the weighted sum.
#
# The slope of z with respect to a weight is that weight's input, and the slope with respect to an
# input is that input's weight. So if an input is 0, its weight gets a gradient of 0, because that
# weight had no effect on the output. The slope with respect to b is −1.
#
# ## A neural network
#
# The next MLP has a hidden layer of two neurons and an output layer of two neurons. It comes from
# Matt Mazur's article "A Step by Step Backpropagation Example". We describe each layer with two
# things: a matrix (a table of numbers) with one row of weights for each neuron, and a list of the
# biases.
#
# Mazur *adds* the bias, as many authors do, whereas we subtract it. The two conventions differ only
# in the sign of b, and `bias_sign=+1` lets us use his numbers unchanged. He also applies the
# sigmoid in the output layer, which we request with `output_activation`. In the diagram, Σ stands
# for the weighted sum, and a double circle marks an output.

# %%
layers = [
    ([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35]),
    ([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60]),
]
model = MLP.from_matrices(layers, "sigmoid", output_activation="sigmoid", bias_sign=+1)
show(draw(model), "02_mazur_neurons.png")

# %% [markdown]
# The inputs are 0.05 and 0.10, and the targets for the two outputs are 0.01 and 0.99. The loss E is
# half the sum of the squared errors.
#
# The weight matrix of a layer is called A, so `A2[0][1]` is weight 1 of neuron 0 in layer 2. This
# graph is larger, so the diagram puts each neuron in a single box. The arrow from an input ends at
# the weight that multiplies that input.

# %%
h1, h2 = model.layers[0]([0.05, 0.10])
o1, o2 = model.layers[1]([h1, h2])
E = 0.5 * ((0.01 - o1) ** 2 + (0.99 - o2) ** 2)
h1.label, h2.label, o1.label, o2.label, E.label = "h1", "h2", "o1", "o2", "E"
print(f"\n{explain(E)}")
show(draw(E), "02_mazur.png")
show(step_through(E), "02_mazur.html")

# %% [markdown]
# The hidden neurons h1 and h2 are inputs of both output neurons, so each of them collects two
# contributions. The engine knows nothing about neural networks. It simply applies the same rule to
# every edge. On the web page that `step_through` made, you can use the arrow keys to follow both
# passes, one box at a time.
#
# ## How to read a test
#
# The reading for this course includes *unit tests*, which are small functions that check code. The
# name of each test states a fact, and its body shows that the fact is true. A program called pytest
# runs the tests. You only need to read them, and they use four things that may be new:
#
# - `assert y == 6` does nothing if the condition is true, and makes the test fail if it is false.
# - `x == approx(0.3)` is true if x is very close to 0.3. We need it because computers round:
#   `0.1 + 0.2 == 0.3` is false, but `0.1 + 0.2 == approx(0.3)` is true. `approx(0.3, 0.01)` allows
#   a difference of 1%, and `approx(0.3, abs=0.01)` allows 0.01.
# - `with pytest.raises(ValueError, match="words"):` means that the indented lines must raise a
#   `ValueError` whose message contains those words.
# - `@pytest.mark.parametrize("x", [1, 2])` runs the test below it twice, first with x = 1 and then
#   with x = 2. A line that starts with @ is called a *decorator*.
#
# ## Try it
#
# 1. Work out the table for `a * a + a` on paper, and then print it with `explain`. How many paths
#    lead from a to the result?
# 2. Run `show(draw(y, answers=False), "worksheet.png")`. This diagram of the single neuron shows
#    only the number that is stored in each `.grad`, which is still 0. Work out the gradients by
#    hand, using the fact that the slope of the sigmoid is y·(1 − y). Then call `y.backward()` and
#    draw the diagram again.
# 3. Call `E.backward()`, and print `model.layers[1].neurons[0].w[0].grad`. Find this number in the
#    table for E.
#
# The answers are in `demos/answers/02.md`.
#
# ## Next
#
# Read `tests/test_01_chain_rule.py`, except for its last test. Each of the others is a small
# example of the chain rule that you can check by hand.
#
# Go on to lesson 3, `demos/03_activations.py`.
#
# Further reading: `tests/test_00_one_page.py` and `tests/test_03_seeing.py`.
