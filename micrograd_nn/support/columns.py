"""Is a flat X one column? Is a y or an output of shape (N, 1) a flat vector?

For the library's own models and losses, yes. A user's code may tell them apart: a column minus a
vector broadcasts to N × N. So we try that code on the data as given, and reshaped, and keep a way
that works. If both work and their results differ, only the user can say which was meant.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from math import isclose
from typing import Any

from .backend import is_array
from .base_node import BaseNode
from .errors import FAULTS
from .own_code import is_ours
from .tables import as_list, each_head, shape_of

Loss = Callable[[Any, Any], Any]
MISFITS = (*FAULTS, LookupError, AttributeError, AssertionError)  # how code meets a wrong shape
FEW = 1000  # rows for a trial, since N × N may not fit in memory
AMBIGUOUS = (
    "X, y or an output can be read as one column, shape (N, 1), or as a flat vector, and your code "
    "gives another result for each. Say which you mean. In a loss, reshape both: o, t = "
    "o.reshape(-1), t.reshape(-1), or beside a wider output t = t.reshape(-1, 1). For a flat X, "
    "pass X.reshape(-1, 1), and to get it flat start `forward` with x = x.reshape(-1)."
)


def as_vector(batch: Any) -> Any:
    if shape_of(batch)[1:] != (1,) or _is_heads(batch):
        return batch
    return batch.reshape(-1) if is_array(batch) else [row[0] for row in batch]


def takes_flat(model: Any, rows: Any) -> bool:
    """For `predict`: whether the model gets this flat X as it is."""
    rows = rows[[0, 0]] if shape_of(rows) == (1,) and is_array(rows) else rows  # one proves nothing

    def numbers(as_given: bool) -> object:
        with suppress(*MISFITS):
            y = _twin(model, as_given).predict(rows[:FEW])
            return each_head(lambda head: as_vector(as_list(head)), y)
        return None

    if (given := numbers(True)) is not None and numbers(False) not in (None, given):
        raise ValueError(AMBIGUOUS)
    return given is not None


def settled(loss: Loss, model: Any, rows: Any, outputs: Any, y: Any, all_y: Any) -> Loss:
    """For `fit`: the loss to train with, given the first batch. A flat X has no outputs yet."""
    is_own = not is_ours(loss)

    def on_vectors(outputs: object, y: object) -> Any:
        if not is_own and len(shape_of(outputs)) > 2:  # sequences, if only of length 1
            return loss(outputs, y)
        return loss(as_vector(outputs), as_vector(y))

    ways = {True: loss if is_own else on_vectors, False: on_vectors}
    if outputs is not None and (1,) not in (shape_of(outputs)[1:], shape_of(y)[1:]):
        return loss
    if outputs is not None and not is_own:
        return on_vectors

    def outcome(as_given: bool, n: int) -> tuple[float, float] | None:
        """The loss and the size of its gradient, unless this way fails."""
        with suppress(*MISFITS):
            found = _twin(model, as_given)._outputs(rows[:n]) if outputs is None else outputs
            error = ways[as_given](_first(n, len(y), found), deepcopy(y[:n]))
            grads = error.gradients()
            squares = [grads.get(p, 0.0) ** 2 for p in model.parameters()]
            return error.item(), sum(s.sum() if is_array(s) else s for s in squares)
        return None

    y = deepcopy(y)  # with targets that are all alike, the two ways could agree by chance
    y[0] = next((t for t in all_y if as_list(t) != as_list(y[:2][-1])), y[0])
    n, given = FEW, outcome(True, FEW)
    if not given and len(y) > FEW and not outcome(False, FEW):  # the code needs all the rows
        n, given = len(y), outcome(True, len(y))
    reshaped = given and outcome(False, n)
    if given and reshaped and not all(map(isclose, given, reshaped)):
        raise ValueError(AMBIGUOUS)
    model.zero_grad()  # in case the loss calls backward() itself
    if outputs is None:  # if both ways work, `predict` makes its own choice
        model._example_shape = None if reshaped else () if given else (1,)
    return ways[bool(given and not reshaped)]


def _twin(model: Any, as_given: bool) -> Any:
    """A copy that shares the parameters, so that a trial changes no state of the model."""
    twin = deepcopy(model, {id(p): p for p in model.parameters()})
    twin._example_shape = () if as_given else (1,)
    return twin


def _first(n: int, of: int, outputs: Any) -> Any:
    if isinstance(outputs, list) and not _is_heads(outputs):
        return outputs[:n]
    return each_head(lambda head: head[:n] if shape_of(head)[:1] == (of,) else head, outputs)


def _is_heads(y: object) -> bool:
    return isinstance(y, list) and isinstance(y[0], BaseNode) and is_array(y[0])
