"""Binary cross-entropy for one example, computed so that it stays accurate near p = 0 and p = 1.

For a probability p and a target t, the loss is −t ln p − (1 − t) ln(1 − p). It is recorded as a
single operation, so `explain` and the diagrams show it as one step.

>>> from_probability(0.5, 1.0) == bce_of_logit(0.0, 1.0) == log(2.0)
True
"""

from typing import Any

from ..ops import Op, log, log1p, sigmoid, softplus
from ..support.backend import backend, is_tensor
from ..value import Node, Value


def from_probability(p: float, t: float) -> float:
    z: float | None = input_of(p, sigmoid)
    if z is not None:  # σ(40) is rounded to 1, but we can still find the 40 in the graph
        return bce_of_sigmoid(p, z, t)
    try:
        return bce_of_probability(p, t)
    except ValueError as error:
        raise ValueError(
            "bce is infinite, because a probability is exactly 0 or 1 and disagrees with its "
            "target. The argument order is bce(probabilities, targets), the reverse of the order "
            "in scikit-learn. If your order is correct, use bce_with_logits, or pass the output of "
            "the sigmoid directly to bce."
        ) from error


def input_of(y: object, op: Op) -> Any:
    """Return z if y was computed as op(z) and neither `.data` has changed since, or else None."""
    if not isinstance(y, Value):
        return backend.origins.input_of(y, op) if is_tensor(y) else None
    is_true = y.op is op and (y.inputs[0].data, y.data) == (y.operands[0], y.y)
    return y.inputs[0] if is_true else None


def _logit_loss(z: float, t: float) -> float:
    """−ln σ(z) = softplus(−z) and −ln(1 − σ(z)) = softplus(z), and softplus never overflows."""
    return t * softplus(-z) + (1 - t) * softplus(z)


def _logit_slopes(y: float, z: float, t: float) -> tuple[float, float]:
    """The slope for z is σ(z) − t. Writing 1 − σ(z) as σ(−z) avoids a rounding error."""
    return (1 - t) * sigmoid(z) - t * sigmoid(-z), -z


def _probability_loss(p: float, t: float) -> float:
    """A term 0 · ln 0 counts as 0, so the comparisons turn it into 0 · ln 1."""
    return -t * log(p + (t == 0)) - (1 - t) * log1p(-p * (t != 1))


def _probability_slopes(y: float, p: float, t: float) -> tuple[float, float]:
    """If p is 0 or 1, it equals t. The comparisons then leave out the term that contains ln 0."""
    p, minus_p = p + (p == 0), -p * (p != 1)
    return (1 - t) / (1 + minus_p) - t / p, log1p(minus_p) - log(p)


def _sigmoid_slopes(y: float, p: float, z: float, t: float) -> tuple[float, float, float]:
    """As in the textbook, the slope for p is (1 − t)/(1 − p) − t/p, and p passes it on to z.

    If that slope is too large for a float, the gradient goes directly to z, with the slope p − t.
    `grad` always takes this shortcut, because second derivatives through p would be inaccurate.
    """
    q = sigmoid(-z)  # this is 1 − p, without the rounding error
    to_z = (1 - t) * p - t * q
    if isinstance(y, Node):
        return 0.0, to_z, -z
    p_is_0, q_is_0 = p < 1e-280, q < 1e-280
    to_p = (1 - t) / (q + q_is_0) - t / (p + p_is_0)  # the comparisons prevent division by 0
    short_cut = p_is_0 * (t > 0) + q_is_0 * (t < 1)
    return to_p * (1 - short_cut), to_z * short_cut, -z


bce_of_logit = Op("bce_with_logits", _logit_loss, _logit_slopes)
bce_of_probability = Op("bce", _probability_loss, _probability_slopes)
bce_of_sigmoid = Op("bce", lambda p, z, t: _logit_loss(z, t), _sigmoid_slopes)
