"""Exercise 9: find the planted bug. Do it after lesson 7.

A model that chooses among several *classes*, such as ten digits, gives a score zᵢ for each, called
a *logit*. *Softmax* turns the scores into probabilities: pᵢ = e^zᵢ / (e^z₀ + e^z₁ + …). If the
right class is number k, the *loss* is −ln pₖ, which is small when pₖ is near 1. Subtracting the top
score from all of them changes no probability, and keeps e^z from growing too large for a float.

This loss has the right value, yet a model trained with it learns the wrong thing. Find out why,
and mend it, without the library's `softmax` or `cross_entropy`. To see the backward pass, import
`explain` from micrograd_nn and print explain(loss([Value(1.0), Value(2.0)], 0)).

Other words are explained in docs/glossary.md.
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
    mark(loss)
