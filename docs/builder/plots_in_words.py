"""Gives each plot an alternative text for screen readers. A lesson's kernel runs this first."""

from matplotlib.figure import Figure


def _in_words(figure: Figure) -> str:
    """Describe a figure by its titles, axis labels and legends."""
    sentences = [figure.get_suptitle()]
    for ax in figure.axes:
        legend = ax.get_legend()
        axes = " against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()]))
        names = ", ".join(text.get_text() for text in legend.get_texts()) if legend else ""
        sentences.append("; ".join(filter(None, [ax.get_title(), axes, names])))
    return " ".join(f"Plot: {'. '.join(dict.fromkeys(filter(None, sentences)))}".split())


Figure.__repr__ = _in_words  # type: ignore[method-assign, assignment]
