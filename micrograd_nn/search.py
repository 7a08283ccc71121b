"""Finding the nodes that a model holds, however they are nested, in time linear in their number."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from types import SimpleNamespace
from typing import Any

from .door import is_array
from .node import Node
from .operation import Op


def search(model: object, asker: object) -> tuple[list[Any], list[Node]]:
    """The model's parameters in the order of assignment, and any results that it has kept.

    A part whose method `parameters` is not `asker`, the one that called us, is asked for its own
    list. That is how a part keeps some of its weights frozen.
    """
    parameters: list[Node] = []
    results: list[Node] = []
    seen = {id(model)}
    path: list[Iterator[Any]] = [iter(vars(model).values())]  # the containers that we are inside
    while path:
        for x in path[-1]:
            if type(x) in (int, float, str, Op) or id(x) in seen:
                continue
            method = getattr(type(x), "parameters", asker)
            if isinstance(x, Node):
                x.is_parameter = x.is_parameter or not x.inputs
                (parameters if x.is_parameter else results).append(x)
            elif method is not asker and callable(method):
                parameters += x.parameters()
            elif inside := _inside(x):
                seen.add(id(x))
                path.append(iter(inside))
                break  # we go on here when x is finished
        else:
            path.pop()
    return parameters, results


def _inside(x: Any) -> Iterable[object]:
    if isinstance(x, (list, tuple, set, deque)):
        return x
    if isinstance(x, dict):
        return x.values()
    if callable(x) or hasattr(x, "forward") or isinstance(x, SimpleNamespace) or is_dataclass(x):
        return list(getattr(x, "__dict__", {}).values())  # a model, or a helper without the base
    return list(x.flat) if is_array(x) and x.dtype == object else ()  # an array of Values
