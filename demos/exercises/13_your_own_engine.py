# %% [markdown]
# # Exercise 13: your own autograd engine
#
# Do this after lesson 6.
#
# In this exercise you write an autograd engine, a neural network and a training loop from memory.
# Close the lessons, and do not use anything from `micrograd_nn`. **Keep your answer when you have
# finished.** In a "Try it" item of lesson 7, you will use your engine again to diagnose real
# patients.
#
# The work has eight stages. Run the marker after each stage. It tells you which stage you have
# passed, and what goes wrong in the next one. You pass only your class to `mark`, and the marker
# finds your functions `predict` and `train` by their names.
#
# 1. Write a class `Value`. `Value(x)` has an attribute `.data`, which is x, and an attribute
#    `.grad`, which starts at 0.0.
# 2. Make `a + b` and `a * b` return a new Value. For these operators, Python calls your methods
#    `__add__` and `__mul__`.
# 3. Write the method `backward`. After `result.backward()`, `v.grad` must hold ∂result/∂v for every
#    Value v that the result was computed from.
# 4. Make sure that the gradients are also correct when a Value is used more than once, as in
#    `c = a * b; c * c + c`.
# 5. Add `a - b` (the method `__sub__`) and `a.tanh()`. You may use `math.tanh`. The derivative of
#    y = tanh(x) is 1 − y².
# 6. Write a function `predict(phi, x)`, which computes the forward pass. The network
#    `phi = [(A1, b1), (A2, b2), …]` is a list of layers. In a layer (A, b), neuron i computes
#    tanh(A[i][0]·x[0] + A[i][1]·x[1] + … − b[i]), and these results become the x of the next layer.
#    The last layer has one neuron, and does not apply tanh. Return the output of that neuron, as a
#    Value.
# 7. Write a function `train(phi, X, y, lr, steps)`, which takes `steps` steps of gradient descent.
#    The loss is the mean squared error, which is the mean of `(predict(phi, X[i]) - y[i]) ** 2`
#    over all examples i. In each step, update every Value in `phi` by subtracting the learning rate
#    `lr` times its gradient.
# 8. There is nothing new to write for the last stage. The marker uses your `train` to teach a
#    network XOR, which is 1 for the inputs (0, 1) and (1, 0), and 0 for (0, 0) and (1, 1).
#
# The marker converts every number in `phi`, `x`, `X` and `y` into one of your Values. So, unlike
# the engine in lesson 1, your engine does not have to accept plain numbers. If it does not accept
# them, wrap the numbers in your own code too. For example, `sum` starts from the plain number 0
# unless you write `sum([…], start=Value(0))`. Also remember that `**` and `/` work only if you
# write methods for them.

# %%
from marking import mark


class Value:
    def __init__(self, data: float) -> None:
        raise NotImplementedError  # replace this line, and extend the class stage by stage


# %%
mark(Value)
