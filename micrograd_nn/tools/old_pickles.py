"""A pickle finds its classes and rows by name. These names in released ones have moved."""

import sys

from .. import nn, ops
from ..support import initialization
from ..training import binary_cross_entropy, losses

MODULES = {
    "operation": ops,
    "vectors": nn,
    "initialization": initialization,
    "training.binary": binary_cross_entropy,
}
ROWS = {nn: ["weighted_sum", "weighted_data", "inner_product"], losses: ["shifted_exp", "share"]}


def add_old_names() -> None:
    for name, module in MODULES.items():
        sys.modules[f"micrograd_nn.{name}"] = module
    for module, rows in ROWS.items():
        for name in rows:
            setattr(ops, name, getattr(module, name))
