"""Is a flat X one column? Is a y or an output of shape (N, 1) a flat vector?

For the library's own models and losses, yes. A user's code may tell them apart: a column minus a
vector broadcasts to N × N. So before training we try it with both answers, and keep the one that
works. If both work and their results differ, only the user can say which was meant.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from math import isclose
from typing import Any

from ..model import Model
from ..support.backend import is_array
from ..support.errors import FAULTS
from ..support.tables import as_list, each_head, shape_of
from ..value import Node

Loss = Callable[[Any, Any], Any]
Trial = Callable[[bool, Any], Any]  # the loss for the first len(y) rows: as given, or reshaped


def as_vector(batch: Any) -> Any:
    if shape_of(batch)[1:] != (1,) or _is_heads(batch):
        return batch
    return batch.reshape(-1) if is_array(batch) else [row[0] for row in batch]


def loss_for_outputs(loss: Loss, model: Model, outputs: Any, y: Any, all_y: Any) -> Loss:
    """The loss to train with, given the first batch's outputs and targets."""

    def trial(as_given: bool, y: Any) -> Any:
        return _reading(loss, as_given)(_first(len(y), outputs), y)

    if as_vector(outputs) is outputs and as_vector(y) is y:
        return loss
    return _reading(loss, not _is_ours(loss) and _works_only_as_given(trial, model, y, all_y))


def loss_for_flat_rows(loss: Loss, model: Model, rows: Any, y: Any, all_y: Any) -> Loss:
    """The same for a flat X. The model remembers whether it takes that as a column."""

    def trial(as_given: bool, y: Any) -> Any:
        model._example_shape = () if as_given else (1,)
        return _reading(loss, as_given)(model._outputs(rows[: len(y)]), y)

    as_given = _works_only_as_given(trial, model, y, all_y)
    model._example_shape = () if as_given else (1,)
    return _reading(loss, as_given)


def _reading(loss: Loss, as_given: bool) -> Loss:
    def on_vectors(outputs: object, y: object) -> Any:
        if _is_ours(loss) and len(shape_of(outputs)) > 2:  # sequences, if only of length 1
            return loss(outputs, y)
        return loss(as_vector(outputs), as_vector(y))

    return loss if as_given and not _is_ours(loss) else on_vectors


def _works_only_as_given(trial: Trial, model: Model, y: Any, all_y: Any) -> bool:
    def outcome(as_given: bool, n: int) -> tuple[float, float] | None:
        """The loss and the size of its gradient, unless this way fails."""
        with suppress(*FAULTS, LookupError, AttributeError, AssertionError):
            error = trial(as_given, deepcopy(y[:n]))
            grads = error.gradients()
            squares = [grads.get(p, 0.0) ** 2 for p in model.parameters()]
            return error.item(), sum(s.sum() if is_array(s) else s for s in squares)
        return None

    y = deepcopy(y)  # with targets that are all alike, the two ways could agree by chance
    y[0] = next((t for t in all_y if as_list(t) != as_list(y[:2][-1])), y[0])
    for n in sorted({min(len(y), 1000), len(y)}):  # few rows first: N × N may not fit in memory
        given, reshaped = outcome(True, n), outcome(False, n)
        if given or reshaped:
            break
    # Code that is random, as with dropout, differs even from itself, and that proves nothing.
    if given and reshaped and not all(map(isclose, given, reshaped)) and given == outcome(True, n):
        raise ValueError(
            "X, y or the output can be read as one column, shape (N, 1), or as a flat vector, and "
            "this model and loss give another result for each. Say which you mean: start `forward` "
            "or the loss with x = x.reshape(-1) or t = t.reshape(-1, 1), and so on."
        )
    model.zero_grad()  # in case the loss calls backward() itself
    return bool(given and not reshaped)


def _first(n: int, outputs: Any) -> Any:
    if isinstance(outputs, list) and not _is_heads(outputs):
        return outputs[:n]
    return each_head(lambda head: head[:n] if shape_of(head) else head, outputs)


def _is_heads(y: object) -> bool:
    return isinstance(y, list) and isinstance(y[0], Node) and is_array(y[0])


def _is_ours(loss: Loss) -> bool:
    return str(getattr(loss, "__module__", "")).startswith("micrograd_nn.")
