"""Checks for two mistakes in a custom model that would silently leave a parameter untrained."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ..graph import clock, history

TAKE_DATA = ("index", "weighted sum")  # the operations whose data is not among their inputs


def check_class(cls: Any) -> None:
    """Check a custom subclass of `Model` when the class is defined."""
    leaves, results = cls._search([x for base in cls.__mro__ for x in vars(base).values()])
    if leaves or results:
        raise TypeError(
            f"{cls.__name__} has a node as a class attribute, so all its instances and copies "
            "would share it. Create it in __init__, as self.w = ..., or store a constant as a "
            "plain number."
        )
    for name in vars(cls).keys() & {"__init__", "__post_init__"}:
        setattr(cls, name, _checked(getattr(cls, name)))


def _checked(build: Callable[..., None]) -> Callable[..., None]:
    @wraps(build)
    def build_and_check(model: Any, /, *settings: object, **options: object) -> None:
        start = next(clock)
        build(model, *settings, **options)
        leaves, results = map(set, model._search())
        # A model may store the output of a trial run, which depends on both parameters and data.
        live = set(leaves)
        for node in history(*results):
            if not live.isdisjoint(node.inputs):
                live.add(node)
        copies = [y for y in results if leaves.issuperset(y.inputs) and y.op.name not in TAKE_DATA]
        lost = history(*(results - live), *copies)  # e.g. 0.1 * Tensor(array), or self.A.T
        check_fresh(model, [node for node in lost if node.born > start])

    return build_and_check


def check_fresh(model: object, earlier: list[Any]) -> None:
    """Raise an error if there is a leaf among these nodes, which `forward` does not recompute."""
    if any(not node.inputs and not node.is_constant for node in earlier):
        raise ValueError(
            f"{type(model).__name__} has an attribute that was computed from nodes outside "
            "`forward`, so training would never update it. Compute it inside `forward`, or make it "
            "a leaf by writing Tensor(0.1 * array) instead of 0.1 * Tensor(array). To store a "
            "hidden state or a constant, store its .data."
        )
