"""A solution to 14_held_out_score.py."""

import random
from statistics import mean, pstdev

from micrograd_nn import Model, bce

Rows = list[list[float]]


def descend(model: Model, X: Rows, y: list[int], lr: float, batch_size: int, epochs: int) -> None:
    rows = list(range(len(X)))  # we shuffle the row numbers, so each row keeps its label
    for _ in range(epochs):
        random.shuffle(rows)
        for start in range(0, len(rows), batch_size):
            batch = rows[start : start + batch_size]
            loss = bce([model(X[i]) for i in batch], [y[i] for i in batch])
            model.zero_grad()
            loss.backward()
            for p in model.parameters():
                p.data -= lr * p.grad


def held_out_score(model: Model, X: Rows, y: list[int], held_out: list[int]) -> float:
    seen = [i for i in range(len(X)) if i not in held_out]
    columns = list(zip(*[X[i] for i in seen]))  # only the training set, to avoid data leakage
    means, stds = [mean(c) for c in columns], [pstdev(c) for c in columns]
    scaled = [[(cell - m) / s for cell, m, s in zip(x, means, stds)] for x in X]
    descend(model, [scaled[i] for i in seen], [y[i] for i in seen], 0.5, 8, 20)
    right = [(model(scaled[i]).data > 0.5) == y[i] for i in held_out]
    return float(sum(right) / len(right))
