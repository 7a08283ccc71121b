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
# The library can show this as a table (`explain`), a picture (`draw`) and a page to click through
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
# This neuron computes z = w[0]·x0 + w[1]·x1 − b, and the library records that whole sum as one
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
# A *layer* is several neurons that read the same inputs. In a *network* of layers, the outputs of
# one layer are the inputs of the next. Such a network is also called an MLP (multi-layer
# perceptron), and every layer but the last is called *hidden*.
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
# half the sum of the squared misses. A layer's table of weights is called A, so A2[0][1] is weight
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
# ## Try it
#
# 1. Work out the table for `a * a + a` on paper, and then print it. How many paths does a have?
# 2. `draw(y, answers=False)` shows only what is stored in each `.grad`, which is 0 so far. Work
#    them out by hand, then call `y.backward()` and draw it again.
# 3. Call `E.backward()`, and print `model.layers[1].neurons[0].w[0].grad`. Find it in the table.
#
# ## Next
#
# You are ready for the library's own engine. Read `micrograd_nn/value.py`, `micrograd_nn/ops.py`
# and `micrograd_nn/graph.py`, in that order. Then read `tests/test_01_chain_rule.py`,
# `tests/test_02_operations.py` and `tests/test_03_seeing.py`. Each test is a true sentence, with
# its demonstration.
