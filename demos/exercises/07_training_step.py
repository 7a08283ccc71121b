"""Exercise 7: one step of gradient descent. Do it after lesson 6.

X is a list of examples, and y holds the right output for each. `model(x)` is the model's output
for one example, and `mse(outputs, y)` is the *mean squared error*: the mean of (output − right)².

Find that error's gradient for each Value in `model.parameters()`. Then move each one against its
gradient, by `lr` (the *learning rate*) times as much. Use `.backward()`, but not `fit` or `SGD`.
Your function will be called several times in a row on the same model.

Other words are explained in docs/glossary.md.
"""

from typing import Any

from marking import mark

from micrograd_nn import MLP, mse  # noqa: F401


def step(model: MLP, X: Any, y: Any, lr: float) -> None:
    """Change the model's parameters in place."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(step)
