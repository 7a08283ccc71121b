"""The colours. The first six are Okabe and Ito's, which colour-blind readers can tell apart."""

PALETTE = (  # after the first six, each colour differs as much as possible from the earlier ones
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#555555", "#550088", "#99CC33",
    "#FF3366", "#CCBB88", "#771122", "#445500", "#4477FF", "#77CCDD", "#CC1199", "#552255",
    "#00DD77", "#DD88FF", "#FF9988", "#774400",
)  # fmt: skip

# Darker shades for text, which needs a contrast of 4.5 to 1 with the background of any box.
BLUE, ORANGE, GREY = "#005F99", "#AD4400", "#555555"
LEAF = "#E3F1FA"  # the background of a leaf's box
HIGHLIGHT = "#FFEE58"  # the background of a wrong `.grad`


def colour(i: int) -> str:
    return PALETTE[i % len(PALETTE)]
