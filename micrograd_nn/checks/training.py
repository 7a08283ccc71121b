"""What `fit` makes sure of before it changes a single weight."""

from typing import Any

from .. import losses, ops
from .arguments import count
from .targets import check_classes, check_probabilities, check_signs


def check_training(
    model: Any, X: Any, y: Any, loss: Any, optimizer: Any, epochs: Any, batch_size: Any
) -> None:
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows, but y has {len(y)}. Give one target per row.")
    count(epochs, "epochs", least=0)
    rows = len(X) if batch_size is None else count(batch_size, "batch_size")
    model.check_batch_size(min(rows, len(X)))
    if not callable(loss):
        raise TypeError(f"loss must be a function, such as mse (without quotes), not {loss!r}.")
    if not isinstance(getattr(optimizer, "params", None), list):
        raise TypeError("optimizer must be built first, as in Adam(model.parameters(), lr=0.01).")
    if set(optimizer.params).isdisjoint(model.parameters()):
        raise ValueError(
            "The optimizer holds none of this model's parameters, so nothing would be learned. "
            "Build it from this model's .parameters()."
        )
    if loss in (losses.bce_with_logits, losses.cross_entropy):
        _refuse_squashed(model.forward(X[:1]), loss)
    # A bad label would otherwise wait for its batch, with training half done.
    if loss is losses.cross_entropy and model.nout > 1:
        check_classes(y, model.nout)
    elif loss is losses.hinge:
        check_signs(y)
    elif loss in (losses.bce, losses.bce_with_logits):
        check_probabilities(y)


def _refuse_squashed(outputs: Any, loss: Any) -> None:
    if isinstance(outputs, list):
        for output in outputs:
            _refuse_squashed(output, loss)
        return
    for op in (ops.sigmoid, ops.tanh, ops.heaviside):
        if outputs.input_of(op) is not None:
            raise ValueError(
                f"{loss.__name__} needs raw logits, but the model's output is already squashed by "
                f"{op.name}. End the model with 'identity', or use 'sigmoid' with loss=bce."
            )
