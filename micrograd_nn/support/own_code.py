"""Is a model nothing more than its weights and its settings, or has it code of its own?

Saving, converting, verifying and drawing a model all read those, and none of its code. For a model
with code of its own they would quietly deal with some other model, so they refuse it.
"""

from collections.abc import Sequence
from typing import Any

CODE = ("__call__", "forward", "predict", "pre_activation", "run")  # what a model computes with
PACKAGE = __name__.removesuffix("support.own_code")  # "micrograd_nn.", or the name of your copy


def is_ours(code: object) -> bool:
    """Whether this class or function was written in the library. `wraps` copies `__module__`."""
    home = getattr(code, "__globals__", {}).get("__name__") or getattr(code, "__module__", "")
    return str(home).startswith(PACKAGE)


def is_built_in(model: object) -> bool:
    """Whether it computes what one of the library's classes computes. A subclass may not."""
    kind = type(model)
    ours = next(filter(is_ours, kind.__mro__), None)
    if ours is None or not hasattr(model, "nin") or not hasattr(ours, "forward"):
        return False
    names = [name for name in CODE if hasattr(ours, name)]
    is_inherited = kind is ours or all(getattr(kind, n) is getattr(ours, n) for n in names)
    return is_inherited and vars(model).keys().isdisjoint(names)


def check_plain(model: Any, parts: Sequence[object], task: str, way_on: str) -> None:
    """Refuse if the model, or any of its `parts` (layers or neurons), is a user's own."""
    units: list[Any] = [unit for part in parts for unit in getattr(part, "neurons", [part])]
    stock = [*{id(unit): unit for unit in units}.values()]
    if all(map(is_built_in, [model, *parts, *stock])):
        # A neuron has one parameter for each input and a bias; a TensorLayer has A and b.
        expected = sum(2 if unit._holds_tensors else len(unit.w) + 1 for unit in stock)
        if len(model.parameters()) == expected:
            return
    raise ValueError(
        f"{task} cannot take this {type(model).__name__}: it has code or parameters of its own, or "
        f"uses one parameter in two places. {way_on}"
    )


def check_layered(model: Any, task: str, way_on: str) -> None:
    """Refuse unless Φ and the three settings say all there is to say about the model."""
    check_plain(model, model.layers, task, way_on)
    units = [getattr(layer, "neurons", [layer]) for layer in model.layers]
    for l, (layer, own) in enumerate(zip(model.layers, units), start=1):
        sigma = model.activation if l < len(units) else model.output_activation
        if not isinstance(layer, model.layer_type) or any(
            unit.activation is not sigma or unit.bias_sign != model.bias_sign for unit in own
        ):
            raise ValueError(
                f"Layer {l} was edited and no longer matches {model!r}. For other settings, use "
                "from_matrices; for neurons that differ, Network.from_mlp."
            )
    if len({id(unit) for own in units for unit in own}) < sum(map(len, units)):
        raise ValueError(f"{task} cannot take a model that uses a layer or neuron twice. {way_on}")
