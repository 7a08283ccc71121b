"""A solution to 09_find_the_bug.py."""

from micrograd_nn import Value, exp, log


def loss(logits: list[Value], k: int) -> Value:
    # Using .data is safe here, because the derivative of the loss with respect to `top` is 0.
    top = max(z.data for z in logits)
    exps = [exp(z - top) for z in logits]
    # The bug was the .data in this sum. Every logit affects the loss through the total, so the
    # total must be a Value, or those gradients are lost.
    total = sum(exps)
    result: Value = -log(exps[k] / total)
    return result
