"""The arguments of models, checked and put in standard form.

>>> as_activation("relu"), layer_sizes(2, (4, 1))
(Op('relu'), [2, 4, 1])
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from .errors import as_float
from .node import Node
from .operation import Op
from .ops import ACTIVATIONS, identity
from .tables import as_list, is_list, read, shape_of
from .value import Value

Function = Callable[[Any], Any]
Activation = str | Function  # a name, or any function of one number
Matrices = tuple[list[list[float]], list[float]]  # one layer's (A, b)

MAX_PARAMETERS = 2_000_000
NEURON_FIELDS = {"nin", "nout", "activation", "bias_sign", "w", "b"}
USE_NUMPY = "the NumPy backend, TensorMLP from micrograd_nn.tensor"


def count(n: object, what: str, least: int = 1) -> int:
    if not isinstance(n, Integral) or isinstance(n, bool):
        raise TypeError(f"{what} must be a whole number, not {n!r}.")
    if int(n) < least:
        raise ValueError(f"{what} must be at least {least}, not {n}.")
    return int(n)


def layer_sizes(nin: object, nouts: object, limit: int = MAX_PARAMETERS) -> list[int]:
    """[N₀, N₁, …, N_L]."""
    if not is_list(nouts):
        raise TypeError(f"nouts must be a list of layer sizes, such as [4, 1], not {nouts!r}.")
    N = [count(nin, "The number of inputs")]
    N += [count(n, f"The size of layer {l}") for l, n in enumerate(as_list(nouts), start=1)]
    if len(N) == 1:
        raise ValueError("nouts is empty. It needs the size of each layer, such as [4, 1].")
    total = sum((before + 1) * after for before, after in pairwise(N))
    if total > limit:
        advice = f", or {USE_NUMPY}" if limit == MAX_PARAMETERS else ""
        raise ValueError(
            f"{total:,} parameters are past the limit of {limit:,}. Use smaller layers{advice}."
        )
    return N


def as_activation(choice: Activation) -> Function:
    if "softmax" in (choice, getattr(choice, "__name__", "")):
        raise ValueError(
            "softmax is not an activation: it turns a whole vector into probabilities. For "
            "ln(1 + e^x), which some courses call softmax, use 'softplus'. For several classes, "
            "keep the last layer affine and train with cross_entropy."
        )
    if callable(choice):
        return choice
    if not isinstance(choice, str) or choice not in ACTIVATIONS:
        raise (ValueError if isinstance(choice, str) else TypeError)(
            f"Unknown activation {choice!r}. Use one of {', '.join(ACTIVATIONS)}, or a function."
        )
    return ACTIVATIONS[choice]


def as_sign(sign: int) -> int:
    if isinstance(sign, bool) or sign not in (-1, 1):
        raise ValueError(f"bias_sign must be -1 (subtract b) or +1 (add b), not {sign!r}.")
    return int(sign)


def parameter(number: object, label: str) -> Value:
    """A Value for training to change. A given Value is kept, so that it gets the gradient."""
    p = number if isinstance(number, Value) else Value(number)
    p.is_parameter, p.label = True, p.label or label
    return p


def edited(name: str, value: Any, weights: tuple[str, ...]) -> object:
    """What to store for `unit.name = value`, where the attributes `weights` hold parameters."""
    if name == "activation":
        return as_activation(value)
    if name == "bias_sign":
        return as_sign(value)
    if name in weights:
        for p in [value] if isinstance(value, Node) else as_list(value):
            if not isinstance(p, Node):  # a new leaf would be unknown to an existing optimizer
                raise TypeError(
                    f"`{name}` holds parameters, not plain numbers. Write to their .data, "
                    "as in b.data = 0.5; or build the model with from_weights or from_matrices."
                )
            p.is_parameter = True
    return value


def is_usual_neuron(neuron: object) -> bool:
    """Whether it can hold no parameters but w and b. Knowing that is far quicker than a search."""
    fields = vars(neuron)
    return fields.keys() == NEURON_FIELDS and isinstance(fields["activation"], Op)


def pass_on(name: str, value: object, neurons: Sequence[object]) -> None:
    """A `Layer` keeps no settings or weights itself: its neurons do."""
    if neurons and name in ("A", "b"):
        raise AttributeError(f"A Layer has no {name}. Write to the .data of its neurons' w and b.")
    if name in ("activation", "bias_sign"):
        for neuron in neurons:
            setattr(neuron, name, value)


def refuse_change(model: object, name: str) -> None:
    if name in ("activation", "output_activation", "bias_sign") and hasattr(model, name):
        raise AttributeError(
            f"A model's {name} is fixed when it is built. Realize the same weights anew, with "
            "from_matrices(model.matrices(), ...)."
        )


def read_phi(phi: object) -> list[tuple[list[list[object]], list[object]]]:
    """Φ as nested lists whose shapes fit together."""

    def weight(x: object) -> object:
        return x if isinstance(x, Value) else as_float(x)

    layout = "A_l needs one row per neuron and one column per input; is it transposed?"
    pairs: list[tuple[list[list[object]], list[object]]] = []
    for l, pair in enumerate(map(as_list, as_list(phi)), start=1):
        if len(pair) != 2 or not all(map(is_list, pair)):
            raise ValueError(
                f"Layer {l} of phi must be a pair (A_{l}, b_{l}): a matrix and a vector. One "
                "neuron with two inputs is [([[w1, w2]], [b])]."
            )
        A, b = read(pair[0], f"A_{l}", weight), read(pair[1], f"b_{l}", weight)
        if len(shape_of(A)) != 2 or len(shape_of(b)) != 1:
            raise ValueError(f"A_{l}, row 0, and b_{l} must each be a flat list of numbers.")
        if pairs and len(A[0]) != len(pairs[-1][1]):
            raise ValueError(
                f"A_{l} has {len(A[0])} columns, but layer {l - 1} has {len(pairs[-1][1])} "
                f"neurons. {layout}"
            )
        if len(A) != len(b):
            raise ValueError(f"A_{l} has {len(A)} rows, but b_{l} has {len(b)} entries. {layout}")
        pairs.append((A, b))
    if not pairs:
        raise ValueError("phi is empty. It needs a pair (A, b) for each layer.")
    return pairs


def name_of(function: object) -> str:
    return str(getattr(function, "name", getattr(function, "__name__", type(function).__name__)))


def show(sigma: Function, sign: int, output: Function = identity) -> str:
    """The settings as a `repr` shows them."""
    last = "" if output is identity else f"output_activation={name_of(output)!r}, "
    return f"{name_of(sigma)!r}, {last}bias_sign={sign:+d}"
