"""Softmax and cross-entropy on arrays, along the last axis. Each is a single node in the graph.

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
    tops = quick.rows(z).T.copy().max(axis=0)  # like z.max(axis=-1), but faster on short rows
    e: Array = np.exp(z - tops.reshape(*z.shape[:-1], 1))
    e /= quick.total(e, axis=-1, keepdims=True)
    return e


def _softmax_slopes(p: Array, z: Array) -> Rules:
    """∂pᵢ/∂zⱼ is pᵢ(1 − pⱼ) if i = j, and otherwise −pᵢpⱼ. So zⱼ has gradient pⱼ(gⱼ − Σᵢ gᵢpᵢ)."""
    return (lambda g: p * (g - quick.total(g * p, axis=-1, keepdims=True)),)


SOFTMAX = WholeOp("softmax", _softmax, _softmax_slopes)


def softmax(z: Tensor | Array) -> Tensor | Array:
    p = Tensor.record(SOFTMAX, (z,))
    return p if isinstance(z, Tensor) else p.data


# The loss and its slopes share most of their computation, so both are computed first and passed in.
# The loss is a single number, so its slope need not be a function: it is an array to multiply g by.
CROSS_ENTROPY = WholeOp(
    "cross entropy", lambda z, loss, slopes: loss, lambda y, z, loss, slopes: (slopes,)
)


@np.errstate(all="ignore")
def cross_entropy(z: Tensor | Array, classes: Array) -> Tensor | float:
    """The mean of ln Σ e^zⱼ − z_k over the examples, where k is the correct class.

    The derivative of ln Σ e^z with respect to zⱼ is softmax(z)ⱼ, and the derivative of −z_k is −1
    if j = k. So the gradient is the predicted probabilities minus the one-hot encoded class.
    """
    numbers, N = z._numbers() if isinstance(z, Tensor) else z, classes.size
    columns = numbers.reshape(N, -1).T.copy()  # one example per column, which NumPy sums faster
    truth = np.arange(float(len(columns)))[:, None] == classes.ravel()
    if np.count_nonzero(truth) != N:
        check_classes(classes, len(columns))
    columns -= np.maximum.reduce(columns)
    e = np.exp(columns)
    totals = np.add.reduce(e)
    loss = np.add.reduce(np.log(totals) - columns[truth]) / N  # order does not matter in a sum
    e /= totals
    e -= truth
    slopes = (e / N).T.reshape(numbers.shape)
    node = Tensor.record(CROSS_ENTROPY, (z,), loss, slopes)
    return node if isinstance(z, Tensor) else node.item()
