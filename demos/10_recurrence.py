# %% [markdown]
# # Lesson 10: recurrent neural networks
#
# **How can a neural network remember its earlier inputs?**
#
# So far, all our networks have been *feedforward* networks: numbers flowed in one direction, from
# the inputs to the outputs, and each example was processed separately. Now we let the output of a
# neuron lead back to its own input, either directly or through other neurons. Such a loop is called
# a *cycle*, and a network that has a cycle is a *recurrent neural network* (RNN).
#
# An RNN reads a *sequence* of inputs, one at each *time step*. A neuron cannot use its own output
# before it has computed that output, so we need a rule: an edge that is part of a cycle carries the
# value from the previous time step. At the first time step, the edge carries 0.
#
# ## A memory built by hand
#
# The neuron q below has three inputs: "set", "reset" and its own previous output. It outputs 1 if
# "set" is 1 or if its previous output was 1. However, it always outputs 0 when "reset" is 1. In
# electronics, this circuit is called a latch.
#
# To build a `Network`, we give the names of its inputs, a dictionary of its neurons, and the names
# of its outputs. Each neuron comes with a list of the names that it reads. The method `run` gives
# the network a sequence.

# %%
import random

import matplotlib.pyplot as plt
from common import show, start

from micrograd_nn import Adam, Network, Neuron, bce_with_logits
from micrograd_nn.viz import draw, plot_learning_curves

random.seed(start(__name__).seed)

hold = Neuron.from_weights([1, -2, 1], 0.5, "heaviside")
latch = Network(["set", "reset"], {"q": (hold, ["set", "reset", "q"])}, ["q"])
sets, resets = [0, 1, 0, 0, 0, 0, 0, 1, 0], [0, 0, 0, 0, 1, 0, 0, 0, 0]
states = [int(q.data) for q in latch.run(zip(sets, resets))]
print(f"set    {sets}\nreset  {resets}\nq      {states}")
show(draw(latch), "10_latch.png")

# %% [markdown]
# The output of q stays at 1 after "set" has returned to 0, because q receives its own output. So
# this neuron stores one bit of memory.
#
# ## A memory that is learned
#
# Now we train an RNN to echo its input. It reads a sequence of random signs, +1 or −1, and at each
# time step it must output the sign that it read two steps earlier. The network has five hidden tanh
# neurons. Each of them reads the current input and the previous outputs of all five. These five
# outputs are the network's memory, and are called its *hidden state*. A sixth neuron reads the
# hidden state, and outputs a logit for the class "the sign was +1". The loss, `bce_with_logits`, is
# the binary cross-entropy of lesson 7 with the sigmoid built in.
#
# The backward pass needs nothing new. The Values of each time step are computed from the Values of
# the previous step, so the forward pass builds one computational graph for the whole sequence. This
# is called *unrolling* the network. Each weight is used at every time step, so its gradient is the
# sum of the contributions from all the steps. Backpropagation on the unrolled graph is called
# *backpropagation through time*.

# %%
DELAY, LENGTH, NEURONS = 2, 8, 5
hidden = [f"h{i}" for i in range(NEURONS)]
neurons = {name: (Neuron(1 + len(hidden)), ["x", *hidden]) for name in hidden}
neurons["echo"] = (Neuron(len(hidden), "identity"), hidden)
net = Network(["x"], neurons, ["echo"])


def random_signs(length: int) -> list[int]:
    return [random.choice([-1, 1]) for _ in range(length)]


optimizer, losses = Adam(net.parameters(), lr=0.03), []
for _ in range(300):
    batch = [random_signs(LENGTH) for _ in range(8)]
    logits = [net.run(xs)[DELAY:] for xs in batch]  # the first steps have nothing to echo
    targets = [[x > 0 for x in xs[:-DELAY]] for xs in batch]
    loss = bce_with_logits(logits, targets)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    losses.append(loss.data)

# %% [markdown]
# The network was trained only on sequences of length 8. But every time step uses the same weights,
# so we can run it on a sequence of any length. The signs are random, so a model without memory
# could only guess, and its accuracy would be about 50%.

# %%
xs = random_signs(1000)
predictions = [1 if logit > 0 else -1 for logit in net.run(xs)]
accuracy = sum(sign == x for sign, x in zip(predictions[DELAY:], xs)) / (len(xs) - DELAY)
print(
    f"\nAfter training on length {LENGTH}, the accuracy on a sequence of 1,000 is {accuracy:.1%}."
)

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), width_ratios=[1, 2])
plot_learning_curves(losses, left).set(title="Training loss", xlabel="mini-batch")
steps = range(960, 1000)
right.step(steps, [xs[t] + 3 for t in steps], where="mid", color="#0072B2")
right.step(steps, [predictions[t] for t in steps], where="mid", color="#D55E00")
right.set_yticks([-1, 1, 2, 4], ["output −1", "output +1", "input −1", "input +1"])
right.set(title=f"The output should repeat the input {DELAY} steps later", xlabel="time step")
show(figure, "10_echo.png")

# %% [markdown]
# To echo its input, the network must store all the signs that it has read but not yet repeated, and
# pass them on from each time step to the next. Its hidden state has only five numbers, which limits
# how far back it can remember. Lesson 13 shows a model that can look at earlier inputs directly.
#
# ## Try it
#
# 1. Set `LENGTH` to 20 and `DELAY` to 7. Can five neurons remember that far back?
# 2. An unrolled RNN is like a deep network with one layer for each time step. So you might think
#    that the mistakes in item 1 are caused by the vanishing gradients of lesson 9. Keep the
#    settings of item 1, and set `NEURONS` to 12. Was the depth the problem?
# 3. Choose the weights of one "identity" neuron by hand, so that its output is the sum of all the
#    inputs that it has read so far.
#
# The answers are in `demos/answers/10.md`.
#
# ## Next
#
# Read all of `tests/test_10_graphs_of_neurons.py`. It builds small feedforward and recurrent
# networks by hand. In the three tests of recurrent networks, follow the numbers one time step at a
# time, and notice which edges carry a value from the previous step.
#
# Go on to lesson 11, `demos/11_digits.py`.
#
# Further reading: `micrograd_nn/network.py`.
