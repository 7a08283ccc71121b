# %% [markdown]
# # Exercise 13: your own engine, until it learns XOR
#
# Do this after lesson 12, or any time after lesson 6.
#
# Close the lessons, and use nothing of `micrograd_nn`. Have your work marked after each stage: the
# marker says which stage you have passed, and where the next one fails. It is given your class,
# and finds `predict` and `train` beside it.
#
# 1. A class `Value`. `Value(x)` has `.data`, which is x, and `.grad`, which starts at 0.0.
# 2. `a + b` and `a * b` give a new Value. Python calls your `__add__` and `__mul__` for them.
# 3. `result.backward()` puts ∂result/∂v in `v.grad`, for each Value v that led to the result.
# 4. It is also right when a Value is used more than once, as in `c = a * b; c * c + c`.
# 5. `a - b` and `a.tanh()`. You may use `math.tanh`; the derivative of y = tanh(x) is 1 − y².
# 6. A function `predict(phi, x)`. The network `phi = [(A1, b1), (A2, b2), …]` is a list of layers.
#    In a layer (A, b), neuron i computes tanh(A[i][0]·x[0] + A[i][1]·x[1] + … − b[i]), and these
#    results are the next layer's x. The last layer has one neuron and no tanh. Return its Value.
# 7. A function `train(phi, X, y, lr, steps)`, which changes phi in place. In each step, the loss is
#    the mean of `(predict(phi, X[i]) - y[i]) ** 2` over all i. Every Value in phi then moves
#    against the gradient of that loss, by `lr` times as much.
# 8. The marker has your `train` teach a network XOR: 1 for the inputs (0, 1) and (1, 0), and 0 for
#    (0, 0) and (1, 1).
#
# Every number in phi, x, X and y is given to you as one of your own Values, so your operations need
# not accept plain numbers. Then mind your own: `sum` starts from the plain number 0 unless you give
# it `start=Value(0)`, and there is no `**` or `/` unless you write it.

# %%
from marking import mark


class Value:
    def __init__(self, data: float) -> None:
        raise NotImplementedError  # replace this line, and add to the class stage by stage


# %%
mark(Value)
