"""Higher-order derivatives: the derivative of a derivative.

`grad(f)` returns a new function, which computes the derivative of f. This computation is recorded
in a computational graph like any other, so we can differentiate it again. PyTorch has a similar
function, `torch.func.grad`.
"""

from pytest import approx

from micrograd_nn import MLP, Value, grad, log, sin


def test_applying_grad_repeatedly_gives_higher_order_derivatives():
    """The first four derivatives of x³ are 3x², 6x, 6 and 0. We evaluate them at x = 2."""
    f, values = (lambda x: x**3), []
    for _ in range(4):
        f = grad(f)
        values.append(f(2))
    assert values == [12, 12, 6, 0]


def test_differentiating_each_entry_of_the_gradient_gives_the_hessian():
    """The gradient of ln a + ab − sin b is (1/a + b, a − cos b).

    The gradient of the first entry is (−1/a², 1), and the gradient of the second is (1, sin b).
    These two rows form the matrix of second derivatives, which is called the Hessian.
    """
    gradient = grad(lambda v: log(v[0]) + v[0] * v[1] - sin(v[1]))
    rows = [grad(lambda v, i=i: gradient(v)[i])([2, 5]) for i in range(2)]
    assert [h.data for row in rows for h in row] == approx([-0.25, 1, 1, -0.9589242746631385])


def test_nested_derivatives_do_not_confuse_their_variables():
    """The inner derivative ∂(x + y)/∂y is 1, even when we evaluate it at y = x.

    The outer function is therefore x·1, and its derivative is 1. An engine that treated x and y as
    the same variable would give 2.
    """
    assert grad(lambda x: x * grad(lambda y: x + y)(x))(3) == 1


def test_an_inner_derivative_still_depends_on_the_outer_variable():
    """The inner derivative ∂(x·y²)/∂y is 2xy. At y = x this is 2x², whose derivative is 4x."""
    assert grad(lambda x: grad(lambda y: x * y**2)(x))(3) == 12


def test_grad_differentiates_a_model_without_changing_the_gradients_of_its_parameters():
    """With the activation function z², the model is 3·(2x − 1)². Its second derivative is 24."""
    model = MLP.from_matrices([([[2]], [1]), ([[3]], [0])], lambda z: z**2)
    assert grad(grad(lambda x: model([x])))(5) == 24
    assert [p.grad for p in model.parameters()] == [0] * 4


def test_backpropagation_works_through_a_derivative():
    """A loss can contain a derivative, because `backward` works on the result of `grad`.

    The derivative of w·x² with respect to x is 2wx. At x = 3 this is 6w, so `w.grad` is 6.
    """
    w = Value(5)
    grad(lambda x: w * x**2)(3).backward()
    assert w.grad == 6
