"""Exercise 5: XOR, with weights that you choose. Do it after lesson 4.

XOR of two inputs is 1 for (0, 1) and (1, 0), and 0 for (0, 0) and (1, 1). Each neuron here has two
weights and a bias b. It *fires* (gives 1) if w₁x₁ + w₂x₂ is greater than b, and gives 0 otherwise.

Use two *hidden* neurons, which read the inputs: one fires only for (1, 0), the other only for
(0, 1). An output neuron reads those two, and fires if either does. The answer has this form:

    [([[w, w], [w, w]], [b, b]),     the hidden neurons: their weights A1, and their biases b1
     ([[w, w]], [b])]                the output neuron: A2 and b2
"""

from typing import Any

from marking import mark


def phi() -> Any:
    """Return [(A1, b1), (A2, b2)], where each row of an A holds one neuron's weights."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(phi)
