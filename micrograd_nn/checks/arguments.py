"""The arguments of models and optimizers, checked and put in standard form."""

from collections.abc import Callable
from itertools import pairwise
from numbers import Integral
from typing import Any

from ..ops import ACTIVATIONS
from .inputs import as_float, as_list, is_array, is_list, is_node

Activation = str | Callable[[Any], Any]

MAX_SCALAR_PARAMETERS = 2_000_000
MAX_GRAPH_BYTES = 2_000_000_000
USE_NUMPY = "the NumPy backend, TensorMLP from micrograd_nn.tensor"


def count(n: Any, what: str, least: int = 1) -> int:
    if not isinstance(n, Integral) or isinstance(n, bool):
        raise TypeError(f"{what} must be a whole number, not {n!r}.")
    if int(n) < least:
        raise ValueError(f"{what} must be at least {least}, not {n}.")
    return int(n)


def sizes(nin: Any, nouts: Any, limit: int = MAX_SCALAR_PARAMETERS) -> list[int]:
    """[N₀, N₁, …, N_L]."""
    if not is_list(nouts):
        raise TypeError(f"nouts must be a list of layer sizes, such as [4, 1], not {nouts!r}.")
    N = [count(nin, "The number of inputs")]
    N += [count(n, f"The size of layer {l}") for l, n in enumerate(nouts, start=1)]
    if len(N) == 1:
        raise ValueError("nouts is empty. It needs the size of each layer, such as [4, 1].")
    total = sum((before + 1) * after for before, after in pairwise(N))
    if total > limit:
        advice = f", or {USE_NUMPY}" if limit == MAX_SCALAR_PARAMETERS else ""
        raise ValueError(
            f"{total:,} parameters are past the limit of {limit:,}. Use smaller layers{advice}."
        )
    return N


def check_graph_size(rows: int, parameters: int, neurons: int) -> None:
    """A batch's graph keeps about 32 bytes per parameter and 800 per neuron, for every row."""
    needed = rows * (32 * parameters + 800 * (neurons + 2))
    if needed > MAX_GRAPH_BYTES:
        raise ValueError(
            f"A batch of {rows:,} rows needs about {needed / 1e9:.1f} GB of memory on the scalar "
            f"engine, whose limit is {MAX_GRAPH_BYTES / 1e9:g} GB. Use smaller batches "
            f"(batch_size=...), or {USE_NUMPY}."
        )


def activation(choice: Any) -> Callable[[Any], Any]:
    if "softmax" in (choice, getattr(choice, "__name__", "")):
        raise ValueError(
            "softmax is not an activation: it turns a whole vector into probabilities. For "
            "ln(1 + e^x), which some courses call softmax, use 'softplus'. For several classes, "
            "keep the last layer affine and train with cross_entropy."
        )
    if callable(choice):
        return choice  # type: ignore[no-any-return]
    if not isinstance(choice, str) or choice not in ACTIVATIONS:
        raise (ValueError if isinstance(choice, str) else TypeError)(
            f"Unknown activation {choice!r}. Use one of {', '.join(ACTIVATIONS)}, or a function."
        )
    return ACTIVATIONS[choice]


def bias_sign(sign: Any) -> int:
    if isinstance(sign, bool) or sign not in (-1, 1):
        raise ValueError(f"bias_sign must be -1 (subtract b) or +1 (add b), not {sign!r}.")
    return int(sign)


def phi(pairs: Any) -> list[tuple[list[list[Any]], list[Any]]]:
    """Φ as nested lists whose shapes fit together."""
    checked: list[tuple[list[list[Any]], list[Any]]] = []
    for l, pair in enumerate(as_list(pairs), start=1):
        parts = as_list(pair)
        if len(parts) != 2 or not is_list(parts[0]) or not is_list(parts[1]):
            raise ValueError(
                f"Layer {l} of phi must be a pair (A_{l}, b_{l}): a matrix and a vector. One "
                "neuron with two inputs is [([[w1, w2]], [b])]."
            )
        A = [_numbers(row, f"A_{l}, row {i}") for i, row in enumerate(as_list(parts[0]))]
        b = _numbers(parts[1], f"b_{l}")
        layout = "A_l needs one row per neuron and one column per input; is it transposed?"
        for i, row in enumerate(A):
            if len(row) != len(A[0]):
                raise ValueError(f"A_{l}, row {i}, has {len(row)} columns; row 0 has {len(A[0])}.")
        if A and checked and len(A[0]) != len(checked[-1][1]):
            raise ValueError(
                f"A_{l} has {len(A[0])} columns, but layer {l - 1} has {len(checked[-1][1])} "
                f"neurons. {layout}"
            )
        if len(A) != len(b):
            raise ValueError(f"A_{l} has {len(A)} rows, but b_{l} has {len(b)} entries. {layout}")
        checked.append((A, b))
    if not checked:
        raise ValueError("phi is empty. It needs a pair (A, b) for each layer.")
    return checked


def _numbers(row: Any, where: str) -> list[Any]:
    entries = as_list(row)
    if not is_list(row) or not entries or any(map(is_list, entries)):
        raise ValueError(f"{where} must be a flat list of numbers, not {row!r:.40}.")
    try:
        return [x if is_node(x) and not is_array(x) else as_float(x) for x in entries]
    except (TypeError, ValueError, OverflowError) as error:
        raise type(error)(f"{where}: {error}") from None


def refuse_change(model: Any, name: str) -> None:
    if name in ("activation", "output_activation", "bias_sign") and hasattr(model, name):
        raise AttributeError(
            f"A model's {name} is fixed when it is built. Realize the same weights anew, with "
            "from_matrices(model.matrices(), ...)."
        )


def check_uniform(model: Any) -> None:
    """Φ and its three settings describe a layered model only if no neuron departs from them."""
    for l, layer in enumerate(model.layers, start=1):
        sigma = model.activation if l < len(model.layers) else model.output_activation
        for unit in getattr(layer, "neurons", [layer]):
            if unit.activation is not sigma or unit.bias_sign != model.bias_sign:
                raise ValueError(
                    f"Layer {l} was edited and no longer matches {model!r}. For other settings, "
                    "use from_matrices; for neurons that differ, Network.from_mlp."
                )


def wrong_length(nin: int, given: int) -> ValueError:
    return ValueError(
        f"This model or neuron takes {nin} inputs, but was given {given}. Pass one number per "
        "input; for many examples, use predict."
    )


def name_of(function: Any) -> str:
    return str(getattr(function, "name", getattr(function, "__name__", type(function).__name__)))


def show(sigma: Any, sign: int, output: Any = None) -> str:
    """The settings as a `repr` shows them."""
    affine = output is None or output is ACTIVATIONS["identity"]
    last = "" if affine else f"output_activation={name_of(output)!r}, "
    return f"{name_of(sigma)!r}, {last}bias_sign={sign:+d}"


def rate(x: Any, name: str, below: float = float("inf")) -> float:
    """One of an optimizer's numbers."""
    try:
        number = as_float(x)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None
    if not 0 <= number < below:
        raise ValueError(f"{name} must be at least 0 and below {below:g}, not {x}.")
    return number


def parameters(params: Any) -> list[Any]:
    """An optimizer's parameters: leaves of one backend, each listed once."""
    nodes = [] if is_node(params) else as_list(params)
    if is_node(params) or not all(map(is_node, nodes)) or len(set(map(is_array, nodes))) > 1:
        raise TypeError("params must be a list of Values or of Tensors, like model.parameters().")
    if not nodes or any(node.inputs for node in nodes):
        raise ValueError("params must hold one or more leaves, and no results of operations.")
    return list(dict.fromkeys(nodes))
