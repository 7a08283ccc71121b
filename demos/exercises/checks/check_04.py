"""The backward pass. Each case has fresh nodes, so an answer is free to add up in `.grad`."""

from collections.abc import Mapping
from random import Random

from micrograd_nn import Value

from .cases import Mistake, Names, case, expect
from .graphs import backward_cases
from .own_work import BACKWARD_PASS, answer


def check(names: Names, rng: Random) -> None:
    backward = answer(names, "backward", BACKWARD_PASS)
    for graph, hint in backward_cases(rng):
        nodes = graph.build(Value)
        with case(f"{graph}; the gradients of n0, n1, ..."):
            got = backward(list(nodes))
            if not isinstance(got, Mapping):
                raise Mistake("Return a dict, such as {node: node.grad for node in nodes}.")
            expect([node.data for node in nodes], graph.values(), "Leave each .data as it is.")
            expect([got.get(node, 0.0) for node in nodes], graph.gradients(), hint)
