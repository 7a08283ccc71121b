"""The colours, from Okabe and Ito's palette, which colour-blind readers can tell apart."""

PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#555555")

# Darker shades for text, which needs a contrast of 4.5 to 1 with every box that it stands in.
BLUE, ORANGE, GREY = "#005F99", "#AD4400", "#555555"
LEAF = "#E3F1FA"  # the inside of a leaf's box


def colour(i: int) -> str:
    return PALETTE[i % len(PALETTE)]
