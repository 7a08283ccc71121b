"""A lesson's kernel runs this first, so that each plot comes with its alternative text."""

from matplotlib.figure import Figure


def _in_words(figure: Figure) -> str:
    """Its titles, what it plots against what, and the names in its legends."""
    sentences = [figure.get_suptitle()]
    for ax in figure.axes:
        legend = ax.get_legend()
        axes = " against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()]))
        names = ", ".join(text.get_text() for text in legend.get_texts()) if legend else ""
        sentences.append("; ".join(filter(None, [ax.get_title(), axes, names])))
    return " ".join(f"Plot: {'. '.join(dict.fromkeys(filter(None, sentences)))}".split())


Figure.__repr__ = _in_words  # type: ignore[method-assign, assignment]
