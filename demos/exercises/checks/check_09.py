"""The planted bug: both the loss and its gradient must be right."""

import math
from random import Random

from micrograd_nn import Value

from .cases import Mistake, Names, case, expect, numbers
from .own_work import answer


def check(names: Names, rng: Random) -> None:
    loss = answer(names, "loss", {"cross_entropy", "softmax"})
    for count in range(100):
        small = numbers(rng, rng.randint(2, 3 + count // 15), size=4)
        if count % 10 == 9:
            small[0] = max(small[1:])  # a tie for the top
        shift = rng.choice([0, 900, -900]) if count > 10 else 0  # this changes no probability
        k, zs = rng.randrange(len(small)), [round(z + shift, 2) for z in small]
        p = [math.exp(z) / sum(map(math.exp, small)) for z in small]
        with case(f"loss([Value(z) for z in {zs}], {k})"):
            logits = [Value(z) for z in zs]
            result = loss(list(logits), k)
            if not isinstance(result, Value):
                raise Mistake("Return a Value. A plain number has no gradient.")
            expect([z.data for z in logits], zs, "Leave each logit's .data as it is.")
            expect(result.data, -math.log(p[k]), "The value was right before, and now it is not.")
            result.backward()
            expect(
                [z.grad for z in logits],
                [pi - (i == k) for i, pi in enumerate(p)],
                "The value is right, but the logits' gradients are not: the graph is cut. By which "
                "path should the other classes' logits reach the loss?",
            )
