"""The planted bug: both the loss and its gradient must be right."""

from functools import partial

from micrograd_nn import Value, cross_entropy

from .cases import Function, Mistake, Names, Slips, compare, expect, numbers, rng
from .own_work import answer


def results(loss: Function, zs: list[float], k: int) -> tuple[float, list[float]]:
    logits = [Value(z) for z in zs]
    if not isinstance(result := loss([*logits], k), Value):
        raise Mistake(f"Return a Value, and not {result!r}. Only a Value has a gradient.")
    expect([z.data for z in logits], zs, "Leave each logit's .data as it is.")
    result.backward()
    return result.data, [z.grad for z in logits]


right = partial(results, cross_entropy)
SLIPS: Slips = {
    "The value is right, but only logit k gets a gradient. By which path should the others reach "
    "the loss?": lambda zs, k: (right(zs, k)[0], [-(i == k) for i in range(len(zs))]),
}


def check(names: Names) -> None:
    lists = [numbers(2 + count // 10, size=4) for count in range(50)]
    lists += [[*zs, max(zs)] for zs in lists[::10]]  # a tie for the top
    lists += [[z + shift for z in zs] for zs in lists[::10] for shift in (900, -900)]
    theirs = partial(results, answer(names, "loss", {"cross_entropy", "softmax"}))
    text = "loss([Value(z) for z in {}], {}); its value, then the logits' gradients"
    compare(text, [(zs, rng.randrange(len(zs))) for zs in lists], theirs, right, SLIPS)
