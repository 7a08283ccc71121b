"""The backward pass can be read and drawn, and a model kept in a file."""

import json

from micrograd_nn import MLP, Value, explain, load, save
from micrograd_nn.viz import draw


def test_explain_has_one_row_per_edge_and_marks_where_paths_meet():
    """y = 5·(a·a) at 3. The product gets 5, and passes 5 × 3 to a along each of two edges."""
    a = Value(3, "a")
    explanation = explain(5 * (a * a))
    rows = [(s.grad, s.slope, s.contribution, s.total) for s in explanation.steps]
    assert rows == [(1, 5, 5, 5), (5, 3, 15, 15), (5, 3, 15, 30)]
    assert str(explanation).endswith("<- adds to 15")
    assert a.grad == 0


def test_parameters_go_by_their_place_in_phi():
    assert "y = A2[0][0]*v1 - b2[0]" in str(explain(MLP(1, [1, 1])([1])))


def test_a_square_is_drawn_with_two_edges_and_a_difference_as_one_operation():
    a, b = Value(3), Value(4)
    assert draw(a * a).graph.number_of_edges() == 2
    assert draw(a - b).graph.number_of_nodes() == 3


def test_a_tiny_gradient_stays_visible():
    assert "grad 3e&#45;06" in draw(Value(1) * 3e-6)._repr_svg_()


def test_a_picture_shows_that_a_second_backward_pass_doubles_the_stored_gradient():
    a = Value(2)
    y = 3 * a
    y.backward()
    assert ".grad" not in draw(y)._repr_svg_()
    y.backward()
    assert "grad 3, but .grad is 6" in draw(y)._repr_svg_()


def test_a_saved_model_is_phi_with_its_activations_and_bias_sign(tmp_path):
    save(MLP.from_matrices([([[1, 2]], [3])], "relu"), tmp_path / "model.json")
    document = json.loads((tmp_path / "model.json").read_text())
    assert document["phi"] == [{"A": [[1, 2]], "b": [3]}]
    assert (document["activation"], document["bias_sign"]) == ("relu", -1)
    assert load(tmp_path / "model.json")([10, 100]) == 10 + 200 - 3
