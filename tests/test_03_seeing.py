"""The backward pass can be read and drawn."""

from micrograd_nn import Value, explain
from micrograd_nn.viz import draw


def test_explain_has_one_row_per_edge_and_marks_where_paths_meet():
    """y = 5·(a·a) at 3. The product gets 5, and passes 5 × 3 to a along each of two edges."""
    a = Value(3, "a")
    explanation = explain(5 * (a * a))
    rows = [(s.grad, s.slope, s.contribution, s.total) for s in explanation.steps]
    assert rows == [(1, 5, 5, 5), (5, 3, 15, 15), (5, 3, 15, 30)]
    assert str(explanation).endswith("<- adds to 15")
    assert a.grad == 0


def test_a_square_is_drawn_with_two_edges_and_a_difference_as_one_operation():
    a, b = Value(3), Value(4)
    assert draw(a * a)._repr_svg_().count('class="edge"') == 2
    assert draw(a - b)._repr_svg_().count('class="node"') == 3


def test_a_tiny_gradient_stays_visible():
    assert "grad 3e&#45;06" in draw(Value(1) * 3e-6)._repr_svg_()


def test_a_picture_shows_that_a_second_backward_pass_doubles_the_stored_gradient():
    a = Value(2)
    y = 3 * a
    y.backward()
    assert ".grad" not in draw(y)._repr_svg_()
    y.backward()
    assert "grad 3, but .grad is 6" in draw(y)._repr_svg_()
