"""How `fit` reads its data, and what it makes sure of before it changes a single weight."""

from typing import Any

from ..graph import clock, history
from ..model import Model
from ..support.arguments import USE_NUMPY, count
from ..support.backend import is_array
from ..support.column_names import check_rows_match
from ..support.columns import Loss, as_vector, settled
from ..support.lost_leaves import STALE
from ..support.own_code import is_built_in
from ..support.tables import flatten, shape_of
from ..value import Node
from . import losses
from .loss_checks import check_classes, check_probabilities, check_signs
from .optimizers import Optimizer

MAX_GRAPH_BYTES = 2_000_000_000
# Upper bounds for a backward pass. An output pays for its loss term, and a cell for its table.
BYTES = {"node": 520, "operand": 16, "output": 4500, "cell": 64}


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


def first_batch(model: Model, rows: Any, y: Any, all_y: object, loss: Loss) -> tuple[Any, Loss]:
    """Its outputs, and the loss in the form that suits them."""
    if len(shape_of(rows)) == 1 and not is_built_in(model):
        ready = settled(loss, model, rows, None, y, all_y)
        return checked_outputs(model, rows, all_y, loss), ready
    outputs = checked_outputs(model, rows, all_y, loss)
    if not is_built_in(model):
        model._example_shape = shape_of(rows)[1:]
    return outputs, settled(loss, model, rows, outputs, y, all_y)


def checked_outputs(model: Model, rows: Any, y: object, loss: Loss) -> Any:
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

    if not nodes.isdisjoint(held):
        raise ValueError(f"{type(model).__name__} {STALE}")
    # A bad label would otherwise wait for its batch, with training half done.
    if loss is losses.cross_entropy:
        for z in flatten(outputs[0] if isinstance(outputs, list) else outputs):
            losses.check_raw([z], "cross_entropy")
        if len(shape_of(as_vector(outputs))) > 1:
            check_classes(y, shape_of(outputs)[-1])
    elif loss is losses.hinge:
        check_signs(y)
    elif loss in (losses.bce, losses.bce_with_logits):
        check_probabilities(y)
    return outputs


def check_first_loss(model: Model, error: object) -> None:
    """The library's own models cannot cut the graph, but a user's `forward` or loss may."""
    if not isinstance(error, Node) or (
        not is_built_in(model) and set(history(error)).isdisjoint(model.parameters())
    ):
        raise ValueError(
            "The loss was not computed from the model's parameters, so nothing would be learned. "
            "Have `forward` and the loss return nodes, with no .data or .detach() on the way."
        )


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
