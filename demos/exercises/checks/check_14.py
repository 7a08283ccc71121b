"""Minibatches, and a held-out score. The model that the answer is given notes all that it sees."""

from copy import deepcopy
from functools import partial
from itertools import groupby
from typing import Any

from micrograd_nn import Model, Neuron, Value, bce_with_logits, sigmoid

from .cases import Mistake, Names, case, close, expect, numbers, rng, show
from .check_07 import check_assigned, descend, descent_slips
from .own_work import answer

WEIGHTS, BIAS = [0.3, -0.2], 0.1
Row = tuple[float, ...]


class Spy(Model):
    """A sigmoid neuron. It was trained on a row if a backward pass reached that row's logit z."""

    def __init__(self, names: Names, name: str, *args: object) -> None:
        self.neuron = Neuron.from_weights(WEIGHTS, BIAS, "identity")
        self.calls: list[tuple[Row, Value, list[float]]] = []  # x, z and the parameters then
        self.result = answer(names, name, {"fit"})(self, *(given := deepcopy(args)))
        if given != args:
            raise Mistake("Leave the arguments as they are: they have changed.")
        self.labels = {x: int(z.grad < 0) for x, z, _ in self.calls if z.grad}  # z.grad ∝ p − label
        if not self.labels:
            raise Mistake("No backward pass has reached the model that you were given.")

    def forward(self, x: Any) -> Value:
        row = tuple(cell.data if isinstance(cell, Value) else cell for cell in x)
        self.calls.append((row, z := self.neuron(x), [p.data for p in self.parameters()]))
        return sigmoid(z)

    def parameters(self) -> list[Value]:
        return self.neuron.parameters()


def check(names: Names) -> None:
    for n, size in [(10, 4), (12, 3), (11, 2)]:
        X, y = [[i / 10, *numbers(1)] for i in range(n)], rng.sample([0, 1] * 6, n)
        with case(f"descend(model, {X}, {y}, lr={(lr := size / 10)}, batch_size={size}, epochs=3)"):
            minibatches(Spy(names, "descend", X, y, lr, size, 3), dict(zip(map(tuple, X), y)), size)
    for _ in range(3):
        X = [[rng.uniform(100, 900), rng.uniform(0.01, 0.03)] for _ in range(42)]
        y, held_out = [int(a + rng.gauss(0, 250) > 500) for a, _ in X], rng.sample(range(42), 11)
        with case(f"`descend` is right. held_out_score on 42 rows, with held_out={held_out}"):
            honesty(names, X, y, held_out)


def minibatches(spy: Spy, labels: dict[Row, int], size: int) -> None:
    check_assigned([p.data for p in spy.parameters()], [*WEIGHTS, BIAS])
    steps = groupby([call for call in spy.calls if call[1].grad], key=lambda call: call[2])
    batches = [[x for x, _, _ in calls] for _, calls in steps]
    sizes = [min(size, len(labels) - start) for start in range(0, len(labels), size)]
    expect([*map(len, batches)], sizes * 3, "These are the numbers of rows between your updates.")
    epochs = [batches[i * len(sizes) : (i + 1) * len(sizes)] for i in range(3)]
    if any({x for batch in epoch for x in batch} != labels.keys() for epoch in epochs):
        raise Mistake("An epoch must use every row of X once, and one of yours does not.")
    if epochs[0] == epochs[1] == epochs[2]:
        raise Mistake("Every epoch has the same batches. Shuffle the rows anew for each.")
    if spy.labels != labels:
        raise Mistake("Some rows pull the model's output away from their own label.")
    data = [(batch, [labels[x] for x in batch]) for batch in batches]
    right = partial(descend, [([WEIGHTS], [BIAS])], data, size / 10, loss=bce_with_logits)
    got, slips = [p.data for p in spy.parameters()], descent_slips(right, bce_with_logits)
    hint = next((why for why in slips if close(got, slips[why]())), "The parameters end up wrong.")
    expect(got, right(), f"The batches are right. {hint}")


def honesty(names: Names, X: list[list[float]], y: list[int], held_out: list[int]) -> None:
    spy, seen = Spy(names, "held_out_score", X, y, held_out), {*range(len(X))} - {*held_out}
    for j, column in enumerate(zip(*spy.labels)):
        if not 0.3 < (spread := max(column) - min(column)) < 20:
            raise Mistake(f"Column {j} reaches the model with a range of {spread:.3g}. Scale it.")
    if len(spy.labels) != len(seen):
        raise Mistake(f"You train on {len(spy.labels)} rows, and {len(seen)} are not held out.")
    rows = scaled_like([*spy.labels], X, seen)
    trained = sorted((*x, label) for x, label in spy.labels.items())
    if not close(trained, sorted((*rows[i], y[i]) for i in seen)):
        raise Mistake("What you train on is not the training rows, scaled, with their own labels.")

    moved = [x if i in seen else [3 * cell for cell in x] for i, x in enumerate(X)]
    again = Spy(names, "held_out_score", moved, y, held_out)
    if not close(sorted(again.labels), sorted(spy.labels)):
        raise Mistake("A leak: when the held-out rows change, so does the training rows' scaling.")

    final = [p.data for p in spy.parameters()]
    asked = {x: now == final for x, _, now in spy.calls[::-1] if x not in spy.labels}
    if not asked:
        raise Mistake("The model is never asked about a held-out row, only about training rows.")
    if not all(asked.values()):
        raise Mistake("A leak: the model sees a held-out row before its training has ended.")
    for i in held_out:
        if not any(close(x, rows[i]) for x in asked):
            raise Mistake(f"The model never sees row {i} on the training scale: {show(rows[i])}.")

    hits = [(spy.neuron(x).data > 0) == label for x, label in zip(rows, y)]
    groups = {"the held-out rows": held_out, "the training rows": seen, "all rows": range(len(X))}
    scores = {name: sum(hits[i] for i in group) / len(group) for name, group in groups.items()}
    hints = [f"That is the accuracy on {on}." for on in scores if close(spy.result, scores[on])]
    expect(spy.result, scores["the held-out rows"], [*hints, "That result is wrong."][0])


def scaled_like(inputs: list[Row], X: list[list[float]], seen: set[int]) -> list[Row]:
    """All of X, with each column shifted and stretched as it was to turn X[seen] into `inputs`."""
    columns = []
    for theirs, column in zip(zip(*inputs), zip(*X)):
        low, high = min(column[i] for i in seen), max(column[i] for i in seen)
        stretch = (max(theirs) - min(theirs)) / (high - low)
        columns.append([min(theirs) + stretch * (cell - low) for cell in column])
    return list(zip(*columns))
