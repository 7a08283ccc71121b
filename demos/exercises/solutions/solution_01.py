"""A solution to 01_chain_rule_by_hand.py."""


def gradients(a: float, b: float) -> tuple[float, float]:
    u = a * b + a
    # ∂y/∂u = 2u. Since a appears in both terms of u, ∂u/∂a = b + 1. Finally, ∂u/∂b = a.
    return 2 * u * (b + 1), 2 * u * a
