"""Old names for classes and operations that have moved. Older pickles find them by these names."""

import sys

from .. import nn, ops
from ..support import initialization
from ..support.own_code import PACKAGE
from ..training import binary_cross_entropy, losses

MODULES = {
    "operation": ops,
    "vectors": nn,
    "initialization": initialization,
    "training.binary": binary_cross_entropy,
}
OPS = {nn: ["weighted_sum", "weighted_data", "inner_product"], losses: ["shifted_exp", "share"]}


def add_old_names() -> None:
    for name, module in MODULES.items():
        sys.modules[PACKAGE + name] = module
    for module, names in OPS.items():
        for name in names:
            setattr(ops, name, getattr(module, name))
