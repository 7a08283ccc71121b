"""Optimizers turn gradients into a step. Each rule is written once, for floats and arrays alike.

>>> from micrograd_nn import Value
>>> w = Value(1.0)
>>> (w * w).backward()
>>> SGD([w], lr=0.25).step()
>>> w.data
0.5
"""

from collections.abc import Iterable
from typing import Any

from .checks import arguments
from .checks.inputs import is_array, is_finite
from .packing import Packed, Unpacked


class Optimizer:
    """Holds the parameters, and what the rule remembers about each from step to step."""

    def __init__(self, params: Iterable[Any], lr: float, weight_decay: float) -> None:
        self.params = arguments.parameters(params)
        self.lr = lr
        self.weight_decay = arguments.rate(weight_decay, "weight_decay")
        arrays = is_array(self.params[0])
        self.layout = Packed([p.data for p in self.params]) if arrays else Unpacked()
        self.steps = 0
        self.memory: list[Any] = []

    @property
    def lr(self) -> float:
        """The learning rate, which may be changed between steps."""
        return self._lr

    @lr.setter
    def lr(self, lr: float) -> None:
        self._lr = arguments.rate(lr, "lr")

    def update(self, w: Any, g: Any) -> tuple[Any, ...]:
        """From a weight, its gradient and the memory: the new weight, then the new memory."""
        raise NotImplementedError

    def step(self) -> None:
        """Move every parameter, or, if any would overflow, none."""
        weights = self.layout.pack([p.data for p in self.params])
        grads = self.layout.pack([p.grad for p in self.params])
        new_weights, new_memory = [], []
        with self.layout.quiet():
            for i, w in enumerate(weights):
                g = grads[i]
                if self.weight_decay:  # as if weight_decay · w²/2 were part of the loss
                    g = g + self.weight_decay * w
                w, *memory = self.update(w, g, *(self.memory[i] if self.memory else ()))
                if not (is_finite(w) and is_finite(memory[-1])):  # a huge g² hides in Adam's v
                    raise OverflowError(
                        f"A step of {type(self).__name__} with lr={self.lr} is too large for a "
                        "float, so no parameter was changed. Lower lr, or scale the data."
                    )
                new_weights.append(w)
                new_memory.append(memory)
        for p, data in zip(self.params, self.layout.unpack(new_weights), strict=True):
            p.data = data
        self.memory, self.steps = new_memory, self.steps + 1

    def zero_grad(self) -> None:
        for p in self.params:
            p.zero_grad()


class SGD(Optimizer):
    """Gradient descent: v ← momentum · v + g, then w ← w − lr · v."""

    def __init__(
        self, params: Iterable[Any], lr: float, momentum: float = 0.0, weight_decay: float = 0.0
    ) -> None:
        super().__init__(params, lr, weight_decay)
        self.momentum = arguments.rate(momentum, "momentum")

    def update(self, w: Any, g: Any, v: Any = 0.0) -> tuple[Any, ...]:
        v = self.momentum * v + g
        return w - self.lr * v, v


class Adam(Optimizer):
    """Divides the running mean of g by the root of that of g², so each weight moves about lr."""

    def __init__(
        self, params: Iterable[Any], lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999), eps: float = 1e-8, weight_decay: float = 0.0,
    ) -> None:  # fmt: skip
        super().__init__(params, lr, weight_decay)
        self.betas = tuple(arguments.rate(beta, "Each of the betas", below=1) for beta in betas)
        self.eps = arguments.rate(eps, "eps")

    def update(self, w: Any, g: Any, m: Any = 0.0, v: Any = 0.0) -> tuple[Any, ...]:
        (beta1, beta2), t = self.betas, self.steps + 1
        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * g * g
        # Both means start from 0, so after t steps they are too small by a factor 1 − βᵗ.
        fix_m, fix_root = 1 - beta1**t, (1 - beta2**t) ** 0.5
        # lr · (m / fix_m) / (√v / fix_root + eps), with the plain numbers multiplied out first.
        return w - self.lr * fix_root / fix_m * m / (v**0.5 + self.eps * fix_root), m, v
