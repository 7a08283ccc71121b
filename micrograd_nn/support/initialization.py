"""Where a model's first weights come from. An `init(rng, nin)` returns one weight.

>>> he_uniform(random_source(0), 6) == he_uniform(random_source(0), 6)
True
"""

import math
import operator
import random
from collections.abc import Callable
from typing import cast

Init = Callable[[random.Random, int], float]
Seed = int | random.Random | None

_PYTHONS_OWN = cast(random.Random, random)  # the module has all the methods of a generator


def he_uniform(rng: random.Random, nin: int) -> float:
    """A random weight between −√(6/nin) and +√(6/nin), by the rule of Kaiming He and others.

    A sum of nin random terms is typically √nin times as large as one term, so the weights must
    shrink by that factor. With the 6, the square of a weight is 2/nin on average; the 2 makes up
    for ReLU, which sets half of its inputs to 0. Signals then keep their size from layer to layer.
    """
    limit = math.sqrt(6 / nin)
    return rng.uniform(-limit, limit)


def zeros(rng: random.Random, nin: int) -> float:
    return 0.0


def random_source(seed: Seed) -> random.Random:
    """A generator for this seed. None is Python's own, which `random.seed` controls."""
    if seed is None or seed is _PYTHONS_OWN:
        return _PYTHONS_OWN
    return seed if isinstance(seed, random.Random) else random.Random(operator.index(seed))
