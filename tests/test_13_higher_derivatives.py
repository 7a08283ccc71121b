"""A derivative is a graph too, so it has a derivative."""

from pytest import approx

from micrograd_nn import MLP, Value, grad, log, sin


def test_grad_can_be_applied_again_and_again():
    """x³, 3x², 6x, 6, 0 at x = 2."""
    f, values = (lambda x: x**3), []
    for _ in range(4):
        f = grad(f)
        values.append(f(2))
    assert values == [12, 12, 6, 0]


def test_each_entry_of_a_gradient_has_a_gradient_of_its_own():
    """The gradient of ln a + ab − sin b is (1/a + b, a − cos b). Differentiate each entry.

    That gives (−1/a², 1) and (1, sin b). Such a table of second derivatives is called a Hessian.
    """
    gradient = grad(lambda v: log(v[0]) + v[0] * v[1] - sin(v[1]))
    rows = [grad(lambda v, i=i: gradient(v)[i])([2, 5]) for i in range(2)]
    assert [h.data for row in rows for h in row] == approx([-0.25, 1, 1, -0.9589242746631385])


def test_nested_derivatives_keep_their_variables_apart():
    """∂(x + y)/∂y is 1 even at y = x, so the outer function is x·1. Mixing them up gives 2."""
    assert grad(lambda x: x * grad(lambda y: x + y)(x))(3) == 1


def test_an_inner_derivative_still_depends_on_the_outer_variable():
    """∂(x·y²)/∂y = 2xy, which is 2x² at y = x, with derivative 4x."""
    assert grad(lambda x: grad(lambda y: x * y**2)(x))(3) == 12


def test_grad_goes_through_a_whole_model_and_leaves_its_gradients_alone():
    """With σ(z) = z² the model is 3·(2x − 1)², whose second derivative is 24."""
    model = MLP.from_matrices([([[2]], [1]), ([[3]], [0])], lambda z: z**2)
    assert grad(grad(lambda x: model([x])))(5) == 24
    assert [p.grad for p in model.parameters()] == [0] * 4


def test_a_derivative_can_be_trained_on():
    """(w·x²)′ = 2wx, which is 6w at x = 3."""
    w = Value(5)
    grad(lambda x: w * x**2)(3).backward()
    assert w.grad == 6
