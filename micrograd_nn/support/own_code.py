"""Checking whether a model is fully described by its weights and settings, or has custom code.

Saving, converting, verifying and drawing read only a model's weights and settings. For a model with
custom code they would silently work on a different model, so they raise an error instead.
"""

from collections.abc import Sequence
from typing import Any

CODE = ("__call__", "forward", "predict", "pre_activation", "run")  # the methods that compute
PACKAGE = __name__.removesuffix("support.own_code")  # "micrograd_nn.", unless it was renamed


def is_ours(code: object) -> bool:
    """Return whether the library defines this code. `wraps` makes `__module__` unreliable."""
    home = getattr(code, "__globals__", {}).get("__name__") or getattr(code, "__module__", "")
    return str(home).startswith(PACKAGE)


def is_built_in(model: object) -> bool:
    """Return whether the model computes exactly what one of the library's classes computes."""
    kind = type(model)
    ours = next(filter(is_ours, kind.__mro__), None)
    if ours is None or not hasattr(model, "nin") or not hasattr(ours, "forward"):
        return False
    names = [name for name in CODE if hasattr(ours, name)]
    is_inherited = kind is ours or all(getattr(kind, n) is getattr(ours, n) for n in names)
    return is_inherited and vars(model).keys().isdisjoint(names)


def check_plain(model: Any, parts: Sequence[object], task: str, way_on: str) -> None:
    """Raise an error if the model, or one of its `parts` (layers or neurons), is customized."""
    units: list[Any] = [unit for part in parts for unit in getattr(part, "neurons", [part])]
    stock = [*{id(unit): unit for unit in units}.values()]
    if all(map(is_built_in, [model, *parts, *stock])):
        # A neuron has one parameter for each input and a bias; a TensorLayer has A and b.
        expected = sum(2 if unit._holds_tensors else len(unit.w) + 1 for unit in stock)
        if len(model.parameters()) == expected:
            return
    raise ValueError(
        f"{task} does not support this {type(model).__name__}, because it has custom code or "
        f"parameters, or uses one parameter in two places. {way_on}"
    )


def check_layered(model: Any, task: str, way_on: str) -> None:
    """Raise an error unless the weights Φ and the three settings fully describe the model."""
    check_plain(model, model.layers, task, way_on)
    units = [getattr(layer, "neurons", [layer]) for layer in model.layers]
    for l, (layer, own) in enumerate(zip(model.layers, units), start=1):
        sigma = model.activation if l < len(units) else model.output_activation
        if not isinstance(layer, model.layer_type) or any(
            unit.activation is not sigma or unit.bias_sign != model.bias_sign for unit in own
        ):
            raise ValueError(
                f"Layer {l} was edited and no longer matches {model!r}. To change the settings, "
                "use from_matrices. To give neurons different settings, use Network.from_mlp."
            )
    if len({id(unit) for own in units for unit in own}) < sum(map(len, units)):
        raise ValueError(f"{task} does not support using a layer or neuron twice. {way_on}")
