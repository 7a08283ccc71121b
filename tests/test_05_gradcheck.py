"""A gradient check compares the backward pass with finite differences (nudging each input)."""

import pytest

from micrograd_nn import Op, gradcheck


def quotient(slopes):
    return Op("quotient", lambda a, b: a / b, slopes)


def test_gradcheck_accepts_correct_slopes():
    assert gradcheck(quotient(lambda y, a, b: (1 / b, -y / b)), 3, 2) is None


@pytest.mark.parametrize(
    ("diagnosis", "f"),
    [
        ("argument 2.*sign looks flipped", quotient(lambda y, a, b: (1 / b, y / b))),
        ("argument 1.*constant factor: 1.001", quotient(lambda y, a, b: (1.001 / b, -y / b))),
        ("argument 1 and argument 2 look swapped", quotient(lambda y, a, b: (-y / b, 1 / b))),
        ("argument 2.*formula is wrong", quotient(lambda y, a, b: (1 / b, -y * b))),
        ("argument 2.*graph is cut", lambda a, b: a / b.data),
        ("argument 1.*graph is cut", lambda a, b: a * a.data / b),
        ("argument 2.*kink", lambda a, b: a + abs(b - 2)),
    ],
)
def test_gradcheck_names_the_likely_mistake(diagnosis, f):
    with pytest.raises(AssertionError, match=diagnosis):
        gradcheck(f, 3, 2)
