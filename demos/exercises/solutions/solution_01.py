"""A solution to 01_chain_rule_by_hand.py."""


def gradients(a: float, b: float) -> tuple[float, float]:
    u = a * b + a
    return 2 * u * (b + 1), 2 * u * a  # a reaches u twice: through a·b, and directly
