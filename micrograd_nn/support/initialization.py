"""Weight initialization. An initializer is a function `init(rng, nin)` that returns one weight.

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
    """He initialization (Kaiming He and others): a random weight between −√(6/nin) and +√(6/nin).

    A sum of nin random terms is typically √nin times as large as one term, so the weights must
    shrink by that factor. The 6 makes the mean square of a weight 2/nin, and this 2 compensates for
    ReLU, which sets half of its inputs to 0. Activations then have a similar size in every layer.
    """
    limit = math.sqrt(6 / nin)
    return rng.uniform(-limit, limit)


def zeros(rng: random.Random, nin: int) -> float:
    return 0.0


def random_source(seed: Seed) -> random.Random:
    """Return a random generator. For None, use the global one, which `random.seed` controls."""
    if seed is None or seed is _PYTHONS_OWN:
        return _PYTHONS_OWN
    return seed if isinstance(seed, random.Random) else random.Random(operator.index(seed))
