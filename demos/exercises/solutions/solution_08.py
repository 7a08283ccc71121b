"""A solution to 08_momentum.py."""


def update(w: float, grad: float, v: float, lr: float, momentum: float) -> tuple[float, float]:
    v = momentum * v + grad
    return w - lr * v, v
