# %% [markdown]
# # Lesson 10: a cycle is a memory
#
# **How can a network remember what it saw a moment ago?**
#
# So far every network was *feed-forward*: numbers flowed one way, and each example stood alone.
# Now let a neuron's output lead back to its own input, directly or through others. Such a loop is
# a *cycle*, and a network that has one is *recurrent*.
#
# It reads a *sequence*, one input in each step of time. A neuron cannot wait for its own output, so
# we need one rule: an edge on a cycle carries the value from the step before, and 0 at the start.
#
# ## A memory built by hand
#
# This neuron, q, fires if "set" is on or if it fired in the step before, unless "reset" is on.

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
# q stays on after "set" has gone, because it feeds itself. That is one bit of memory.
#
# ## A memory that is learned
#
# The task is an echo: read random signs, +1 or −1, and say what the sign was two steps ago. Five
# tanh neurons each read the input and all five. A sixth reads those five, and gives a logit for
# "it was +1". `bce_with_logits` is lesson 7's loss with the sigmoid built in.
#
# The backward pass needs nothing new. Each step's Values are made from those of the step before,
# so one graph spans the whole sequence. A weight is used in every step, and where paths meet,
# gradients add. This is called *backpropagation through time*.

# %%
DELAY, LENGTH, NEURONS = 2, 8, 5
memory = [f"h{i}" for i in range(NEURONS)]
neurons = {name: (Neuron(1 + len(memory)), ["x", *memory]) for name in memory}
neurons["echo"] = (Neuron(len(memory), "identity"), memory)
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
# It has only ever seen sequences of 8. But every step uses the same weights, so we can run it on
# a sequence of any length. The signs are random, so without a memory it could only guess, and would
# get half of them right.

# %%
xs = random_signs(1000)
answers = [1 if logit > 0 else -1 for logit in net.run(xs)]
accuracy = sum(answer == x for answer, x in zip(answers[DELAY:], xs)) / (len(xs) - DELAY)
print(f"\nTrained on sequences of {LENGTH}, it echoes {accuracy:.1%} of a sequence of 1,000.")

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), width_ratios=[1, 2])
plot_learning_curves(losses, left).set(title="Training through time", xlabel="batch")
steps = range(960, 1000)
right.step(steps, [xs[t] + 3 for t in steps], where="mid", color="#0072B2")
right.step(steps, [answers[t] for t in steps], where="mid", color="#D55E00")
right.set_yticks([-1, 1, 2, 4], ["output −1", "output +1", "input −1", "input +1"])
right.set(title=f"The output should be the input, {DELAY} steps later", xlabel="step")
show(figure, "10_echo.png")

# %% [markdown]
# To echo, the network must hold all the signs that are still to be said, and pass them on in every
# step. It has only five numbers to hold them in, and that limits how far back it can remember.
# Lesson 13 shows a model that can look back directly.
#
# ## Try it
#
# 1. Set `LENGTH` to 20, and `DELAY` to 7. Can five neurons remember that far back?
# 2. A recurrent network is as deep as its sequence is long, so you might blame that failure on
#    lesson 9's vanishing gradients. Keep the delay of 7, and set `NEURONS` to 12. Was it the depth?
# 3. Build by hand one "identity" neuron whose output is the sum of all its inputs so far.
#
# The answers are in `demos/answers/10.md`.
#
# ## Next
#
# Read `tests/test_10_graphs_of_neurons.py`.
#
# Go on to lesson 11, `demos/11_digits.py`.
#
# Further reading: `micrograd_nn/network.py`.
