"""One term of binary cross-entropy, −t ln p − (1 − t) ln(1 − p), kept accurate near p = 0 and 1.

>>> from_probability(0.5, 1.0) == from_logit(0.0, 1.0) == log(2.0)
True
"""

from typing import Any

from ..ops import Op, log, log1p, sigmoid, softplus
from ..support.backend import backend
from ..value import Node, Value


def from_logit(z: float, t: float) -> float:
    """−ln σ(z) = softplus(−z) and −ln(1 − σ(z)) = softplus(z), and softplus never overflows."""
    return t * softplus(-z) + (1 - t) * softplus(z)


def from_probability(p: float, t: float) -> float:
    z: float | None = input_of(p, sigmoid)
    if z is not None:  # σ(40) has been rounded to 1, but the 40 is still in the graph
        return bce_of_sigmoid(p, z, t)
    try:  # the comparisons turn a term 0 · ln 0, which counts as 0, into 0 · ln 1
        return -t * log(p + (t == 0)) - (1 - t) * log1p(-p * (t != 1))
    except ValueError as error:
        raise ValueError(
            "bce is infinite for a wrong probability of 0 or 1. Its order is bce(probabilities, "
            "targets), and scikit-learn's is the reverse. If the order is right, use "
            "bce_with_logits, or give bce the sigmoid's own output."
        ) from error


def input_of(y: object, op: Op) -> Any:
    """If y is the node op(z), and neither has had its .data edited since, z. Otherwise None."""
    if not isinstance(y, Value):
        return backend().origins.input_of(y, op) if isinstance(y, Node) else None
    is_true = y.op is op and (y.inputs[0].data, y.data) == (y.operands[0], y.y)
    return y.inputs[0] if is_true else None


def _sigmoid_slopes(y: float, p: float, z: float, t: float) -> tuple[float, float, float]:
    """The gradient goes to p, as in the book: (1 − t)/(1 − p) − t/p. From p it flows on to z.

    Only when that slope is too large for a float does it take the short cut straight to z, where
    it is p − t. So does `grad`, since second derivatives would lose digits on the way through p.
    """
    q = sigmoid(-z)  # 1 − p, without the rounding
    to_z = (1 - t) * p - t * q
    if isinstance(y, Node):
        return 0.0, to_z, -z
    p_is_0, q_is_0 = p < 1e-280, q < 1e-280
    to_p = (1 - t) / (q + q_is_0) - t / (p + p_is_0)  # the comparisons keep us from dividing by 0
    short_cut = p_is_0 * (t > 0) + q_is_0 * (t < 1)
    return to_p * (1 - short_cut), to_z * short_cut, -z


bce_of_sigmoid = Op("bce", lambda p, z, t: from_logit(z, t), _sigmoid_slopes)
