"""Lesson 10: a cycle is a memory. An edge on a cycle carries the previous step's value."""

import random

import matplotlib.pyplot as plt
from common import command_line, keep

from micrograd_nn import Adam, Network, Neuron, bce_with_logits
from micrograd_nn.viz import draw, plot_learning_curves

DELAY = 2


def random_signs(length: int) -> list[int]:
    return [random.choice([-1, 1]) for _ in range(length)]


def learn_to_echo() -> tuple[Network, list[float]]:
    """Train on sequences of 8 to say what the input was DELAY steps ago."""
    memory = [f"h{i}" for i in range(5)]
    neurons = {name: (Neuron(1 + len(memory)), ["x", *memory]) for name in memory}
    neurons["echo"] = (Neuron(len(memory), "identity"), memory)
    net = Network(["x"], neurons, ["echo"])

    optimizer, losses = Adam(net.parameters(), lr=0.03), []
    for _ in range(300):
        batch = [random_signs(8) for _ in range(8)]
        # One graph spans all the steps, so the ordinary backward() goes back through time.
        logits = [net.run(xs)[DELAY:] for xs in batch]
        loss = bce_with_logits(logits, [[x > 0 for x in xs[:-DELAY]] for xs in batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.data)
    return net, losses


def main() -> None:
    options = command_line(__doc__).parse_args()
    random.seed(options.seed)

    hold = Neuron.from_weights([1, -2, 1], 0.5, "heaviside")
    latch = Network(["set", "reset"], {"q": (hold, ["set", "reset", "q"])}, ["q"])
    sets, resets = [0, 1, 0, 0, 0, 0, 0, 1, 0], [0, 0, 0, 0, 1, 0, 0, 0, 0]
    states = [int(q.data) for q in latch.run(zip(sets, resets, strict=True))]
    print(f"A latch, built by hand:\n  set    {sets}\n  reset  {resets}\n  q      {states}")
    print("Notice: q stays on after 'set' has gone, because it feeds itself.\n")

    net, losses = learn_to_echo()
    xs = random_signs(1000)
    answers = [1 if logit > 0 else -1 for logit in net.run(xs)]
    right = sum(a == x for a, x in zip(answers[DELAY:], xs, strict=False)) / (len(xs) - DELAY)
    print(f"{net}\nTrained on sequences of 8, it echoes {right:.1%} of a sequence of 1,000.")
    print("Notice: every step uses the same weights, so the rule carries over to any length.")

    figure, (left, right_ax) = plt.subplots(1, 2, figsize=(14, 4.5), width_ratios=[1, 2])
    plot_learning_curves(losses, left).set(title="Training through time", xlabel="batch")
    steps = range(960, 1000)
    right_ax.step(steps, [xs[t] + 3 for t in steps], where="mid", color="#0072B2")
    right_ax.step(steps, [answers[t] for t in steps], where="mid", color="#D55E00")
    right_ax.set_yticks([-1, 1, 2, 4], ["output −1", "output +1", "input −1", "input +1"])
    right_ax.set(title=f"The output is the input, {DELAY} steps later", xlabel="step")
    keep(figure, options.out / "10_echo.png")
    keep(draw(latch), options.out / "10_latch.png")


if __name__ == "__main__":
    main()
