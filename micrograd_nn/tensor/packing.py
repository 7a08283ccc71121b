"""An optimizer's step on Tensors. The update rule itself is the optimizer's `update` method.

An update is elementwise, so we can group the entries in any way. Many small arrays are slow because
each NumPy call has a fixed cost, and one huge array is slow because it does not fit in the CPU
cache. So we concatenate the small parameters, and then split all arrays into equal pieces.
"""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ..support.own_code import is_ours
from .arrays import Array, first_fault, is_finite
from .tensor import Tensor

PIECE = 8192  # entries; a pickled optimizer stores its state in pieces of this size

Memory = Sequence[Array]
Update = Any  # a method of the optimizer, which takes w, g and their state


@np.errstate(all="ignore")
def move(params: list[Tensor], update: Update, memory: list[Memory]) -> list[Memory]:
    """Update each Tensor, and return the new state of the optimizer."""
    small = [p for p in params if p._numbers().size < PIECE]
    large = [[p] for p in params if p._numbers().size >= PIECE]
    old_memory = iter(memory or repeat(()))
    new_memory: list[Memory] = []
    results: list[tuple[Tensor, Array]] = []
    for bundle in filter(None, [small, *large]):
        weights, grads = [p._numbers() for p in bundle], [p._gradient() for p in bundle]
        if [w.shape for w in weights] != [g.shape for g in grads]:
            raise ValueError(
                "A parameter's .data and .grad have different shapes. Keep the original shape when "
                "you assign to either one."
            )
        w, g = _end_to_end(weights), _end_to_end(grads)
        moved = np.empty(len(w))
        for start in range(0, len(w), PIECE):
            piece = slice(start, start + PIECE)
            moved[piece], *kept = _checked(update, w[piece], g[piece], next(old_memory))
            new_memory.append(kept)
        for p, old in zip(bundle, weights):  # split the result into the separate parameters
            results.append((p, moved[: old.size].reshape(old.shape)))
            moved = moved[old.size :]

    for p, array in results:  # change the parameters only after all updates have succeeded
        p.take_over(array)
    return new_memory


def _checked(update: Update, w: Array, g: Array, memory: Memory) -> Memory:
    is_custom = not is_ours(update.__self__.update)  # a custom update may modify w and g in place
    results: Memory = update(w.copy(), g.copy(), memory) if is_custom else update(w, g, memory)
    for result in (results[0], results[-1]):  # an overflow of g² shows only in Adam's v
        if not is_finite(result):
            weight, gradient, *kept = first_fault(result, [w, g, *memory])
            update(weight, gradient, kept)  # on floats, this can raise ZeroDivisionError
            raise OverflowError
    return results


def _end_to_end(arrays: Sequence[Array]) -> Array:
    return arrays[0].ravel() if len(arrays) == 1 else np.concatenate(arrays, axis=None)
