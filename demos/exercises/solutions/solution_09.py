"""A solution to 09_find_the_bug.py."""

from micrograd_nn import Value, exp, log


def loss(logits: list[Value], k: int) -> Value:
    top = max(z.data for z in logits)  # this .data is harmless: the shift cancels out
    weights = [exp(z - top) for z in logits]
    total = sum(weights)  # this one was not: every logit reaches the loss through the total
    surprise: Value = -log(weights[k] / total)
    return surprise
