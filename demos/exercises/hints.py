"""One check for each exercise. It returns a hint, or None for a right answer."""

import math
from typing import Any

from micrograd_nn import MLP, SGD, Op, Value, cross_entropy, fit, grad, gradcheck, mse
from micrograd_nn.graph import history


def close(got: Any, expected: Any) -> bool:
    got = list(got)
    return len(got) == len(expected) and all(
        math.isclose(a, b, abs_tol=1e-9) for a, b in zip(got, expected, strict=True)
    )


def chain_rule_by_hand(student: Any) -> str | None:
    for a, b in [(2.0, 3.0), (-1.5, 0.25)]:
        right = [g.data for g in grad(lambda v: (v[0] * v[1] + v[0]) ** 2)([a, b])]
        da, db = student.gradients(a, b)
        if close([da, db], [b + 1, a]):
            return "Those are the slopes of u. Multiply each by dy/du."
        if close([da], [right[0] * b / (b + 1)]):
            return "a reaches u along two paths. You have the one through a*b; add the other."
        if not close([da, db], right):
            return f"At a = {a}, b = {b} you give {da, db}, not {tuple(right)}. Use dy/du * du/da."
    return None


def new_operation(student: Any) -> str | None:
    swish = Op("swish", student.swish, student.slopes)
    try:
        for x in (-2.0, 0.5, 3.0):
            gradcheck(swish, x)
            gradcheck(grad(swish), x)
    except AssertionError as error:
        return f"{error} x*sigmoid(x) is a product, so its slope has two terms."
    return None


def tangled_graph() -> Value:
    """Its nodes are reached along paths of different lengths, and two leaves hold one number."""
    a, b = Value(0.5, "a"), Value(0.5, "b")
    c = a * b
    return (c + (c * c + a).tanh()) * (b - c)


def topological_order(student: Any) -> str | None:
    root = tangled_graph()
    nodes = student.order(root)
    place = {node: i for i, node in enumerate(nodes)}
    if len(place) < len(nodes):
        return "A node that is used twice is listed twice. Keep a set of the nodes you have seen."
    if set(place) != set(history(root)):
        return "A node is missing. `in` on a list compares numbers, so look nodes up in a set."
    if any(place[x] > place[node] for node in nodes for x in node.inputs):
        return "A node comes before one of its inputs. List it only after you have visited them."
    return None


def backward(student: Any) -> str | None:
    a, b = Value(2.0), Value(5.0)
    for root, hint in [
        (a * b, "Start with gradient 1 at the result, and pass slope * gradient to each input."),
        (a * a, "a*a uses a twice. Contributions must add up: use += and not =."),
        ((a * b) * Value(3.0), "Go from the result back, and multiply by the node's own gradient."),
        (tangled_graph(), "Pass a node's gradient on only once all its contributions are in."),
    ]:
        right, got = root.gradients(), student.backward(history(root))
        if not close([got.get(node, 0.0) for node in right], list(right.values())):
            return hint
    return None


def xor_by_hand(student: Any) -> str | None:
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    model = MLP.from_matrices(student.phi(), "heaviside", output_activation="heaviside")
    if model.sizes != [2, 2, 1]:
        return f"The sizes must be [2, 2, 1], but yours are {model.sizes}."
    hidden = [neuron.predict(X) for neuron in model.layers[0].neurons]
    if sorted(hidden) != [[0, 0, 1, 0], [0, 1, 0, 0]]:
        return f"On 00, 01, 10, 11 your hidden neurons give {hidden}. A negative weight can veto."
    if model.predict(X) != [0, 1, 1, 0]:
        return f"The hidden layer is right, but the output is {model.predict(X)}. It must pass b."
    return None


def realization(student: Any) -> str | None:
    phi = [([[1, -2], [0.5, 3], [2, 1]], [0.5, -1, 2]), ([[1, 2, -1], [0, -1, 3]], [1, -2])]
    x = [0.3, -0.7]
    got = student.realize(phi, math.tanh, list(x))

    def matches(**mistake: Any) -> bool:
        return close(got, MLP.from_matrices(phi, "tanh", **mistake).predict([x])[0])

    if matches():
        return None
    if matches(bias_sign=+1) or matches(bias_sign=+1, output_activation="tanh"):
        return "The bias is subtracted: it is a threshold."
    if matches(output_activation="tanh"):
        return "The last layer is affine: no sigma there."
    return "Neuron i computes sum(A[i][j] * x[j]) - b[i], where x is the layer before."


def training_step(student: Any) -> str | None:
    X, y = [[0.0, 1.0], [1.0, -1.0]], [1.0, -0.5]
    theirs, ours = MLP(2, [2, 1], seed=1), MLP(2, [2, 1], seed=1)
    for hint in [
        "After backward(), each p.data must go down by lr * p.grad.",
        "The first step is right, the second is not. Gradients add up until you zero them.",
    ]:
        student.step(theirs, X, y, 0.1)
        fit(ours, X, y, loss=mse, optimizer=SGD(ours.parameters(), 0.1), epochs=1)
        if not close([p.data for p in theirs.parameters()], [p.data for p in ours.parameters()]):
            return hint
    return None


def momentum(student: Any) -> str | None:
    for v, expected in [(0.0, (0.8, 2.0)), (4.0, (0.6, 4.0))]:
        w, new_v = student.update(1.0, 2.0, v, 0.1, 0.5)
        if not close([new_v], expected[1:]):
            return f"With v = {v}, momentum 0.5 and gradient 2, the new velocity is {expected[1]}."
        if not close([w], expected[:1]):
            return "The velocity is right. Move the weight against the new velocity, times lr."
    return None


def find_the_bug(student: Any) -> str | None:
    for logits in ([1.0, -0.5, 2.0], [900.0, 899.0, 901.0]):
        if not close([student.loss(list(map(Value, logits)), 1).data], [cross_entropy(logits, 1)]):
            return "The value was right before, and now it is not. Only the gradient was at fault."
        try:
            gradcheck(lambda zs: student.loss(zs, 1), logits)
        except AssertionError as error:
            return f"{error} By which path should the wrong classes' logits reach the loss?"
    return None


def deep_network(student: Any) -> str | None:
    X = [i / 4 for i in range(-6, 7)]
    y = [math.sin(2 * x) for x in X]  # answering 0, the mean, gives a loss of 0.46
    results = []
    for seed in range(5):
        model = student.build(seed)
        if model.sizes != [1, *[4] * 8, 1]:
            return "Keep the eight hidden layers of four neurons."
        mse([model([x]) for x in X], y).backward()
        first = max(abs(p.grad) for p in model.layers[0].parameters())
        losses = fit(model, X, y, loss=mse, optimizer=SGD(model.parameters(), 0.02), epochs=150)
        results.append((losses[-1], first))
    loss, first = sorted(results)[2]
    if loss < 0.1:
        return None
    return (
        f"The median loss of five tries is {loss:.2f}; get it below 0.1. Layer 1 starts with "
        f"gradients of {first:.0e}. Each layer multiplies them by a slope and a weight: make "
        "both about 1."
    )


CHECKS = [
    chain_rule_by_hand, new_operation, topological_order, backward, xor_by_hand,
    realization, training_step, momentum, find_the_bug, deep_network,
]  # fmt: skip
