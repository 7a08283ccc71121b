"""Momentum."""

from random import Random

from .cases import Names, awkward, case, expect, numbers
from .own_work import answer


def check(names: Names, rng: Random) -> None:
    update = answer(names, "update", {"step", "update"})
    for count in range(300):
        w, grad, v = numbers(rng, 3) if count < 20 else [awkward(rng) for _ in range(3)]
        lr, momentum = rng.randint(1, 999) / 1000, rng.randint(1, 99) / 100
        if count % 20 == 19:
            momentum = 0.0  # plain gradient descent
        with case(f"update({w=}, {grad=}, {v=}, {lr=}, {momentum=})"):
            new_w, new_v = update(w, grad, v, lr, momentum)
            right = momentum * v + grad
            expect(
                new_v,
                right,
                "The second result is the new velocity: momentum times the old, plus the gradient.",
                ((1 - momentum) * v + grad, "`momentum` is the share of v that is kept, not lost."),
                (momentum * v + (1 - momentum) * grad, "Add the whole gradient to the velocity."),
                (momentum * v - lr * grad, "Keep lr and the minus sign out of the velocity."),
            )
            hint = "The velocity is right. Move the weight against the new velocity, times lr."
            expect(new_w, w - lr * right, hint)
