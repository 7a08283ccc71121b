"""How `fit` reads its data, and what it makes sure of before it changes a single weight."""

from typing import Any

from ..graph import clock, history
from ..model import Model
from ..support import pairs
from ..support.arguments import USE_NUMPY, count
from ..support.backend import is_array
from ..support.column_names import check_rows_match, column_names
from ..support.errors import FLAT_X, advising
from ..support.lost_leaves import check_fresh
from ..support.own_code import is_built_in
from ..support.tables import as_vector, flatten, is_list, shape_of
from ..value import Node
from . import losses
from .loss_checks import ONE_OUTPUT, Loss, check_classes, check_probabilities, check_signs
from .optimizers import Optimizer

MAX_GRAPH_BYTES = 2_000_000_000
# Upper bounds for a backward pass. An output pays for its loss term, and a cell for its table.
BYTES = {"node": 520, "operand": 16, "output": 4500, "cell": 64}
COLUMNS = (
    "The loss got the outputs and y as they are, with shapes {} and {}. If it needs one of them "
    "flat, write that.reshape(-1), or on Values [row[0] for row in that]."
)


def read_data(model: Model, X: object, y: object) -> tuple[Any, Any]:
    """X and y in the model's own form, lists or arrays."""
    if not isinstance(model, Model):
        raise TypeError(
            f"fit needs a model, not a {type(model).__name__}. For your own, subclass Model, "
            "or TensorModel from micrograd_nn.tensor if it holds Tensors."
        )
    rows, targets = model._read_examples(X), model._read(y, "y")
    if len(rows) != len(targets):
        raise ValueError(f"X has {len(rows)} rows, but y has {len(targets)}. Give one per row.")
    check_rows_match(X, y)
    return rows, targets


def check_settings(
    model: Model, loss: Loss, optimizer: Optimizer, epochs: int, batch_size: int | None
) -> None:
    count(epochs, "epochs", least=0)
    count(1 if batch_size is None else batch_size, "batch_size")
    if not callable(loss):
        raise TypeError(f"loss must be a function, such as mse (without quotes), not {loss!r}.")
    if not isinstance(getattr(optimizer, "params", None), list):
        raise TypeError("optimizer must be built first, as in Adam(model.parameters(), lr=0.01).")
    if set(optimizer.params).isdisjoint(model.parameters()):
        raise ValueError(
            "The optimizer holds none of this model's parameters, so nothing would be learned. "
            "Build it from this model's .parameters()."
        )


def first_loss(model: Model, loss: Loss, rows: Any, y: Any, X: object, all_y: object) -> Any:
    """loss(outputs, y) for the first batch. If all is well, the model notes what X is like."""
    is_flat = len(shape_of(rows)) == 1
    with advising(FLAT_X, is_flat):
        outputs = checked_outputs(model, rows)
    _check_labels(loss, outputs, all_y)
    shapes = shape_of(outputs), shape_of(y)
    columns = advising(COLUMNS.format(*shapes), any(shape[1:] == (1,) for shape in shapes))
    with advising(FLAT_X, is_flat), columns, pairs.refused():
        error = loss(outputs, y)
        if is_list(error) and not isinstance(error, Node):
            raise ValueError(f"The loss must be one node, and not a {type(error).__name__}.")

    # The library's own models cannot cut the graph, but a user's `forward` or loss may.
    if not isinstance(error, Node) or (
        not is_built_in(model) and set(history(error)).isdisjoint(model.parameters())
    ):
        raise ValueError(
            "The loss was not computed from the model's parameters, so nothing would be learned. "
            "Have `forward` and the loss return nodes, with no .data or .detach() on the way."
        )

    # Through `vars`, since the model may be a frozen dataclass.
    vars(model)["fitted_columns"] = column_names(X) or model.fitted_columns
    if not is_built_in(model):
        vars(model)["_example_shape"] = shape_of(rows)[1:]
    return error


def checked_outputs(model: Model, rows: Any) -> Any:
    """The outputs for a batch, after the checks that need to see what the model computes."""
    start, held = next(clock), model._search()[1]
    if is_array(rows):
        outputs = model._outputs(rows)
        nodes = _graph_of(outputs)
    else:
        outputs = model._outputs(rows[:1])
        nodes = _graph_of(outputs)
        _check_memory(rows, [n for n in nodes if n.is_constant or n.born > start], outputs)
        outputs += model._outputs(rows[1:])
    check_fresh(model, history(*nodes.intersection(held)))
    return outputs


def _check_labels(loss: Loss, outputs: Any, y: object) -> None:
    """A bad label would otherwise wait for its batch, with training half done."""
    if loss is losses.cross_entropy:
        for z in flatten(outputs[0] if isinstance(outputs, list) else outputs):
            losses.check_raw([z], "cross_entropy")
        if len(shape_of(as_vector(outputs))) < 2:
            raise ValueError(f"cross_entropy needs two or more logits per example. {ONE_OUTPUT}")
        check_classes(y, shape_of(outputs)[-1])
    elif loss is losses.hinge:
        check_signs(y)
    elif loss in (losses.bce, losses.bce_with_logits):
        check_probabilities(y)


def _graph_of(outputs: object) -> set[Node]:
    return set(history(*[y for y in flatten(outputs) if isinstance(y, Node)]))


def _check_memory(rows: list[object], nodes: list[Node], outputs: object) -> None:
    """Every row's graph is taken to be as large as the first row's."""
    counts = {
        "node": len(nodes),
        "operand": sum(len(x) if isinstance(x, list) else 1 for n in nodes for x in n.operands),
        "output": len(flatten(outputs)),
        "cell": len(flatten(rows[0])),
    }
    needed = len(rows) * sum(BYTES[kind] * n for kind, n in counts.items())
    if needed > MAX_GRAPH_BYTES:
        raise ValueError(
            f"A batch of {len(rows):,} rows needs about {needed / 1e9:.1f} GB of memory on the "
            f"scalar engine, whose limit is {MAX_GRAPH_BYTES / 1e9:g} GB. Use smaller batches "
            f"(batch_size=...), or {USE_NUMPY}."
        )
