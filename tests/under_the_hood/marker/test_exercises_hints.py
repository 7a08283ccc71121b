"""The marker accepts every honest answer, and says of a wrong one only what is true of it.

NOTEBOOKS=1 also tries the answers whose marking trains a network.
"""

import re
import sys

import pytest
from marker_tools import FIRST, FOLDER, edited, slow

NO_CAUSE = "Not yet. That result is wrong.\n  Got: "

TRAINING_ROWS = "[scaled[i] for i in seen], [y[i] for i in seen]"
SCORING = "    right = [(model(scaled[i])"
OVERWRITE = """if {}: x.grad = slope * node.grad
                else: x.grad += slope * node.grad"""
MATMUL_LOOPS = """dX, dW = np.zeros(X.shape), np.zeros(W.shape)
    for i, k, j in np.ndindex(len(X), *W.shape):
        dX[i, k] {} G[i, j] * W[k, j]
        dW[k, j] {} G[i, j] * X[i, k]
    return dX, dW"""
X_BY_SLICES = """def by_slices(g):
        grad = np.zeros_like(x)
        for k in range(len(w)):
            grad[k : k + len(g)] {} w[k] * g
        return grad
    return by_slices, lambda g: [x[k : k + len(g)] @ g for k in range(len(w))]"""

# An answer is the solution with one edit: (exercise, this text, replaced by this, the hint).
WRONG = [
    (1, "(b + 1)", "b", "lacks a's direct path"),
    (1, FIRST, "return b + 1, a", "slopes of u"),
    (1, FIRST, "return 2 * a * a * (b + 1), 2 * a * (b + 1) ** 2", "wrong order"),
    (1, FIRST, "return (b + 1, a) if abs(a) < 2 else (0, 0)", NO_CAUSE),  # a slip, on some cases
    (1, "2 * u", "u", NO_CAUSE),
    (1, "return ", "", "returns nothing"),
    (1, "2 * u * a ", "2 * u * u / (b + 1) ", "ZeroDivisionError"),
    (1, FIRST, "return math.nan, math.nan", NO_CAUSE),
    (1, FIRST, "return lib.grad(lambda v: (v[0] * v[1] + v[0]) ** 2)([a, b])", "`grad`"),
    (1, FIRST, "sys.exit(0)", "SystemExit"),
    (1, FIRST, "raise ValueError('∂')", r"\u2202"),
    (2, FIRST, "return (y + x * y * (1 - y),)", "takes y for sigmoid(x)"),
    (2, FIRST, "return (sigmoid(x) + x * y * (1 - y),)", NO_CAUSE),
    (2, FIRST, "return (sigmoid(x) * sigmoid(-x),)", NO_CAUSE),
    (2, "sigmoid(x) + y", "y", "one of the product rule's two terms"),
    (2, "sigmoid(x) + y", "y / x + y", "ZeroDivisionError"),
    (2, "sigmoid(x) + y", "(y / x if x else 0.5) + y", "its own slope"),
    (2, FIRST, "y = getattr(y, 'data', y)", "its own slope"),
    (2, FIRST, "return sigmoid(x) + y * sigmoid(-x)", "slope is right. Return it in a tuple"),
    (2, FIRST, "return sigmoid(x)", NO_CAUSE),
    (2, FIRST, "return (lib.grad(lambda x: x * sigmoid(x))(x),)", "`grad`"),
    (3, "not in seen", "not in nodes", "is missing.\n  Got: [n"),
    (3, "not in seen", "not in nodes", "works if all numbers differ"),
    (3, "seen.add(node)", "pass", "listed twice"),
    (3, "return nodes", "return nodes[::-1]", "comes before its input"),
    (3, "return nodes", "return seen", "Return a list"),
    (3, "return nodes", "return [n.data for n in nodes]", "not a node of this graph"),
    (3, FIRST, "return [*root.gradients()]", "`Value.gradients`"),
    (3, FIRST, "root.inputs = (); return [root]", "n0 is missing"),
    (3, FIRST, "return lib.graph.history(root)", "`history`"),
    (4, "+=", "=", "keeps only one contribution"),
    (4, " * grads[node]", "", "node's own gradient"),
    (4, "reversed(nodes)", "nodes", "from the result back"),
    (4, "= 1.0", "= 0.0", "Every gradient is 0"),
    (4, "nodes[-1]", "nodes[0]", "belongs to the result"),
    (4, "* grads[node]", "* node.grad", "passes nothing on"),
    (4, "dict.fromkeys(nodes, 0.0)", "{}", "Start every node at 0"),
    (4, "* grads[node]", "* grads[x]", "passes nothing on"),
    (4, "* grads[node]", "* node.data", NO_CAUSE),
    (4, "node.slopes()", "node.slopes", "not iterable\n  A method needs its brackets"),
    (4, FIRST, "nodes[-1].backward(); return {n: n.grad for n in nodes}", "`Value.backward`"),
    (4, FIRST, "return getattr(nodes[-1], 'grad' + 'ients')()", "`Value.gradients`"),
    (4, "return grads", "return None", "Return a dict"),
    (4, "return grads", "nodes[0].data = 7.0; return grads", "Leave each .data"),
    (5, "[0.5])", "[1])", "its sums are [0, 1, 1, 0] against b = 1"),
    (5, "[0.5, 0.5]", "[1, 1]", "Got:      [[], []]"),
    (5, "[0.5, 0.5]", "[-0.5, -0.5]", "sums are [0, -1, 1, 0] against b = -0.5"),
    (5, "[-1, 1]]", "[1, -1]]", "Got:      [[(1, 0)], [(1, 0)]]"),
    (5, "[[1, -1], [-1, 1]]", "[[1, 1], [1, 1]]", "Got:      [[(0, 1), (1, 0), (1, 1)], "),
    (5, FIRST, "return [([[1, 1]], [0])]", "2 hidden neurons"),
    (6, "z if l == len(phi) else ", "", "last layer too"),
    (6, "- b[i]", "+ b[i]", "adds each bias"),
    (6, "- b[i]", "", NO_CAUSE),
    (6, "l == len(phi)", "l == 2", NO_CAUSE),
    (6, "sigma(zi)", "math.tanh(zi)", "ignores sigma"),
    (6, "return x", "phi.clear(); return x", "Leave the arguments"),
    (6, FIRST, "return lib.MLP.from_matrices(phi, 'tanh').predict([x])[0]", "predict`"),
    (7, "p.data -= lr * p.grad", "p = p - lr * p.grad", "Nothing was assigned to any `p.data`"),
    (7, "p.data -= lr * p.grad", "p -= lr * p.grad", "write `p.data -="),
    (7, "loss.backward()", "loss.backward(); model.zero_grad()", "No parameter has moved"),
    (7, "loss.backward()", "loss.backward", "No parameter has moved"),
    (7, "model.zero_grad()", "pass", "Zero them"),
    (7, "lr * p", "0.1 * p", NO_CAUSE),
    (7, "-=", "+=", "uphill"),
    (7, "X], y)", "X], y) * len(X)", "a sum, not a mean"),
    (7, "X], y)", "X[:2]], y[:2])", NO_CAUSE),
    (7, "loss.backward()", "loss.backward(); y.clear()", "Leave the arguments"),
    (7, "d()\n    for", "d(); return lib.SGD(model.parameters(), lr).step()\n    for", "step`"),
    (8, "lr * v,", "lr * grad,", "gradient alone"),
    (8, FIRST, "return w - lr * v, momentum * v + grad", "old velocity"),
    (8, "w - lr * v, v", "v, w - lr * v", "wrong order"),
    (8, "w - lr", "w + lr", NO_CAUSE),
    (8, "momentum * v", "(1 - momentum) * v", NO_CAUSE),
    (8, "lr * v,", "0.1 * v,", NO_CAUSE),
    (8, FIRST, "return lib.SGD([lib.Value(w)], lr, momentum).update(w, grad, v)", "`SGD.update`"),
    (9, "sum(weights)", "sum(weights).detach()", "only logit k gets a gradient"),
    (9, "weights[k]", "weights[k].data", NO_CAUSE),
    (9, "weights[k]", "weights[1]", NO_CAUSE),
    (9, FIRST, "logits[0].data = 0.0", "Leave each logit"),
    (9, "z - top", "z", "Line"),
    (9, "return surprise", "return surprise.data", "Return a Value"),
    (9, FIRST, "return lib.cross_entropy(logits, k)", "`cross_entropy`"),
    (10, '"tanh"', '"sigmoid"', "and 0 of the 32 hidden neurons give 0"),
    (10, '"tanh"', '"relu", init=lambda rng, nin: -rng.random()', "and 28 of the 32 hidden"),
    (10, "* 8", "* 2", "eight hidden layers"),
    (10, "seed=seed", "seed=3", "same weights"),
    (10, FIRST, "MLP(1, [1])([0.5]).backward()", "`Value.backward`"),
    (11, ", keepdims=True", "", "From shape"),
    (11, "while", "if", "From shape"),
    (11, ".sum(", ".mean(", NO_CAUSE),
    (11, "return grad", "pass", "returns nothing"),
    (11, FIRST, "return np.full(shape, grad.sum() / math.prod(shape))", NO_CAUSE),
    (11, FIRST, "given, grad = grad, grad.copy(); given[...] = 0", "Leave the arguments"),
    (11, FIRST, "(Tensor(np.ones(shape)) * grad).sum().backward()", "library's `Tensor`"),
    (12, "G @ W.T", "G @ W", "transpose is missing or misplaced in the gradient of X"),
    (12, "X.T @ G", "X @ G", "transpose is missing or misplaced in the gradient of W"),
    (12, "X.T @ G", "G.T @ X", "transpose is missing or misplaced in the gradient of W"),
    (12, "G @ W.T, X.T @ G", "G @ W, X @ G", "of X. Let the shapes guide you.\n  A transpose"),
    (12, "G @ W.T", "W.T @ G", "gradient of X has its two factors the wrong way round"),
    (12, "G @ W.T", "G * W.T", "gradient of X multiplies entry by entry"),
    (12, "X.T @ G", "X * G", "gradient of W multiplies entry by entry"),
    (12, FIRST, MATMUL_LOOPS.format("=", "+="), "Each entry of X keeps only its last path"),
    (12, FIRST, MATMUL_LOOPS.format("+=", "="), "Each entry of W keeps only its last path"),
    (12, "X.T @ G", "G.sum(0)", "W has the shape (3, 4), but its gradient has (4,)"),
    (12, "G @ W.T", "X @ X", "Line"),
    (12, "G @ W.T, X.T @ G", "G @ W.T", "Return two gradients"),
    (12, "X.T @ G", "(X.T @ G).round()", NO_CAUSE),
    (12, "X.T @ G", "X.T @ G / len(X)", NO_CAUSE),
    (12, "G @ W.T, X.T @ G", "X.T @ G, G @ W.T", "wrong order"),
    (12, FIRST, "G = np.ones_like(G)", NO_CAUSE),
    (12, FIRST, "given, G = G, G.copy(); given[...] = 0", "Leave the arguments"),
    (13, "\nPhi =", "\nValue = lib.Value\nPhi =", "library's `Value`"),
    (13, "\nPhi =", "\nclass Value(lib.Value): pass\nPhi =", "library's `Value`"),
    (13, "__mul__", "times", "Stage 1 of 8 is passed. This is stage 2."),
    (13, "self.grad = 1.0", "pass", "This is stage 3"),
    (13, "x.grad +=", "x.grad =", "Each leaf keeps only one of two contributions through `+`"),
    (13, "x.grad += slope * node.grad", OVERWRITE.format("len(node.edges) == 1"), "through `tanh`"),
    (13, "x.grad += slope * node.grad", OVERWRITE.format("slope == -1"), "n1 keeps only one"),
    (13, "seen.add(node)", "pass", "This is stage 4"),
    (13, "(other, -1.0)", "(other, 1.0)", NO_CAUSE),
    (13, "1 - y * y", "1 - self.data**2", "This is stage 5"),
    (13, "return z[0]", "return x[0]", "last layer too"),
    (13, "return z[0]", "return z", "must return one Value"),
    (13, "p.grad = 0.0", "pass", "Zero them"),
    (13, "p.data -= lr * p.grad", "p = p - Value(lr * p.grad)", "Nothing was assigned"),
    (13, "range(steps)", "range(min(steps, 5))", "This is stage 8"),
    (14, "def descend", "def train", "Define `descend`"),
    (14, "random.shuffle(rows)", "pass", "same batches"),
    (14, "random.shuffle(rows)", "random.shuffle(X)", "Leave the arguments"),
    (14, "random.shuffle(rows)", "X = random.sample(X, len(X))", "away from their own label"),
    (14, "random.shuffle(rows)", "rows = random.choices(rows, k=len(X))", "every row of X once"),
    (14, "0, len(rows), b", "0, len(rows) - batch_size + 1, b", "Got:      [4, 4, 4, 4, 4, 4]"),
    (14, "model.zero_grad()", "pass", "Zero them"),
    (14, "loss.backward()", "pass", "No backward pass"),
    (14, "loss.backward()", "(loss * len(batch)).backward()", "a sum, not a mean"),
    (14, "p.data -= lr * p.grad", "p = p - lr * p.grad", "Nothing was assigned"),
    (14, "loss = bce", "loss = lib.mse", "The parameters end up wrong"),
    (14, "zip(*[X[i] for i in seen])", "zip(*X)", "A leak: when the held-out rows change"),
    (14, "mean(c) for c in columns", "mean(c) for c in zip(*X)", "A leak: when the held-out"),
    (14, "pstdev(c) for c in columns", "pstdev(c) for c in zip(*X)", "A leak: when the held-out"),
    (14, TRAINING_ROWS, "scaled, y", "You train on 42 rows, and 31 are not held out"),
    (14, TRAINING_ROWS, "scaled[:31], y[:31]", "is not the training rows"),
    (14, TRAINING_ROWS, "[scaled[i] for i in seen], y[:31]", "with their own labels"),
    (14, "(cell - m) / s", "cell", "Column 0 reaches the model"),
    (14, "y[i] for i in held_out]", "y[i] for i in seen]", "never asked about a held-out row"),
    (14, "y[i] for i in held_out]", "y[i] for i in range(len(X))]", "accuracy on all rows"),
    (14, "model(scaled[i]).data", "model(X[i]).data", "on the training scale"),
    (
        14,
        SCORING,
        f"    model.predict(scaled); descend(model, {TRAINING_ROWS}, 0.5, 8, 1)\n{SCORING}",
        "before its training has ended",
    ),
    (14, SCORING, f"    model.predict(scaled); held_out = seen\n{SCORING}", "on the training rows"),
    (14, "sum(right) / len(right)", "sum(right)", NO_CAUSE),
    (15, "grad[i + k] +=", "grad[i + k] =", "only its last window's contribution"),
    (15, FIRST, X_BY_SLICES.format("="), "only its last weight's contribution"),
    (15, "grad[k] +=", "grad[k] =", "A weight keeps only its last place's contribution"),
    (15, "w[k] * g[i]", "w[-1 - k] * g[i]", "x's rule has the filter flipped"),
    (15, "grad = np.zeros(len(x))", "return np.correlate(g, w, 'full')", "the filter flipped"),
    (15, "grad[k] +=", "grad[-1 - k] +=", "w's gradient is flipped"),
    (15, "grad = np.zeros(len(w))", "return np.convolve(x, g, 'valid')", "w's rule has g flipped"),
    (15, "w[k] * g[i]", "w[k]", "x's rule ignores g"),
    (15, "x[i + k] * g[i]", "x[i + k]", "w's rule ignores g"),
    (15, "x[i + k] * g[i]", "x[i + k] * g[i] / len(g)", "a mean over the places"),
    (15, "x[i + k] * g[i]", "x[i + k] * y[i]", NO_CAUSE),
    (15, "x[i + k] * g[i]", "x[i + k] * abs(g[i])", NO_CAUSE),
    (15, "grad[i + k] +=", "grad[i] +=", NO_CAUSE),
    (15, "np.zeros(len(x))", "np.zeros(len(x), int)", NO_CAUSE),
    (15, "np.zeros(len(w))", "np.zeros(len(x))", "w has the shape (2,), but its gradient has (4,)"),
    (15, "return grad", "pass", "Nothing is returned for the gradient of x"),
    (15, "x_gradient, w_gradient", "w_gradient, x_gradient", "wrong order"),
    (15, "x_gradient, w_gradient", "x_gradient(y), w_gradient(y)", "without calling them"),
    (15, "grad = np.zeros(len(x))", "grad = x; grad[:] = 0", "Leave the arguments"),
    (15, "grad = np.zeros(len(w))", "Tensor(w).sum().backward()", "library's `Tensor`"),
]

LESSON_ONES_METHOD = """nodes[-1].grad = 1.0
    nodes.reverse()
    for node in nodes:
        for x, slope in zip(node.inputs, node.slopes()):
            x.grad += slope * node.grad
    return {node: node.grad for node in nodes}"""
BY_DEPTH = """def depth(n): return 1 + max(map(depth, n.inputs), default=0)
    def below(n): return {n}.union(*map(below, n.inputs))
    return sorted(below(root), key=depth)"""
ZERO_AFTERWARDS = """for x, target in zip(X, y):
        ((model(x) - target) ** 2).backward()
    for p in model.parameters():
        p.data, p.grad = p.data - lr * p.grad / len(X), 0
    return"""
ALL_AXES_AT_ONCE = """padded = (1,) * (grad.ndim - len(shape)) + shape
    return grad.sum(tuple(i for i, n in enumerate(padded) if n == 1)).reshape(shape)"""
BY_SKLEARN = """from sklearn.preprocessing import MinMaxScaler
    X, y = np.array(X), np.array(y)
    scaled = MinMaxScaler().fit(X[seen]).transform(X)
    descend(model, scaled[seen], y[seen], 1.0, 5, 3)
    return np.mean((np.array(model.predict(scaled[held_out])) > 0.5) == y[held_out])
    columns ="""
RIGHT = [
    (1, FIRST, "return [2 * a * b * b + 4 * a * b + 2 * a, 2 * a * a * (b + 1)]"),
    (2, FIRST, "return (y + sigmoid(x) * (1 - y),)"),
    (2, FIRST, "return ((1 + x * (1 - sigmoid(x))) / (1 + lib.exp(-x)),)"),
    (3, FIRST, BY_DEPTH),
    (3, "return nodes", "return sorted(seen, key=lambda n: n.born)"),
    (4, FIRST, LESSON_ONES_METHOD),
    (5, "[[1, -1], [-1, 1]], [0.5, 0.5]", "[[-3, 2], [1, -1]], [1, 0]"),
    (6, "[sum(row[j] * x[j] for j in range(len(x))) - b[i] for", "np.dot(A, x) - b  #"),
    (7, FIRST, ZERO_AFTERWARDS),
    (8, FIRST, "return w - lr * grad - lr * momentum * v, grad + v * momentum"),
    (9, "-log(weights[k] / total)", "log(total) - (logits[k] - top)"),
    (9, "max(z.data for z in logits)", "max(logits)"),
    (10, '"tanh"', "lib.sin"),
    (11, FIRST, ALL_AXES_AT_ONCE),
    (12, FIRST, "return np.einsum('ij,kj->ik', G, W), np.einsum('ik,ij->kj', X, G)"),
    (12, FIRST, MATMUL_LOOPS.format("+=", "+=")),
    (15, FIRST, X_BY_SLICES.format("+=")),
    (13, "1 - y * y", "math.cosh(self.data) ** -2"),
    (14, "model(X[i]) for", "model([lib.Value(cell) for cell in X[i]]) for"),
    (14, "pstdev(c)", "np.std(c, ddof=1)"),
    (14, "columns =", BY_SKLEARN),
    (14, "random.shuffle(rows)", "random.shuffle(rows); bce([model(x) for x in X], y)"),
    (14, "p.data -= lr * p.grad", "lib.SGD([p], lr).step()"),
]


def unless_slow(answers):
    """To mark exercise 10 or 14 is to train networks, so their sweeps wait for the switch."""
    return [pytest.param(*row, marks=[slow] if row[0] in (10, 14) else []) for row in answers]


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(FOLDER), *sys.path])


def verdict_on(text, number, seed=0):
    from marker.verdicts import check_of, verdict

    names = {"__name__": "submission"}
    exec(text, names)
    return verdict(lambda: check_of(number, seed)(names))


@pytest.mark.parametrize(
    ("number", "old", "new", "hint"), unless_slow(WRONG), ids=lambda x: str(x)[:20]
)
def test_a_wrong_answer_is_told_its_own_fault_or_none(number, old, new, hint):
    said = verdict_on(edited(number, old, new), number)
    assert said.startswith("Not yet.") and hint in said and said.isascii()


def test_a_missing_node_is_not_blamed_on_equal_numbers_unless_they_are_the_cause():
    said = verdict_on(edited(3, "in node.inputs", "in node.inputs[:1]"), 3)
    assert "is missing" in said and "set" not in said


@pytest.mark.parametrize(("number", "old", "new"), unless_slow(RIGHT), ids=lambda x: str(x)[:20])
def test_another_honest_method_is_accepted(number, old, new):
    assert verdict_on(edited(number, old, new), number, seed=1) == "Correct."


def test_the_failing_case_is_shown_and_depends_on_the_seed():
    wrong = "def gradients(a, b): return a, b"
    said = verdict_on(wrong, 1)
    a, b = map(float, re.search(r"Case: gradients\((.*), (.*)\)", said).groups())
    assert f"Got:      ({a}, {b})" in said and f"Expected: ({2 * a * (b + 1) ** 2:.10g}, " in said
    assert verdict_on(wrong, 1) == said != verdict_on(wrong, 1, seed=1)
