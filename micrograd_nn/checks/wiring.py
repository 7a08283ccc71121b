"""A `Network`'s names and edges, checked."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..nn import Neuron
from .inputs import is_list


def checked(
    inputs: Any, neurons: Any, outputs: Any
) -> tuple[list[str], dict[str, tuple[Neuron, list[str]]], list[str]]:
    if not isinstance(neurons, Mapping):
        raise TypeError("neurons must be a dict of name: (Neuron, [its sources]).")
    inputs, outputs = _names(inputs, "inputs"), _names(outputs, "outputs")
    names = inputs + _names(list(neurons), "The keys of neurons")
    for name, times in [*Counter(names).items(), *Counter(outputs).items()]:
        if times > 1:
            raise ValueError(f"The name {name!r} is repeated. Use each name once.")
    if not outputs:
        raise ValueError("outputs is empty. Name at least one neuron.")

    known, wired = set(names), {}
    for name, pair in neurons.items():
        if not (isinstance(pair, (tuple, list)) and len(pair) == 2 and isinstance(pair[0], Neuron)):
            raise TypeError(f"neurons[{name!r}] must be a pair: (Neuron, [its sources]).")
        neuron, sources = pair[0], _names(pair[1], f"The sources of {name!r}")
        _require_known(sources, known, f"a source of {name!r}")
        if len(sources) != len(neuron.w):
            raise ValueError(
                f"The neuron {name!r} has {len(neuron.w)} weights but {len(sources)} sources. "
                "Give one source per weight."
            )
        wired[name] = neuron, sources
    _require_known(outputs, known, "an output")
    return inputs, wired, outputs


def _names(names: Any, what: str) -> list[str]:
    listed = list(names) if is_list(names) else [None]
    if not all(isinstance(name, str) for name in listed):
        raise TypeError(f"{what} must be a list of names, such as ['x'], not {names!r:.60}.")
    return listed  # type: ignore[return-value]


def _require_known(names: list[str], known: set[str], role: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"Unknown name {name!r} as {role}. It must be an input or a neuron.")
