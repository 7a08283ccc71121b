"""Checks exercise 14. The answer receives a model that records every row that is passed to it."""

from copy import deepcopy
from functools import partial
from itertools import groupby
from typing import Any

from micrograd_nn import Model, Neuron, Value, bce_with_logits, sigmoid

from .cases import MODIFIED, Mistake, Names, case, close, expect, general_hint, numbers, rng, show
from .check_07 import check_assigned, check_one_example, descend, descent_slips
from .own_work import answer

WEIGHTS, BIAS = [0.3, -0.2], 0.1
Row = tuple[float, ...]


class Spy(Model):
    """A sigmoid neuron that runs the student's function on itself, and records every call.

    A row counts as a training row if a backward pass has reached its logit z.
    """

    def __init__(self, names: Names, name: str, *args: object) -> None:
        self.neuron = Neuron.from_weights(WEIGHTS, BIAS, "identity")
        self.calls: list[tuple[Row, Value, list[float]]] = []  # (x, z, current parameters)
        self.result = answer(names, name, {"fit"})(self, *(given := deepcopy(args)))
        if given != args:
            raise Mistake(MODIFIED)
        self.labels = {x: int(z.grad < 0) for x, z, _ in self.calls if z.grad}  # z.grad ∝ p − label
        if not self.labels:
            raise Mistake("The model has received no gradients. Call `.backward()` on its loss.")

    def forward(self, x: Any) -> Value:
        check_one_example(x)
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
        with case(f"held_out_score on 42 rows, with held_out={held_out}. (`descend` is correct.)"):
            evaluation(names, X, y, held_out)


def minibatches(spy: Spy, labels: dict[Row, int], size: int) -> None:
    check_assigned([p.data for p in spy.parameters()], [*WEIGHTS, BIAS])
    steps = groupby([call for call in spy.calls if call[1].grad], key=lambda call: call[2])
    batches = [[x for x, _, _ in calls] for _, calls in steps]
    sizes = [min(size, len(labels) - start) for start in range(0, len(labels), size)]
    hint = "Your mini-batches have the wrong sizes. These are the numbers of rows in each update:"
    expect([*map(len, batches)], sizes * 3, hint)
    epochs = [batches[i * len(sizes) : (i + 1) * len(sizes)] for i in range(3)]
    if any({x for batch in epoch for x in batch} != labels.keys() for epoch in epochs):
        raise Mistake("Each epoch must use every row of X exactly once, but one of yours does not.")
    if epochs[0] == epochs[1] == epochs[2]:
        raise Mistake("Every epoch has the same mini-batches. Shuffle the rows in each epoch.")
    if spy.labels != labels:
        raise Mistake(
            "For some rows, the gradient moves the output away from the correct label. "
            "Does each row still have its own label after you shuffle?"
        )
    data = [(batch, [labels[x] for x in batch]) for batch in batches]
    right = partial(descend, [([WEIGHTS], [BIAS])], data, size / 10, loss=bce_with_logits)
    got, slips = [p.data for p in spy.parameters()], descent_slips(right, bce_with_logits)
    hint = next((why for why in slips if close(got, slips[why]())), "The parameters are wrong.")
    expect(got, right(), f"The mini-batches are correct. {hint}")


def evaluation(names: Names, X: list[list[float]], y: list[int], held_out: list[int]) -> None:
    spy, seen = Spy(names, "held_out_score", X, y, held_out), {*range(len(X))} - {*held_out}
    for j, column in enumerate(zip(*spy.labels)):
        if not 0.3 < (width := max(column) - min(column)) < 20:
            raise Mistake(
                f"Feature {j} is not standardized. When it reaches the model, its largest and "
                f"smallest values differ by {width:.3g}."
            )
    if len(spy.labels) != len(seen):
        raise Mistake(f"You train on {len(spy.labels)} rows, but the training set has {len(seen)}.")
    rows = scaled_like([*spy.labels], X, seen)
    trained = sorted((*x, label) for x, label in spy.labels.items())
    if not close(trained, sorted((*rows[i], y[i]) for i in seen)):
        raise Mistake("You must train on the standardized training rows, each with its own label.")

    moved = [x if i in seen else [3 * cell for cell in x] for i, x in enumerate(X)]
    again = Spy(names, "held_out_score", moved, y, held_out)
    if not close(sorted(again.labels), sorted(spy.labels)):
        raise Mistake(
            "Data leakage: when the test set changes, your standardized training rows change too. "
            "Compute the mean and the standard deviation from the training set only."
        )

    final = [p.data for p in spy.parameters()]
    asked = {x: now == final for x, _, now in spy.calls[::-1] if x not in spy.labels}
    if not asked:
        raise Mistake("You call the model only on training rows, and never on the test set.")
    if not all(asked.values()):
        raise Mistake("Data leakage: the model sees a test row before its training has ended.")
    for i in held_out:
        if not any(close(x, rows[i]) for x in asked):
            raise Mistake(
                f"The model never receives test row {i} standardized in the same way as the "
                f"training set. That row should be {show(rows[i])}."
            )

    hits = [(spy.neuron(x).data > 0) == label for x, label in zip(rows, y)]
    groups = {"the test set": held_out, "the training set": seen, "all rows": range(len(X))}
    scores = {name: sum(hits[i] for i in group) / len(group) for name, group in groups.items()}
    hints = [f"That is the accuracy on {on}." for on in scores if close(spy.result, scores[on])]
    if close(spy.result, (accuracy := scores["the test set"]) * len(held_out)):
        hints.append("That is the number of correct predictions. Return their fraction instead.")
    expect(spy.result, accuracy, [*hints, general_hint(spy.result, accuracy)][0])


def scaled_like(inputs: list[Row], X: list[list[float]], seen: set[int]) -> list[Row]:
    """Find the scaling that turned the training rows into `inputs`, and apply it to all of X."""
    columns = []
    for theirs, column in zip(zip(*inputs), zip(*X)):
        low, high = min(column[i] for i in seen), max(column[i] for i in seen)
        stretch = (max(theirs) - min(theirs)) / (high - low)
        columns.append([min(theirs) + stretch * (cell - low) for cell in column])
    return list(zip(*columns))
