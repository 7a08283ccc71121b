"""Custom models for the benchmarks. The same code runs on our Tensors and on PyTorch's."""

from collections.abc import Callable
from typing import Any

import numpy as np

SYMBOLS = 27
Forward = Callable[[Any], Any]


class Library:
    """A common interface to the few functions that differ between the two libraries."""

    def __init__(self, engine: str) -> None:
        self.rng, self.parameters = np.random.default_rng(0), list[Any]()
        self.leaf: Any
        self.array: Any
        self.softmax: Any
        self.stack: Any
        self.loss: Any
        self.Adam: Any
        if engine == "ours":
            from micrograd_nn import Adam, cross_entropy, softmax
            from micrograd_nn.tensor import Tensor, stack

            self.leaf, self.array, self.softmax = Tensor, np.asarray, softmax
            self.stack, self.loss, self.Adam = stack, cross_entropy, Adam
        else:
            import torch

            self.leaf, self.array = lambda a: torch.tensor(a, requires_grad=True), torch.tensor
            self.softmax, self.stack = lambda z: z.softmax(-1), torch.stack
            self.loss, self.Adam = torch.nn.functional.cross_entropy, torch.optim.Adam

    def weights(self, *shape: int) -> Any:
        self.parameters.append(self.leaf(self.rng.normal(0, shape[0] ** -0.5, shape)))
        return self.parameters[-1]


def embedding_mlp(lib: Library, context: int, hidden: int) -> Forward:
    E, W1, b1 = lib.weights(SYMBOLS, 10), lib.weights(10 * context, hidden), lib.weights(hidden)
    W2, b2 = lib.weights(hidden, SYMBOLS), lib.weights(SYMBOLS)
    return lambda x: (E[x].reshape(len(x), -1) @ W1 + b1).tanh() @ W2 + b2


def transformer(lib: Library, length: int, width: int) -> Forward:
    E, place = lib.weights(SYMBOLS, width), lib.weights(length, width)
    Q, K, V, O = (lib.weights(width, width) for _ in range(4))
    W1, b1 = lib.weights(width, 4 * width), lib.weights(4 * width)
    W2, b2, out = lib.weights(4 * width, width), lib.weights(width), lib.weights(width, SYMBOLS)
    norms = [(lib.weights(width), lib.weights(width)) for _ in range(2)]
    mask = lib.array(np.triu(np.full((length, length), -1e9), k=1))

    def layer_norm(h: Any, gain: Any, shift: Any) -> Any:
        h = h - h.mean(axis=-1, keepdims=True)
        return h / ((h**2).mean(axis=-1, keepdims=True) + 1e-5).sqrt() * gain + shift

    def forward(x: Any) -> Any:
        h = E[x] + place
        u = layer_norm(h, *norms[0])
        h = h + lib.softmax((u @ Q) @ (u @ K).mT / width**0.5 + mask) @ (u @ V) @ O
        h = h + (layer_norm(h, *norms[1]) @ W1 + b1).relu() @ W2 + b2
        return (h @ out).reshape(-1, SYMBOLS)

    return forward


def recurrent(lib: Library, steps: int, width: int) -> Forward:
    E, U, W = lib.weights(SYMBOLS, width), lib.weights(width, width), lib.weights(width, width)
    b, out = lib.weights(width), lib.weights(width, SYMBOLS)

    def forward(x: Any) -> Any:
        e, states = E[x], [lib.array(np.zeros((len(x), width)))]
        for t in range(steps):
            states.append((e[:, t] @ U + states[-1] @ W + b).tanh())
        return (lib.stack(states[1:], 1) @ out).reshape(-1, SYMBOLS)

    return forward


def training_step(
    engine: str, name: str, batch: int, length: int, width: int
) -> Callable[[], float]:
    """Return a function that takes one Adam step. Both libraries get the same weights and data."""
    lib = Library(engine)
    forward = globals()[name](lib, length, width)
    x = lib.array(lib.rng.integers(SYMBOLS, size=(batch, length)))
    y = lib.array(lib.rng.integers(SYMBOLS, size=len(forward(x))))
    optimizer = lib.Adam(lib.parameters)

    def step() -> float:
        optimizer.zero_grad()
        loss = lib.loss(forward(x), y)
        loss.backward()
        optimizer.step()
        return float(loss.item())

    return step
