"""How `fit` reads its data, and the checks that it runs before it changes any weight."""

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
# Upper bounds on the memory that a backward pass needs. "output" includes the nodes of that
# output's loss term, and "cell" is one entry of the data.
BYTES = {"node": 520, "operand": 16, "output": 4500, "cell": 64}
COLUMNS = (
    "The loss function received the outputs and y unchanged, with shapes {} and {}. If it needs a "
    "column c to be one-dimensional, write c.reshape(-1), or [row[0] for row in c] for lists."
)


def read_data(model: Model, X: object, y: object) -> tuple[Any, Any]:
    """Return X and y in the form that the model uses: lists or arrays."""
    if not isinstance(model, Model):
        raise TypeError(
            f"Expected a model from micrograd_nn, not a {type(model).__module__}."
            f"{type(model).__name__}. To write your own model, subclass Model, or TensorModel "
            "from micrograd_nn.tensor if it holds Tensors."
        )
    rows, targets = model._read_examples(X), model._read(y, "y")
    if len(rows) != len(targets):
        raise ValueError(
            f"X has {len(rows)} rows, but y has {len(targets)}. Give one target per row."
        )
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
        raise TypeError("optimizer must be an instance, such as Adam(model.parameters(), lr=0.01).")
    if set(optimizer.params).isdisjoint(model.parameters()):
        raise ValueError(
            "The optimizer holds none of this model's parameters, so nothing would be learned. "
            "Create the optimizer from this model's .parameters()."
        )


def first_loss(model: Model, loss: Loss, rows: Any, y: Any, X: object, all_y: object) -> Any:
    """Compute and check the first batch's loss. Then store X's column names and example shape."""
    is_flat = len(shape_of(rows)) == 1
    with advising(FLAT_X, is_flat):
        outputs = checked_outputs(model, rows)
    _check_labels(loss, outputs, all_y)
    shapes = shape_of(outputs), shape_of(y)
    columns = advising(COLUMNS.format(*shapes), any(shape[1:] == (1,) for shape in shapes))
    with advising(FLAT_X, is_flat), columns, pairs.refused():
        error = loss(outputs, y)
        if is_list(error) and not isinstance(error, Node):
            raise ValueError(
                f"The loss function must return one node, not a {type(error).__name__}. Take the "
                "sum or the mean of its entries."
            )

    # A built-in model never disconnects the graph, but a custom `forward` or loss function can.
    if not isinstance(error, Node) or (
        not is_built_in(model) and set(history(error)).isdisjoint(model.parameters())
    ):
        raise ValueError(
            "The loss was not computed from the model's parameters, so nothing would be learned. "
            "Make sure that `forward` and the loss function return Values or Tensors, and do not "
            "compute them from .data or .detach()."
        )

    # Assign through `vars`, because the model may be a frozen dataclass.
    vars(model)["fitted_columns"] = column_names(X) or model.fitted_columns
    if not is_built_in(model):
        vars(model)["_example_shape"] = shape_of(rows)[1:]
    return error


def checked_outputs(model: Model, rows: Any) -> Any:
    """Return the outputs for a batch, and run the checks that need their computational graph."""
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
    """Check all labels now, so that a bad label does not interrupt training halfway."""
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
    """Estimate the memory for a batch, assuming that each row's graph is as large as the first."""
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
