"""`save` and `load`: a model as readable JSON, exact to the bit. Loading never runs code.

>>> from tempfile import TemporaryDirectory
>>> model = MLP(2, [3, 1])
>>> with TemporaryDirectory() as folder:
...     save(model, f"{folder}/model.json")
...     load(f"{folder}/model.json").matrices() == model.matrices()
True
"""

import json
import os
import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .checks import arguments
from .network import Network
from .nn import MLP, Neuron
from .ops import ACTIVATIONS

FORMAT, VERSION = "micrograd_nn", 1


def save(model: MLP | Network, path: str | os.PathLike[str]) -> None:
    """Write the model to `path`. If anything fails, a file already there stays as it was."""
    if not isinstance(model, (MLP, Network)):
        raise TypeError(
            f"save takes an MLP, a TensorMLP or a Network, not a {type(model).__name__}. "
            "One neuron can be built as MLP(nin, [1], output_activation=...)."
        )
    fields = _layered_fields(model) if isinstance(model, MLP) else _network_fields(model)
    text = _as_json({"format": FORMAT, "version": VERSION, **fields}) + "\n"

    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path}: create the folder {target.parent} first.")
    with TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)  # one step, which either happens or does not


def load(path: str | os.PathLike[str]) -> Any:
    """The MLP or Network in the file. A layered model is an MLP, whichever backend saved it."""
    content = Path(path).read_bytes()
    try:
        return _build(json.loads(content, object_pairs_hook=_without_repeats))
    except RecursionError:
        problem = "It is nested too deeply to be a model."
    except (json.JSONDecodeError, UnicodeError) as error:
        problem = f"It is cut off, mistyped or not JSON text: {error}."
    except (TypeError, ValueError, OverflowError) as error:
        problem = str(error)
    raise ValueError(f"Cannot load {path}. {problem}")


def _layered_fields(model: MLP) -> dict[str, Any]:
    arguments.check_uniform(model)
    _refuse_ties(model.parameters())
    try:
        arguments.sizes(model.nin, model.sizes[1:])
    except ValueError:
        raise ValueError(
            f"A file opens as a scalar MLP, so it holds at most {MLP.max_parameters:,} parameters. "
            "Keep model.matrices() with pickle instead."
        ) from None
    return {
        "kind": "layered",
        "activation": _name(model.activation),
        "output_activation": _name(model.output_activation),
        "bias_sign": model.bias_sign,
        "phi": [{"A": A, "b": b} for A, b in model.matrices()],
    }


def _network_fields(net: Network) -> dict[str, Any]:
    neurons: dict[str, Any] = {}
    first_name: dict[Neuron, str] = {}
    for name, (n, sources) in net.neurons.items():
        if first_name.setdefault(n, name) != name:
            neurons[name] = {"sources": sources, "same_as": first_name[n]}
        else:
            neurons[name] = {
                "sources": sources, "w": [w.data for w in n.w], "b": n.b.data,
                "activation": _name(n.activation), "bias_sign": n.bias_sign,
            }  # fmt: skip
    _refuse_ties([p for neuron in first_name for p in neuron.parameters()])
    return {"kind": "network", "inputs": net.inputs, "outputs": net.outputs, "neurons": neurons}


def _name(activation: Any) -> str:
    if activation not in ACTIVATIONS.values():
        raise ValueError(
            f"The activation {arguments.name_of(activation)} cannot be saved: a file holds no "
            f"code. Use one of {', '.join(ACTIVATIONS)}, or keep the weights yourself."
        )
    return str(activation.name)


def _refuse_ties(parameters: list[Any]) -> None:
    if len(set(parameters)) < len(parameters):
        raise ValueError("One Value is used as two weights, which a file cannot say. Use pickle.")


def _as_json(x: Any, indent: str = "") -> str:
    """JSON with a flat list, such as a row of A, on one line."""
    inner = indent + "  "
    if isinstance(x, dict):
        lines = [f"{inner}{_as_json(key)}: {_as_json(x[key], inner)}" for key in x]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(x, list) and x and isinstance(x[0], (list, dict)):
        return "[\n" + ",\n".join(inner + _as_json(entry, inner) for entry in x) + f"\n{indent}]"
    return json.dumps(x, ensure_ascii=False, allow_nan=False, default=float)


def _build(document: Any) -> MLP | Network:
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise ValueError(f'It is not a model file, which begins {{"format": "{FORMAT}", ...}}.')
    version, kind = document.pop("version", None), document.pop("kind", None)
    if isinstance(version, (int, float)) and version > VERSION:
        raise ValueError(f"Its format version, {version}, is newer than ours. Upgrade {FORMAT}.")
    if version != VERSION:
        raise ValueError(f'"version" must be the number {VERSION}, not {version!r:.40}.')
    if kind == "layered":
        phi, sigma, last, sign = _take(
            document, "The file", "phi activation output_activation bias_sign"
        )
        if not isinstance(phi, list):
            raise ValueError('"phi" must be a list with one {"A": ..., "b": ...} per layer.')
        pairs = [_take(layer, f"Layer {l}", "A b") for l, layer in enumerate(phi, start=1)]
        return MLP.from_matrices(pairs, sigma, output_activation=last, bias_sign=sign)
    if kind == "network":
        inputs, outputs, entries = _take(document, "The file", "inputs outputs neurons")
        if not isinstance(entries, dict):
            raise ValueError('"neurons" must be an object with one entry per neuron.')
        neurons: dict[str, Any] = {}
        for name in sorted(entries, key=lambda name: _is_reuse(entries[name])):  # originals first
            try:
                neurons[name] = _build_neuron(entries[name], neurons)
            except (TypeError, ValueError, OverflowError) as error:
                raise ValueError(f"In the neuron {name!r}: {error}") from None
        return Network(inputs, {name: neurons[name] for name in entries}, outputs)
    raise ValueError(f'"kind" must be "layered" or "network", not {kind!r:.40}.')


def _is_reuse(entry: Any) -> bool:
    return isinstance(entry, dict) and "same_as" in entry


def _build_neuron(entry: Any, earlier: dict[str, Any]) -> tuple[Neuron, Any]:
    if _is_reuse(entry):
        sources, other = _take(entry, "It", "sources same_as")
        if other not in earlier:
            raise ValueError(f'"same_as" must name a neuron that has weights, not {other!r}.')
        return earlier[other][0], sources
    sources, w, b, sigma, sign = _take(entry, "It", "sources w b activation bias_sign")
    return Neuron.from_weights(w, b, sigma, bias_sign=sign), sources


def _take(entry: Any, what: str, keys: str) -> list[Any]:
    """The values of exactly these keys. No key has a default, so a misspelt one cannot pass."""
    needed, found = keys.split(), list(entry) if isinstance(entry, dict) else []
    if sorted(needed) != sorted(found):
        raise ValueError(f"{what} must have the keys {needed}, but has {found}.")
    return [entry[key] for key in needed]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"The key {key!r} is repeated. Keep one.")
    return dict(pairs)
