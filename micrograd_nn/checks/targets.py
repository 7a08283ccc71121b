"""What a loss is given, checked: shapes that agree, and labels in range."""

import sys
from collections.abc import Callable
from typing import Any

from .inputs import as_array, as_float, as_list, data_of, is_array, is_list, is_node


def as_batch(x: Any, name: str, like: Any = None) -> Any:
    """x as nested lists, or as an array or Tensor if that is what `like` (by default x) is."""
    like = x if like is None else like
    if not is_array(like) or getattr(like, "dtype", None) == "object":
        batch = _nested(x, name, ())
    elif is_node(x) and is_array(x):
        batch = x
    else:
        try:
            batch = as_array(sys.modules["numpy"], x)
        except (TypeError, ValueError):
            _nested(x, name, ())  # slower, and names the row
            raise
    if 0 in shape_of(batch):
        raise ValueError(f"The {name} are empty. A batch needs at least one example.")
    return batch


def _nested(x: Any, name: str, place: tuple[int, ...]) -> Any:
    if is_list(x):
        rows = [_nested(entry, name, (*place, i)) for i, entry in enumerate(as_list(x))]
        for i, row in enumerate(rows):
            if list in (type(row), type(rows[0])) and shape_of(row) != shape_of(rows[0]):
                raise ValueError(
                    f"The {name} are ragged{_at((*place, i))}. Rows must be equally long."
                )
        return rows
    try:
        return x if is_node(x) else as_float(x)
    except (TypeError, ValueError) as error:
        raise type(error)(f"In the {name}{_at(place)}: {error}") from None


def shape_of(batch: Any) -> tuple[int, ...]:
    if isinstance(batch, list):
        return (len(batch), *shape_of(batch[0])) if batch else (0,)
    return getattr(batch, "shape", ())


def paired(outputs: Any, targets: Any) -> tuple[Any, Any]:
    """Outputs and targets as batches of one shape."""
    outputs = as_batch(outputs, "outputs")
    targets = as_batch(targets, "targets", like=outputs)
    if shape_of(outputs) != shape_of(targets):
        raise ValueError(
            f"The outputs have shape {shape_of(outputs)}, but the targets {shape_of(targets)}. A "
            "loss never broadcasts: give one target per output. For classes, use cross_entropy."
        )
    return outputs, targets


def check_signs(signs: Any) -> None:
    rule = "hinge needs signs of -1 or +1 (for labels 0 and 1, use 2*y - 1)"
    _require(signs, lambda t: abs(t) == 1, rule)


def check_probabilities(numbers: Any, kind: str = "target") -> None:
    hint = " (for logits, use bce_with_logits)" if kind == "output" else ""
    rule = f"Binary cross-entropy needs each {kind} to be from 0 to 1{hint}"
    _require(numbers, lambda p: (p >= 0) & (p <= 1), rule)


def one_hot(classes: Any, logits_shape: tuple[int, ...]) -> Any:
    """For each class number, a row that is true at that place only."""
    if len(logits_shape) not in (1, 2) or shape_of(classes) != logits_shape[:-1]:
        raise ValueError(
            f"cross_entropy needs a row of logits and one class number per example, but the "
            f"logits have shape {logits_shape} and the classes {shape_of(classes)}. Turn one-hot "
            "rows into class numbers; for a model with one output, use bce_with_logits."
        )
    n, classes = logits_shape[-1], data_of(classes)
    if is_array(classes):
        np = sys.modules["numpy"]
        rows = classes[..., None] == np.arange(float(n))
        if np.count_nonzero(rows) == classes.size:
            return rows
    check_classes(classes, n)
    if isinstance(classes, list):
        return [[k == i for i in range(n)] for k in classes]
    return [classes == i for i in range(n)]


def check_classes(classes: Any, n: int) -> None:
    rule = f"With {n} logits, a class is a whole number from 0 to {n - 1}"
    _require(classes, lambda k: (k >= 0) & (k < n) & (k % 1 == 0), rule)


def _require(
    batch: Any, holds: Callable[[Any], Any], rule: str, place: tuple[int, ...] = ()
) -> None:
    numbers = data_of(batch)
    if is_array(numbers) and holds(numbers).all():
        return
    if is_list(numbers):
        for i, entry in enumerate(as_list(numbers)):
            _require(entry, holds, rule, (*place, i))
    elif not holds(numbers):
        raise ValueError(f"{rule}, but there is {numbers:g}{_at(place)}.")


def _at(place: tuple[int, ...]) -> str:
    words = [f"{word} {i}" for word, i in zip(("row", "column"), place, strict=False)]
    return f" at {', '.join(words)}" if words else ""
