"""The chain rule by hand."""

from random import Random

from .cases import Names, awkward, case, expect, numbers
from .own_work import BACKWARD_PASS, answer
from .reference import nudged_gradient


def check(names: Names, rng: Random) -> None:
    gradients = answer(names, "gradients", BACKWARD_PASS)
    for count in range(300):
        a, b = numbers(rng, 2) if count < 20 else (awkward(rng), awkward(rng))
        da, db = nudged_gradient(lambda v: (v[0] * v[1] + v[0]) ** 2, [a, b])
        u = a * b + a
        with case(f"gradients({a}, {b})"):
            expect(
                gradients(a, b),
                [da, db],
                "Return two floats: dy/du * du/da, and dy/du * du/db.",
                ([b + 1, a], "Those are the slopes of u. Multiply each by dy/du."),
                ([2 * u * b, db], "a reaches u along two paths. Add the one that is not a*b."),
                ([db, da], "Those are the right numbers, but dy/da comes first."),
            )
