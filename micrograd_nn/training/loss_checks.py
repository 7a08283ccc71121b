"""Checks on the arguments of a loss function: shapes must match, and labels must be in range."""

from collections.abc import Callable
from typing import Any

from ..ops import as_float
from ..support.backend import backend, is_array
from ..support.column_names import check_rows_match
from ..support.tables import as_vector, holds_objects, locate, read, shape_of
from ..value import Node

Loss = Callable[[Any, Any], Any]
MORE_CLASSES = "For more than two classes, use cross_entropy with one output for each class."
ONE_OUTPUT = f"For two classes and a model with one output, use bce_with_logits. {MORE_CLASSES}"


def read_outputs(outputs: object, name: str, targets: object = None) -> Any:
    """Keep a Tensor or a numeric array in that form, and convert anything else to nested lists."""
    on_arrays = is_array(outputs) and not (_lists_nodes(outputs) or _lists_nodes(targets))
    batch = _read(outputs, name, on_arrays)
    if 0 in shape_of(batch):
        raise ValueError(f"The {name} are empty. A batch needs at least one example.")
    return batch


def paired(outputs: object, targets: object) -> tuple[Any, Any]:
    """Return outputs and targets of the same type and shape. Shapes (N, 1) and (N,) match."""
    check_rows_match(outputs, targets)
    outputs = read_outputs(outputs, "outputs", targets)
    targets = _read(targets, "targets", is_array(outputs))
    shapes = shape_of(outputs), shape_of(targets)
    if shapes[0] != shapes[1]:
        outputs, targets = as_vector(outputs), as_vector(targets)
    if shape_of(outputs) != shape_of(targets):
        raise ValueError(
            f"The outputs have shape {shapes[0]}, but the targets have shape {shapes[1]}. A loss "
            "function never broadcasts, so give one target per output. For class labels, use "
            "cross_entropy."
        )
    return outputs, targets


def paired_with_classes(logits: object, classes: object) -> tuple[Any, Any]:
    """Return the rows of logits, and the class index of each row as a plain number."""
    check_rows_match(logits, classes)
    logits = read_outputs(logits, "logits")
    if is_array(logits):
        classes = _read(_data(classes), "classes", on_arrays=True)
    else:
        classes = read(classes, "classes", lambda k: as_float(_data(k)))
    shape = shape_of(logits)
    classes = as_vector(classes) if len(shape) == 2 else classes
    if not shape or shape_of(classes) != shape[:-1]:
        raise ValueError(
            "cross_entropy(logits, classes) needs one row of logits and one class index per "
            f"example, but the logits have shape {shape} and the classes have shape "
            f"{shape_of(classes)}. Convert one-hot rows to class indices. {ONE_OUTPUT}"
        )
    return logits, classes


def check_signs(signs: object) -> None:
    rule = "hinge(scores, signs) needs signs of -1 or +1"
    _require(signs, lambda t: abs(t) == 1, rule, "For labels 0 and 1, use 2*y - 1.")


def check_probabilities(numbers: object, kind: str = "target") -> None:
    rule = f"Binary cross-entropy needs each {kind} to be from 0 to 1"
    for_targets = f"The targets come second. {MORE_CLASSES}"
    advice = "For logits, use bce_with_logits." if kind == "output" else for_targets
    _require(numbers, lambda p: (p >= 0) & (p <= 1), rule, advice)


def check_classes(classes: object, n: int) -> None:
    rule = f"With {n} logits, each class label must be a whole number from 0 to {n - 1}"
    advice = "Number the classes from 0, and give the model one output for each class."
    _require(classes, lambda k: (k >= 0) & (k < n) & (k % 1 == 0), rule, advice)


def _read(batch: object, name: str, on_arrays: bool) -> Any:
    if on_arrays:
        return batch if isinstance(batch, Node) else backend.arrays.as_array(batch, name)
    return read(batch, name, lambda x: x if isinstance(x, Node) else as_float(x))


def _lists_nodes(x: object) -> bool:
    """Return whether x is made of separate nodes, as a list of Values is."""
    if isinstance(x, Node):
        return not is_array(x)
    if isinstance(x, (list, tuple)) and x:
        return isinstance(x[0], Node) or _lists_nodes(x[0])
    return holds_objects(x)


def _data(x: object) -> Any:
    return x.data if isinstance(x, Node) else x


def _require(
    batch: object, holds: Callable[[Any], Any], rule: str, advice: str, place: tuple[int, ...] = ()
) -> None:
    numbers = _data(batch)
    if isinstance(numbers, list):
        for i, entry in enumerate(numbers):
            _require(entry, holds, rule, advice, (*place, i))
    elif is_array(numbers):
        if not holds(numbers).all():
            _require(numbers.tolist(), holds, rule, advice, place)  # slower, but finds the position
    elif not holds(numbers):
        raise ValueError(f"{rule}, but found {locate(None, f'{numbers:g}', place)}. {advice}")
