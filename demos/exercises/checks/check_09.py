"""Checks exercise 9. Both the loss and its gradient must be correct."""

from functools import partial

from micrograd_nn import Value, cross_entropy

from .cases import Function, Mistake, Names, Slips, compare, expect, numbers, rng
from .own_work import answer


def results(loss: Function, zs: list[float], k: int) -> tuple[float, list[float]]:
    logits = [Value(z) for z in zs]
    if not isinstance(result := loss([*logits], k), Value):
        raise Mistake(f"Return a Value instead of {result!r}. Only a Value has a gradient.")
    expect([z.data for z in logits], zs, "Do not change the .data of a logit.")
    result.backward()
    return result.data, [z.grad for z in logits]


right = partial(results, cross_entropy)
SLIPS: Slips = {
    "The loss is correct, but only logit k gets a gradient. Through which variable should the "
    "other logits affect the loss?": (
        lambda zs, k: (right(zs, k)[0], [-(i == k) for i in range(len(zs))])
    ),
}


def check(names: Names) -> None:
    lists = [numbers(2 + count // 10, size=4) for count in range(50)]
    lists += [[*zs, max(zs)] for zs in lists[::10]]  # the largest logit appears twice
    lists += [[z + shift for z in zs] for zs in lists[::10] for shift in (900, -900)]
    theirs = partial(results, answer(names, "loss", {"cross_entropy", "softmax"}))
    text = "loss([Value(z) for z in {}], {}); the results are the loss and the logits' gradients"
    compare(text, [(zs, rng.randrange(len(zs))) for zs in lists], theirs, right, SLIPS)
