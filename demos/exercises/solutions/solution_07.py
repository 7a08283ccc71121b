"""A solution to 07_training_step.py."""

from typing import Any

from micrograd_nn import MLP, mse


def step(model: MLP, X: Any, y: Any, lr: float) -> None:
    loss = mse([model(x) for x in X], y)
    model.zero_grad()
    loss.backward()
    for p in model.parameters():
        p.data -= lr * p.grad
