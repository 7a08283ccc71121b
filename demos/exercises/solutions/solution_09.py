"""A solution to 09_find_the_bug.py."""

from micrograd_nn import Value, exp, log


def loss(logits: list[Value], k: int) -> Value:
    top = max(z.data for z in logits)  # harmless: any shift gives the same loss, so its slope is 0
    weights = [exp(z - top) for z in logits]
    total = sum(weights)  # .data did harm here: every logit reaches the loss through the total
    surprise: Value = -log(weights[k] / total)
    return surprise
