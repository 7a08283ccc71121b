"""Exercise 9: find the planted bug. Do it after lesson 7.

This loss has the right value, yet a model trained with it learns the wrong thing. Find out why,
and mend it. `gradcheck` and `print(explain(...))` will help.
"""

from marking import mark

from micrograd_nn import Value, exp, log


def loss(logits: list[Value], k: int) -> Value:
    """−ln of the probability that softmax gives to class k."""
    top = max(z.data for z in logits)
    weights = [exp(z - top) for z in logits]
    total = sum(weight.data for weight in weights)
    surprise: Value = -log(weights[k] / total)
    return surprise


if __name__ == "__main__":
    mark(__file__, globals())
