"""Exercise 5: XOR, with weights that you choose. Do it after lesson 4.

The lesson built XOR as "OR and not AND". Build it another way: one hidden neuron fires only for
the input 10, the other only for 01, and the output fires if either does. Every neuron is
heaviside(⟨x, w⟩ − b), which fires when the sum is greater than b.
"""

from typing import Any

from marking import mark


def phi() -> Any:
    """Return [(A1, b1), (A2, b2)], where each row of an A holds one neuron's weights."""
    raise NotImplementedError  # replace this line with your answer


if __name__ == "__main__":
    mark(__file__, globals())
