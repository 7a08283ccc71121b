"""softmax and cross-entropy on arrays, along the last axis. Each is a single node.

>>> softmax(np.log([[1.0, 3.0], [2.0, 2.0]]))
array([[0.25, 0.75],
       [0.5 , 0.5 ]])
"""

import numpy as np

from ..training.loss_checks import check_classes
from . import quick
from .arrays import Array
from .shapes import Rules, WholeOp
from .tensor import Tensor


def _softmax(z: Array) -> Array:
    tops = quick.rows(z).T.copy().max(axis=0)  # as z.max(axis=-1), which is slow on short rows
    e: Array = np.exp(z - tops.reshape(*z.shape[:-1], 1))
    e /= quick.total(e, axis=-1, keepdims=True)
    return e


def _softmax_slopes(p: Array, z: Array) -> Rules:
    """∂pᵢ/∂zⱼ is pᵢ(1 − pⱼ) for i = j, and −pᵢpⱼ otherwise. So zⱼ gets pⱼ(gⱼ − Σᵢ gᵢpᵢ)."""
    return (lambda g: p * (g - quick.total(g * p, axis=-1, keepdims=True)),)


SOFTMAX = WholeOp("softmax", _softmax, _softmax_slopes)


def softmax(z: Tensor | Array) -> Tensor | Array:
    p = Tensor.record(SOFTMAX, (z,))
    return p if isinstance(z, Tensor) else p.data


# The loss and its slopes share most of their work, so both are found first and handed over.
# The loss is one number, so its slope need be no function: it is an array, to multiply g by.
CROSS_ENTROPY = WholeOp(
    "cross entropy", lambda z, loss, slopes: loss, lambda y, z, loss, slopes: (slopes,)
)


@np.errstate(all="ignore")
def cross_entropy(z: Tensor | Array, classes: Array) -> Tensor | float:
    """The mean over the examples of ln Σ e^zⱼ − z_k, where k is the true class.

    By zⱼ, the slope of ln Σ e^z is softmax(z)ⱼ, and that of −z_k is −1 at j = k. So the gradient
    is what the model believes, minus the truth.
    """
    numbers, N = z._numbers() if isinstance(z, Tensor) else z, classes.size
    columns = numbers.reshape(N, -1).T.copy()  # one example in each: NumPy sums those faster
    truth = np.arange(float(len(columns)))[:, None] == classes.ravel()
    if np.count_nonzero(truth) != N:
        check_classes(classes, len(columns))
    columns -= np.maximum.reduce(columns)
    e = np.exp(columns)
    totals = np.add.reduce(e)
    loss = np.add.reduce(np.log(totals) - columns[truth]) / N  # a sum, so their order is no matter
    e /= totals
    e -= truth
    slopes = (e / N).T.reshape(numbers.shape)
    node = Tensor.record(CROSS_ENTROPY, (z,), loss, slopes)
    return node if isinstance(z, Tensor) else node.item()
