"""Two ways of writing a model in which a leaf would silently never be trained. Both are refused."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ..graph import clock, history

TAKE_DATA = ("index", "weighted sum")  # the operations whose data is not among their inputs


def check_class(cls: Any) -> None:
    """For a user's subclass of `Model`, as it is defined."""
    leaves, results = cls._search([x for base in cls.__mro__ for x in vars(base).values()])
    if leaves or results:
        raise TypeError(
            f"{cls.__name__} has a node on the class, where all its instances and copies would "
            "share it. Make it in __init__, as self.w = ..., or keep a constant as a plain number."
        )
    for name in vars(cls).keys() & {"__init__", "__post_init__"}:
        setattr(cls, name, _checked(getattr(cls, name)))


def _checked(build: Callable[..., None]) -> Callable[..., None]:
    @wraps(build)
    def build_and_check(model: Any, /, *settings: object, **options: object) -> None:
        start = next(clock)
        build(model, *settings, **options)
        leaves, results = map(set, model._search())
        # The output of a trial run may be kept. Both the parameters and data went into that.
        live = set(leaves)
        for node in history(*results):
            if not live.isdisjoint(node.inputs):
                live.add(node)
        copies = [y for y in results if leaves.issuperset(y.inputs) and y.op.name not in TAKE_DATA]
        lost = history(*(results - live), *copies)  # as 0.1 * Tensor(array), and as self.A.T
        check_fresh(model, [node for node in lost if node.born > start])

    return build_and_check


def check_fresh(model: object, earlier: list[Any]) -> None:
    """Refuse if a leaf is among these nodes, which `forward` will not compute with again."""
    if any(not node.inputs and not node.is_constant for node in earlier):
        raise ValueError(
            f"{type(model).__name__} has an attribute that was computed from nodes outside "
            "`forward`, which training would never change. Compute it inside `forward`, or make it "
            "a leaf: Tensor(0.1 * array), not 0.1 * Tensor(array). To keep a state or a constant, "
            "keep its .data."
        )
