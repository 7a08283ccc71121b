# %% [markdown]
# # Exercise 9: find the bug in a cross-entropy loss
#
# Do this after lesson 7.
#
# The cross-entropy loss in lesson 7 is the negative logarithm of the probability that the model
# gives to the correct class. The same loss also works for more than two classes, such as the ten
# digits. The model then outputs one logit `z[i]` for each class i. To turn the logits into
# probabilities, we make each logit positive with `exp`, and then divide by the total. This function
# is called *softmax*:
#
#     p[i] = exp(z[i]) / (exp(z[0]) + exp(z[1]) + …)
#
# If the correct class is number k, the loss is −ln pₖ.
#
# The code below first subtracts the largest logit, `top`, from all the logits, so that `exp` cannot
# give a result that is too large for a float. This does not change the probabilities, because the
# numerator and the denominator are multiplied by the same factor. Subtracting any other number
# would give the same loss, so the derivative of the loss with respect to `top` is 0. It is
# therefore safe to read `top` as an ordinary float, with `.data`. No gradient can flow back through
# a float, but here that gradient would be 0 anyway.
#
# The function `loss` returns the correct value, but a model that is trained with it learns the
# wrong thing. Find the bug and fix it, without using the library's `softmax` or `cross_entropy`.
# These two lines will help, if you put them before the call to `mark`. The first prints each step
# of the backward pass, and the second runs a gradient check:
#
# ```python
# print(explain(loss([Value(1.0), Value(2.0)], 0)))
# gradcheck(lambda logits: loss(logits, 0), [1.0, 2.0])
# ```

# %%
from marking import mark

from micrograd_nn import Value, exp, explain, gradcheck, log  # noqa: F401


def loss(logits: list[Value], k: int) -> Value:
    """Return the negative logarithm of the probability that softmax gives to class k."""
    top = max(z.data for z in logits)
    exps = [exp(z - top) for z in logits]
    total = sum(e.data for e in exps)
    result: Value = -log(exps[k] / total)
    return result


# %%
mark(loss)
