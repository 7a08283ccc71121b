# %% [markdown]
# # Lesson 2: watch the chain rule
#
# **What happens inside `backward()`, step by step?**
#
# The line from a node to one of its inputs is an *edge* of the graph. The backward pass does one
# multiplication and one addition for each edge:
#
#     contribution = the node's gradient × the slope on that edge
#     the input's gradient = the sum of all the contributions that reach it
#
# From here on we use the library, whose `Value` is lesson 1's engine grown up. It takes plain
# numbers too, as in `2 * x`. It stays right on a second `backward()`, and on very long chains. And
# when a step is impossible, such as log(−1), its error names that step.
#
# It can show a backward pass as a table (`explain`), a picture (`draw`) and a page to click through
# (`step_through`). A Value's second argument is its name in them.

# %%
from common import show, start

from micrograd_nn import MLP, Neuron, Value, explain
from micrograd_nn.viz import draw, step_through

options = start(__name__)

a, b = Value(2.0, "a"), Value(-3.0, "b")
print(explain(a * b + a))

# %% [markdown]
# This is lesson 1's example, with a·b named v1. Read it from the top, one edge in each row. The
# node a is in two rows, because it has two paths to y, and its total is their sum.
#
# ## One neuron
#
# This neuron computes z = w₀x₀ + w₁x₁ − b, and the library records that whole sum as one
# node. Its activation is the *sigmoid*, 1 / (1 + e⁻ᶻ): an S-shaped curve like tanh, from 0 to 1.
# The numbers are those of an example in Stanford's CS231n course notes.

# %%
neuron = Neuron.from_weights([2, -3], 3, "sigmoid")
y = neuron([Value(-1, "x0"), Value(-2, "x1")])
print(f"\n{explain(y)}")
show(draw(y), "02_neuron.png")
show(step_through(y), "02_neuron.html")

# %% [markdown]
# In the picture, w·x is short for the weighted sum. Values flow along the arrows, and gradients
# flow against them.
#
# The slope to each weight is its input, and the slope to each input is its weight. So a weight
# whose input is 0 gets no gradient: it had no say in the answer. The slope to b is −1.
#
# ## A network
#
# As on the one page, an MLP is made of layers, each of which feeds the next. Every layer but the
# last is called *hidden*.
#
# This one, with two layers of two neurons, is from Matt Mazur's "A Step by Step Backpropagation
# Example". We give each layer as a pair: a table with one row of weights for each neuron, and a
# list of the biases. Mazur *adds* his biases, as many authors do, where we subtract them. That is
# the same thing with b negated, and `bias_sign=+1` lets us keep his numbers. In the picture, Σ
# stands for the weighted sum, and a double circle marks an output.

# %%
layers = [
    ([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35]),
    ([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60]),
]
model = MLP.from_matrices(layers, "sigmoid", output_activation="sigmoid", bias_sign=+1)
show(draw(model), "02_mazur_neurons.png")

# %% [markdown]
# The inputs are 0.05 and 0.10, and the targets for the two outputs are 0.01 and 0.99. The loss E is
# half the sum of the squared misses. A layer's table of weights is called A. `A2[0][1]` is weight
# 1 of neuron 0 in layer 2. This graph is larger, so the picture packs each neuron into one box, and
# each input arrives at the row of the weight that multiplies it.

# %%
h1, h2 = model.layers[0]([0.05, 0.10])
o1, o2 = model.layers[1]([h1, h2])
E = 0.5 * ((0.01 - o1) ** 2 + (0.99 - o2) ** 2)
h1.label, h2.label, o1.label, o2.label, E.label = "h1", "h2", "o1", "o2", "E"
print(f"\n{explain(E)}")
show(draw(E), "02_mazur.png")
show(step_through(E), "02_mazur.html")

# %% [markdown]
# h1 and h2 feed both outputs, so each collects two contributions. Nothing here knows about
# networks: it is the same rule on every edge. In the page that `step_through` made, you can take
# the edges one at a time, with the arrow keys.
#
# ## How to read a test
#
# The course's reading includes *tests*: small functions, each named with a true sentence, whose
# body shows that it is true. The program pytest runs them, as in
# `.venv/bin/python -m pytest -v tests/test_01_chain_rule.py`. They use four things:
#
# - `assert y == 6` does nothing if that is true, and fails the test if not.
# - `approx(0.3)` equals any number within a millionth of its size. Floats are rounded, so that
#   `0.1 + 0.2 == 0.3` is false, but `0.1 + 0.2 == approx(0.3)` is true. A second argument gives
#   another share than a millionth, and `abs=0.01` allows a fixed distance.
# - `with pytest.raises(ValueError, match="words"):` says that the lines under it must fail, with
#   that kind of error, and with those words in its message.
# - `@pytest.mark.parametrize("x", [1, 2])` runs the test under it once with x = 1, and once with x
#   = 2.
#
# ## Try it
#
# 1. Work out the table for `a * a + a` on paper, and then print it. How many paths does a have?
# 2. `draw(y, answers=False)` shows only what is stored in each `.grad`, which is 0 so far. Work
#    them out by hand, given that the sigmoid's slope is y·(1 − y). Then call `y.backward()` and
#    draw it again.
# 3. Call `E.backward()`, and print `model.layers[1].neurons[0].w[0].grad`. Find it in the table.
#
# The answers are in `demos/answers/02.md`.
#
# ## Next
#
# Read `tests/test_01_chain_rule.py`.
#
# Go on to lesson 3, `demos/03_activations.py`.
#
# Further reading: `tests/test_00_one_page.py` and `tests/test_03_seeing.py`.
