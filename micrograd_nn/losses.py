"""Losses: one number that says how wrong a batch of outputs is. Each is a mean over the batch.

Every formula stands once, and serves lists of Values, Tensors and plain numbers alike.

>>> mse([1.0, 2.0], [1.0, 4.0])
2.0
"""

from typing import Any

from .batches import each, largest, mean, per_row, pick, total
from .checks.inputs import is_node
from .checks.targets import as_batch, check_classes, check_probabilities, check_signs, paired, shape_of
from .ops import Op, lib, log, log1p, relu, sigmoid, softplus


def mse(outputs: Any, targets: Any) -> Any:
    """Mean squared error: (output − target)², averaged over every entry."""
    outputs, targets = paired(outputs, targets)
    return mean(each(lambda y, t: (y - t) ** 2, outputs, targets))


def hinge(scores: Any, signs: Any) -> Any:
    """max(0, 1 − sign · score), for signs of −1 and +1: zero once the margin reaches 1."""
    scores, signs = paired(scores, signs)
    check_signs(signs)
    return mean(each(lambda s, t: relu(1 - t * s), scores, signs))


def bce_with_logits(logits: Any, targets: Any) -> Any:
    """Binary cross-entropy of the probabilities σ(logits), for targets from 0 to 1."""
    logits, targets = paired(logits, targets)
    check_probabilities(targets, "target")
    return mean(each(_from_logit, logits, targets))


def bce(probabilities: Any, targets: Any) -> Any:
    """Binary cross-entropy: −t ln p − (1 − t) ln(1 − p)."""
    probabilities, targets = paired(probabilities, targets)
    check_probabilities(targets, "target")
    check_probabilities(probabilities, "output")
    return mean(each(_from_probability, probabilities, targets))


def _from_logit(z: Any, t: Any) -> Any:
    """−ln σ(z) = softplus(−z) and −ln(1 − σ(z)) = softplus(z), and softplus never overflows."""
    return t * softplus(-z) + (1 - t) * softplus(z)


def _from_probability(p: Any, t: Any) -> Any:
    z = p.input_of(sigmoid) if is_node(p) else None
    if z is not None:  # σ(40) has been rounded to 1, but the 40 is still in the graph
        return _from_logit(z, t)
    # The comparisons turn a term 0 · ln 0, which counts as 0, into 0 · ln 1.
    return -t * log(p + (t == 0)) - (1 - t) * log1p(-p * (t != 1))


_shifted_exp = Op("shifted exp", lambda z, top: lib(z, top).exp(z - top), lambda y, z, top: (y, -y))


def _exponentials(z: Any) -> tuple[Any, Any]:
    """e^(zᵢ − top) and top, the largest z. The shift changes no probability, and avoids overflow."""
    top = largest(z)
    return each(lambda zi: _shifted_exp(zi, top), z), top


def softmax(zs: Any) -> Any:
    """Probabilities from logits: e^zᵢ / Σ e^zⱼ, along the last axis."""

    def of_row(z: Any) -> Any:
        e, _ = _exponentials(z)
        e_sum = total(e)
        return each(lambda ei: ei / e_sum, e)

    return per_row(of_row, as_batch(zs, "logits"))


def cross_entropy(logits: Any, classes: Any) -> Any:
    """−ln softmax(z)[k] = ln Σ e^zⱼ − z_k, for each row z of logits and its true class k."""

    def of_row(z: Any, k: Any) -> Any:
        e, top = _exponentials(z)
        return log(total(e)) + (top - pick(z, k))

    logits = as_batch(logits, "logits")
    classes = as_batch(classes, "classes", like=logits)
    check_classes(classes, shape_of(logits))
    return mean(per_row(of_row, logits, classes))
