"""Losses: one number that says how wrong a batch of outputs is. Each is a mean over the batch.

Every formula stands once, and serves lists of Values, Tensors and plain numbers alike.

>>> mse([1.0, 2.0], [1.0, 4.0])
2.0
"""

import operator
from typing import Any

from .batches import apply_to_row, each, largest, mean, per_row, total
from .checks.inputs import is_list, is_node
from .checks.targets import as_batch, check_probabilities, check_signs, one_hot, paired, shape_of
from .ops import Op, log, log1p, relu, sigmoid, softplus
from .primitives import lib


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
    try:
        return -t * log(p + (t == 0)) - (1 - t) * log1p(-p * (t != 1))
    except ValueError as error:
        advice = "Use bce_with_logits, or give bce the sigmoid's own output."
        raise ValueError(f"bce is infinite for a wrong probability of 0 or 1. {advice}") from error


# Subtracting the largest z from all of them changes no probability, and keeps eᶻ at most 1.
_shifted_exp = Op("shifted exp", lambda z, top: lib(z, top).exp(z - top), lambda y, z, top: (y, -y))


def softmax(zs: Any) -> Any:
    """Probabilities from logits: e^zᵢ / Σ e^zⱼ, along the last axis."""
    if not is_list(zs):
        raise TypeError("softmax takes a vector of logits. For one number, use sigmoid.")
    return per_row(_softmax, as_batch(zs, "logits"))


def _softmax(z: Any, shifted_exp: Any = _shifted_exp) -> Any:
    top = largest(z)
    e = each(lambda zi: shifted_exp(zi, top), z)
    e_sum = total(e)
    return each(lambda ei: ei / e_sum, e)


def cross_entropy(logits: Any, classes: Any) -> Any:
    """−ln softmax(z)[k], for each row z of logits and its true class k."""
    logits = as_batch(logits, "logits")
    truth = one_hot(as_batch(classes, "classes", like=logits), shape_of(logits))
    return mean(per_row(lambda z, t: apply_to_row(_cross_entropy, z, t), logits, truth))


# Cross-entropy is a row of its own, as a neuron's sum is: one node in place of several per class.


def _cross_entropy_value(z: Any, t: Any) -> Any:
    """−ln softmax(z)[k] = ln Σ e^zⱼ − z_k, where the row t has 1 at the true class k, else 0."""
    top = largest(z)
    e_sum = total(each(lambda zi: _shifted_exp.value(zi, top), z))
    return mean(lib(e_sum).log(e_sum) + (top - total(each(operator.mul, z, t))))


def _cross_entropy_slopes(y: Any, z: Any, t: Any) -> Any:
    """∂/∂zᵢ = softmax(z)ᵢ − tᵢ: what the model believes, minus the truth."""
    # `grad` passes nodes, and needs the operation. For numbers its bare formula is quicker.
    p = _softmax(z, _shifted_exp if is_node(y) else _shifted_exp.value)
    slopes = each(operator.sub, p, t)
    if isinstance(z, list):
        return tuple(slopes)
    rows = z.size / z.shape[-1]  # a Tensor holds the whole batch; see tensor/shapes.py
    return (lambda g: slopes * (g / rows),)


_cross_entropy = Op("cross entropy", _cross_entropy_value, _cross_entropy_slopes)
