"""`explain` lists the steps of the backward pass, and `draw` shows them in a diagram."""

from xml.etree import ElementTree

from micrograd_nn import Value, explain
from micrograd_nn.viz import draw


def words_in(picture):
    """Return all the text in a diagram, taken from the SVG image that a notebook would display."""
    return " ".join(ElementTree.fromstring(picture._repr_svg_()).itertext())


def test_explain_has_one_step_per_edge_and_marks_where_paths_meet():
    """Let y = 5·(a·a) with a = 3.

    The node a·a gets the gradient 5, and passes 5 × 3 back to a along each of its two edges.
    """
    a = Value(3, "a")
    explanation = explain(5 * (a * a))
    steps = [(s.grad, s.slope, s.contribution, s.total) for s in explanation.steps]
    assert steps == [(1, 5, 5, 5), (5, 3, 15, 15), (5, 3, 15, 30)]
    assert str(explanation).endswith("<- 15 + 15")
    assert a.grad == 0


def test_a_square_is_drawn_with_two_edges_that_each_have_a_slope():
    a = Value(3)
    assert words_in(draw(a * a)).count("× 3") == 2


def test_a_difference_is_drawn_as_one_operation():
    """The diagram has three boxes, which show the two inputs and the result."""
    words = words_in(draw(Value(7) - Value(4)))
    assert "value 7" in words and "value 4" in words and "value 3" in words
    assert "value -4" not in words  # this box would appear if 7 − 4 were drawn as 7 + (−4)


def test_a_tiny_gradient_stays_visible():
    assert "grad 3e-06" in words_in(draw(Value(1) * 3e-6))


def test_a_diagram_shows_that_a_second_backward_pass_doubles_the_stored_gradient():
    a = Value(2)
    y = 3 * a
    y.backward()
    assert ".grad" not in words_in(draw(y))
    y.backward()
    assert "grad 3, but .grad is 6" in words_in(draw(y))
