# %% [markdown]
# # Exercise 9: find the planted bug
#
# Do this after lesson 7.
#
# Lesson 7's loss is −ln of the probability that the model gives to the right answer. The same loss
# serves for more than two classes, such as ten digits. The model then gives a score zᵢ for each
# class, called a *logit*. To turn the scores into probabilities, make each positive and divide by
# their total. This is called *softmax*:
#
#     p[i] = exp(z[i]) / (exp(z[0]) + exp(z[1]) + …)
#
# If the right class is number k, the loss is −ln pₖ.
#
# Subtracting the top score from all of them keeps `exp` from growing too large for a float. It
# changes no probability, since the numerator and the total shrink by the same factor. Any other
# number would give the same loss, so the loss's slope by `top` is 0. That is why `top` may be a
# plain float, read with `.data`: no gradient passes through a float, but there is none to lose.
#
# The function below has the right value, yet a model trained with it learns the wrong thing. Find
# out why, and mend it, without the library's `softmax` or `cross_entropy`. Two tools will help, if
# you put them before `mark`. One shows the backward pass, and one compares it with nudging:
#
# ```python
# print(explain(loss([Value(1.0), Value(2.0)], 0)))
# gradcheck(lambda logits: loss(logits, 0), [1.0, 2.0])
# ```

# %%
from marking import mark

from micrograd_nn import Value, exp, explain, gradcheck, log  # noqa: F401


def loss(logits: list[Value], k: int) -> Value:
    """−ln of the probability that softmax gives to class k."""
    top = max(z.data for z in logits)
    weights = [exp(z - top) for z in logits]
    total = sum(weight.data for weight in weights)
    surprise: Value = -log(weights[k] / total)
    return surprise


# %%
mark(loss)
