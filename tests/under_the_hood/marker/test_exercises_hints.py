"""The marker accepts every correct answer, and its hints about a wrong answer are true.

Each kind of test case and each rule of a check needs a row in `WRONG` that only it rejects.
"""

import re
import sys

import pytest
from marker_tools import FIRST, FOLDER, edited, slow, solution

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

PREORDER_REVERSED = """def reach(node, found):
        if not any(node is other for other in found):
            found.append(node)
            for x in node.inputs:
                reach(x, found)
        return found
    return reach(root, [])[::-1]"""
STEP_PER_EXAMPLE = """for x, target in zip(X, y):
        model.zero_grad()
        mse([model(x)], [target]).backward()
        for p in model.parameters():
            p.data -= lr * p.grad
    return"""
AS_ARRAY = "uses a Python list as if it were a NumPy array"
ONE_EXAMPLE = "`model(x)` takes only one example"

# Each answer is the solution with one edit: (exercise, old text, new text, part of the hint).
WRONG = [
    (1, "(b + 1)", "b", "dy/da misses one path"),
    (1, FIRST, "return b + 1, a", "slopes of u"),
    (1, FIRST, "return 2 * a * a * (b + 1), 2 * a * (b + 1) ** 2", "wrong order"),
    (1, FIRST, "return (b + 1, a) if abs(a) < 2 else (0, 0)", NO_CAUSE),  # slopes of u, at times
    (1, "2 * u", "u", "half of the correct value"),
    (1, "a * b + a", "(a * b + a) * (1 + 1e-7)", NO_CAUSE),
    (1, "2 * u * a", "2 * u * a or 1e-7", NO_CAUSE),
    (1, "2 * u * a", "2 * u * a, u", NO_CAUSE),
    (1, FIRST, "a = max(-2, min(a, 2))", NO_CAUSE),
    (1, ", 2 * u * a", "", "a single number, but it must return a tuple of length 2"),
    (1, "u * (b + 1)", "u(b + 1)", "instead of `a(b + c)`"),
    (1, FIRST, "y = (a * b + a) ^ 2", "write `u ** 2`"),
    (1, "return ", "", "returns nothing"),
    (1, "2 * u * a", "2 * u * u / (b + 1)", "ZeroDivisionError"),
    (1, FIRST, "return math.nan, math.nan", NO_CAUSE),
    (1, FIRST, "return lib.grad(lambda v: (v[0] * v[1] + v[0]) ** 2)([a, b])", "`grad`"),
    (1, FIRST, "sys.exit(0)", "SystemExit"),
    (1, FIRST, "raise ValueError('∂')", r"\u2202"),
    (2, FIRST, "return (y + x * y * (1 - y),)", "treats y as sigmoid(x)"),
    (2, FIRST, "return (sigmoid(x) + x * y * (1 - y),)", NO_CAUSE),
    (2, FIRST, "return (sigmoid(x) * sigmoid(-x),)", "derivative of the sigmoid, not of swish"),
    (2, FIRST, "return (sigmoid(x),)", "only the first of two terms"),
    (2, "sigmoid(x) + y", "y", "only the second of two terms"),
    (2, "sigmoid(x) + y", "y / x + y", "ZeroDivisionError"),
    (2, "sigmoid(x) + y", "(y / x if x else 0.5) + y", "wrong second derivative"),
    (2, FIRST, "y = getattr(y, 'data', y)", "wrong second derivative"),
    (2, FIRST, "return sigmoid(x) + y * sigmoid(-x)", "slope is correct. Return it in a tuple"),
    (2, FIRST, "return (lib.grad(lambda x: x * sigmoid(x))(x),)", "`grad`"),
    (3, "not in seen", "not in nodes", "works if all the nodes hold different numbers"),
    (3, "seen.add(node)", "pass", "listed twice"),
    (3, "return nodes", "return nodes[::-1]", "in reverse order"),
    (3, FIRST, PREORDER_REVERSED, "works if no node is used twice"),
    (3, "node.inputs", "node.inputs()", "Do not put parentheses after it"),
    (3, "return nodes", "return [Value(0), *nodes]", "not a node of this graph"),
    (3, "return nodes", "return nodes[:-1]", "is missing.\n  Got: [n"),
    (3, "return nodes", "return seen", "Return a list"),
    (3, "return nodes", "return [n.data for n in nodes]", "not a node of this graph"),
    (3, FIRST, "return [*root.gradients()]", "`Value.gradients`"),
    (3, FIRST, "root.inputs = (); return [root]", "n0 is missing"),
    (3, FIRST, "return lib.graph.history(root)", "`history`"),
    (4, "+=", "=", "keeps only one contribution"),
    (4, " * grads[node]", "", "node's own gradient"),
    (4, "reversed(nodes)", "nodes", "Start at the result"),
    (4, "= 1.0", "= 0.0", "Every gradient is 0"),
    (4, "nodes[-1]", "nodes[0]", "belongs to the result"),
    (4, "* grads[node]", "* node.grad", "not passed on to the inputs"),
    (4, "dict.fromkeys(nodes, 0.0)", "{}", "Start each gradient at 0"),
    (4, "* grads[node]", "* node.data", NO_CAUSE),
    (4, "node.slopes()", "node.slopes", "not iterable\n  To call a method, add parentheses"),
    (4, "reversed(nodes)", "nodes.reverse()", "got None instead of a list"),
    (4, "return grads", "return dict(enumerate(grads.values()))", "keys of your dict must be"),
    (4, FIRST, "nodes[-1].backward(); return {n: n.grad for n in nodes}", "`Value.backward`"),
    (4, "return grads", "return None", "Return a dict"),
    (4, "return grads", "for n in nodes: n.grad = grads[n]\n    return {n: 1}", "Only the result"),
    (4, "return grads", "nodes[0].data = 7.0; return grads", "Do not change the .data"),
    (5, "[0.5])", "[1])", "sums are [0, 1, 1, 0] with b = 1"),
    (5, "[0.5, 0.5]", "[-0.5, -0.5]", "sums are [0, -1, 1, 0] with b = -0.5"),
    (5, "[-1, 1]]", "[1, -1]]", "Got:      [[(1, 0)], [(1, 0)]]"),
    (5, "[[1, -1], [-1, 1]]", "[[1, 1], [1, 1]]", "Got:      [[(0, 1), (1, 0), (1, 1)], "),
    (5, FIRST, "return [([[1, 1]], [0])]", "2 hidden neurons"),
    (5, "[[1, 1]]", "[1, 1]", "Return numbers in the form"),
    (5, FIRST, "lib.Value(1).backward()", "`Value.backward`"),
    (6, "return x", "return x if len(x) > 1 else x[0]", "must return a list of length 1"),
    (6, "return x", "return x[:1]", NO_CAUSE),
    (6, "range(len(x))", "[0]", NO_CAUSE),
    (6, "enumerate(phi", "enumerate(phi[:5]", NO_CAUSE),
    (6, FIRST, "hidden, output = phi[0], phi[1]", "IndexError"),
    (6, "sigma(zi)", "-sigma(-zi)", NO_CAUSE),
    (6, "sigma(zi)", "math.tanh(zi)", "always use tanh"),
    (6, "return x", "phi.clear(); return x", "modifies its arguments"),
    (6, FIRST, "return lib.MLP.from_matrices(phi, 'tanh').predict([x])[0]", "predict`"),
    (6, FIRST, "lib.Neuron(1).pre_activation([1])", "pre_activation`"),
    (7, "p.data -= lr * p.grad", "p = p - lr * p.grad", "assign to `p.data`"),
    (7, "model.zero_grad()", "pass", "Reset them to 0"),
    (7, "lr * p", "0.1 * p", NO_CAUSE),
    *((7, "lr * p", f"lr * len(X) / {rows} * p", "Not yet") for rows in (2, 3, 4, 5)),
    (7, "[model(x) for x in X]", "model(X)", ONE_EXAMPLE),
    (7, "X], y)", "X[:2]], y[:2])", NO_CAUSE),
    (7, "model.parameters()", "model.layers[-1].parameters()", NO_CAUSE),
    (7, "loss.backward()", "loss.backward(); y.clear()", "modifies its arguments"),
    (7, "d()\n    for", "d(); return lib.SGD(model.parameters(), lr).step()\n    for", "step`"),
    (8, "lr * v,", "lr * grad,", "gradient alone"),
    (8, FIRST, "return w - lr * v, momentum * v + grad", "old velocity"),
    (8, "w - lr * v, v", "v, w - lr * v", "wrong order"),
    (8, "w - lr", "w + lr", "uphill"),
    (8, FIRST, "v = momentum * v + lr * grad; return w - v, v", "velocity contains `lr`"),
    (8, "momentum * v", "(0.9 if momentum else 0) * v", NO_CAUSE),
    (8, "momentum * v", "(momentum or 0.9) * v", NO_CAUSE),
    (8, "lr * v,", "0.1 * v,", NO_CAUSE),
    (8, FIRST, "return lib.SGD([lib.Value(w)], lr, momentum).update(w, grad, v)", "`SGD.update`"),
    (9, "sum(exps)", "sum(exps).detach()", "only logit k gets a gradient"),
    (9, "exps[k]", "exps[k].data", NO_CAUSE),
    (9, "exps[k]", "exps[1]", NO_CAUSE),
    (9, FIRST, "logits[0].data = 0.0", "Do not change the .data"),
    (9, "z - top", "z - min(top, 0)", "Line"),
    (9, "z - top", "z - max(top, 0)", "Line"),
    (9, "sum(exps)", "sum(exps[:3])", NO_CAUSE),
    (9, "sum(exps)", "sum({e.data: e for e in exps}.values())", NO_CAUSE),
    (9, "return result", "return result.data", "Return a Value"),
    (9, FIRST, "return lib.cross_entropy(logits, k)", "`cross_entropy`"),
    (9, FIRST, "return -log(lib.softmax(logits)[k])", "`softmax`"),
    (10, "* 8", "* 2", "eight hidden layers"),
    (10, "[4] * 8", "[5] * 8", "four neurons"),
    (10, "return MLP", "return type('Mine', (MLP,), {})", "Return an MLP"),
    (10, "seed=seed", "seed=3", "same weights"),
    (10, FIRST, "MLP(1, [1])([0.5]).backward()", "`Value.backward`"),
    (11, ", keepdims=True", "", "but it must have the shape"),
    (11, "while", "if", "but it must have the shape"),
    (11, "size == 1", "False", "but it must have the shape"),
    (11, "keepdims=True)", "keepdims=True); break", "but it must have the shape"),
    (11, "enumerate(shape)", "enumerate(shape[:3])", "but it must have the shape"),
    (11, FIRST, "grad = grad.sum(axis=0, keepdims=True)", "but it must have the shape"),
    (11, FIRST, "rows = shape[0]", "IndexError"),
    (11, FIRST, "grad = abs(grad)", NO_CAUSE),
    (11, FIRST, "grad = grad.round()", NO_CAUSE),
    (11, ".sum(", ".mean(", "needs their sum"),
    (11, "return grad", "pass", "returns nothing"),
    (11, FIRST, "return np.full(shape, grad.sum() / math.prod(shape))", NO_CAUSE),
    (11, FIRST, "given, grad = grad, grad.copy(); given[...] = 0", "modifies its arguments"),
    (11, FIRST, "(Tensor(np.ones(shape)) * grad).sum().backward()", "library's `Tensor`"),
    (12, "G @ W.T", "G @ W", "transpose is missing or misplaced in the gradient of X"),
    (12, "X.T @ G", "X @ G", "transpose is missing or misplaced in the gradient of W"),
    (12, "X.T @ G", "G.T @ X", "transpose is missing or misplaced in the gradient of W"),
    (12, "G @ W.T, X.T @ G", "G @ W, X @ G", "of X. Check the shapes.\n  A transpose"),
    (12, "G @ W.T", "W.T @ G", "gradient of X, the two matrices are swapped"),
    (12, "G @ W.T", "G * W.T", "gradient of X multiplies entry by entry"),
    (12, "X.T @ G", "X * G", "gradient of W multiplies entry by entry"),
    (12, FIRST, MATMUL_LOOPS.format("=", "+="), "X gets the gradient of its last path"),
    (12, FIRST, MATMUL_LOOPS.format("+=", "="), "W gets the gradient of its last path"),
    (12, "G @ W.T", "X @ X", "Line"),
    (12, "G @ W.T, X.T @ G", "G @ W.T", "Return two gradients"),
    (12, "X.T @ G", "(X.T @ G).round()", NO_CAUSE),
    (12, "X.T @ G", "X.T @ G, G", "Return two gradients"),
    (12, "X.T @ G", "X[:3].T @ G[:3]", NO_CAUSE),
    (12, "X.T @ G", "(X.T @ G).squeeze()", "W must have the shape"),
    (12, FIRST, "Tensor(X)", "library's `Tensor`"),
    (12, "G @ W.T, X.T @ G", "X.T @ G, G @ W.T", "wrong order"),
    (12, FIRST, "G = np.ones_like(G)", NO_CAUSE),
    (12, FIRST, "given, G = G, G.copy(); given[...] = 0", "modifies its arguments"),
    (13, "\nPhi =", "\nValue = lib.Value\nPhi =", "library's `Value`"),
    (13, "__mul__", "times", "passed stage 1 of 8. The problem is in stage 2."),
    (13, "self.grad = 0.0", "self.grad = 1.0", "must start with .data = x and .grad = 0"),
    (13, "self.data - other.data", "other.data - self.data", "the .data of n0"),
    (13, "self.grad = 1.0", "pass", "Every leaf still has the gradient 0"),
    (13, "x.grad +=", "x.grad =", "two contributions to its gradient through `+`"),
    (13, "x.grad += slope * node.grad", OVERWRITE.format("len(node.edges) == 1"), "through `tanh`"),
    (13, "seen.add(node)", "pass", "is in stage 4"),
    (13, "1 - y * y", "1 - self.data**2", "is in stage 5"),
    (13, "return z[0]", "return z", "must return one Value"),
    (13, "phi:\n", "phi[:3]:\n", "is in stage 6"),
    (13, "phi:\n", "phi[0], phi[1], *phi[2:]:\n", "is in stage 6"),
    (13, "p.grad = 0.0", "pass", "Reset them to 0"),
    (13, "range(steps)", "range(min(steps, 5))", "is in stage 8"),
    (14, "def descend", "def train", "Define `descend`"),
    (14, "random.shuffle(rows)", "pass", "same mini-batches"),
    (14, "random.shuffle(rows)", "random.shuffle(X)", "modifies its arguments"),
    (14, "random.shuffle(rows)", "X = random.sample(X, len(X))", "away from the correct label"),
    (14, "random.shuffle(rows)", "rows = random.choices(rows, k=len(X))", "X exactly once"),
    (14, "0, len(rows), b", "0, len(rows) - batch_size + 1, b", "Got:      [4, 4, 4, 4, 4, 4]"),
    (14, "0, len(rows), b", "0, len(rows) - 1, b", "wrong sizes"),
    (14, "0, len(rows), b", "0, len(rows) + 1, b", "Line"),
    (14, "loss.backward()", "pass", "has received no gradients"),
    (14, "p.data -= lr * p.grad", "p = p - lr * p.grad", "assign to `p.data`"),
    (14, "loss = bce", "loss = lib.mse", "The parameters are wrong"),
    (14, FIRST, "lib.fit(model, X, y, loss=bce, optimizer=None, epochs=1)", "`fit`"),
    (14, "[model(X[i]) for i in batch]", "model([X[i] for i in batch])", ONE_EXAMPLE),
    (14, "mean(c) for c in columns", "mean(c) for c in zip(*X)", "leakage: when the test set"),
    (14, TRAINING_ROWS, "scaled, y", "You train on 42 rows, but the training set has 31"),
    (14, TRAINING_ROWS, "[scaled[i] for i in seen], y[:31]", "each with its own label"),
    (14, "(cell - m) / s", "cell", "Feature 0 is not standardized"),
    (14, "(cell - m) / s", "(cell - m) / stds[0]", "Feature 1 is not standardized"),
    (14, "y[i] for i in held_out]", "y[i] for i in seen]", "never on the test set"),
    (14, "model(scaled[i]).data", "model(X[i]).data", "standardized in the same way"),
    (14, "    descend(", "    model.predict(scaled); descend(", "before its training has ended"),
    (14, "sum(right) / len(right)", "sum(right) / len(X)", NO_CAUSE),
    (15, "grad[i + k] +=", "grad[i + k] =", "x keeps only the contribution from the last position"),
    (15, FIRST, X_BY_SLICES.format("="), "the contribution from the last weight"),
    (15, "grad[k] +=", "grad[k] =", "Each weight keeps only the contribution"),
    (15, "w[k] * g[i]", "w[-1 - k] * g[i]", "the kernel in reverse order"),
    (15, "grad[k] +=", "grad[-1 - k] +=", "gradient of w is in reverse order"),
    (15, "grad = np.zeros(len(w))", "return np.convolve(x, g, 'valid')", "uses g in reverse order"),
    (15, "w[k] * g[i]", "w[k]", "rule for x ignores g"),
    (15, "x[i + k] * g[i]", "x[i + k]", "rule for w ignores g"),
    (15, "x[i + k] * g[i]", "x[i + k] * g[i] / len(g)", "the mean over the positions"),
    (15, "x[i + k] * g[i]", "x[i + k] * abs(g[i])", NO_CAUSE),
    (15, "range(len(w))", "range(len(w))[:3]", NO_CAUSE),
    (15, FIRST, "second_weight = w[1]", "IndexError"),
    (15, FIRST, "second_output = y[1]", "IndexError"),
    (15, FIRST, "Tensor(x)", "library's `Tensor`"),
    (15, "np.zeros(len(x))", "np.zeros(len(x), int)", NO_CAUSE),
    (15, "np.zeros(len(w))", "np.zeros(len(x))", "w must have the shape (2,), not (4,)"),
    (15, "return grad", "pass", "nothing (None) for the gradient of x"),
    (15, "x_gradient, w_gradient", "w_gradient, x_gradient", "wrong order"),
    (15, "x_gradient, w_gradient", "x_gradient(y), w_gradient(y)", "without calling them"),
    (15, "grad = np.zeros(len(x))", "grad = x; grad[:] = 0", "modifies its arguments"),
    (15, "grad = np.zeros(len(w))", "Tensor(w).sum().backward()", "library's `Tensor`"),
]
# These take longer, and test only that a known mistake gets its own hint.
MORE_HINTS = [
    (6, "z if l == len(phi) else ", "", "last layer too"),
    (6, "- b[i]", "+ b[i]", "add each bias"),
    (6, "- b[i]", "", "leave out the biases"),
    (6, "sigma(zi)", "zi", "never apply the activation"),
    (7, "p.data -= lr * p.grad", "p -= lr * p.grad", "write `p.data -="),
    (7, "loss.backward()", "loss.backward(); model.zero_grad()", "No parameter has changed"),
    (7, "-=", "+=", "uphill"),
    (7, "lr * p", "p", "do not multiply the gradient by the learning rate"),
    (7, FIRST, STEP_PER_EXAMPLE, "a step for each example"),
    (7, "[model(x) for x in X]", "model.predict(X)", "the loss must be a Value"),
    (7, "X], y)", "X], y) * len(X)", "it must be the mean"),
    (10, "tanh", "sigmoid", "and 0 of the 32 hidden neurons output 0"),
    (10, '"tanh"', '"relu", init=lambda r, n: -r.random()', "28 of the 32"),
    (13, "\nPhi =", "\nclass Value(lib.Value): pass\nPhi =", "library's `Value`"),
    (13, "__sub__", "minus", "`__sub__` for -"),
    (13, "e * e", "e**2", "`__pow__` for **"),
    (13, ", Value(0.0)) - bi", ") - bi", "`sum` starts from the plain number 0"),
    (13, "x.grad += slope * node.grad", OVERWRITE.format("slope == -1"), "n1 keeps only one"),
    (13, "return z[0]", "return x[0]", "last layer too"),
    (13, "p.data -= lr * p.grad", "p = p - Value(lr * p.grad)", "assign to `p.data`"),
    (14, "model.zero_grad()", "pass", "Reset them to 0"),
    (14, "loss.backward()", "(loss * len(batch)).backward()", "it must be the mean"),
    (14, "[y[i] for i in batch]", "y[batch]", AS_ARRAY),
    (14, "[mean(c) for c in columns]", "X.mean(axis=0)", AS_ARRAY),
    (14, "[mean(c) for c in columns]", "mean(X)", "need a list of numbers"),
    (14, "list(range(len(X)))", "range(len(X))", "Convert it to a list first"),
    (14, "pstdev(c) for c in columns", "pstdev(c) for c in zip(*X)", "leakage: when the test set"),
    (14, TRAINING_ROWS, "scaled[:31], y[:31]", "on the standardized training rows"),
    (14, "y[i] for i in held_out]", "y[i] for i in range(len(X))]", "accuracy on all rows"),
    (14, SCORING, f"    model.predict(scaled); held_out = seen\n{SCORING}", "on the training set"),
    (14, "sum(right) / len(right)", "sum(right)", "the number of correct predictions"),
]
WRONG += [pytest.param(*row, marks=slow) for row in MORE_HINTS]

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
    (1, "a * b + a", "(a * b + a) * (1 + 1e-10)"),
    (2, FIRST, "return (y + sigmoid(x) * (1 - y),)"),
    (2, FIRST, "return ((1 + x * (1 - sigmoid(x))) / (1 + lib.exp(-x)),)"),
    (3, FIRST, BY_DEPTH),
    (3, "return nodes", "return sorted(seen, key=lambda n: n.born)"),
    (4, FIRST, LESSON_ONES_METHOD),
    (5, "[[1, -1], [-1, 1]], [0.5, 0.5]", "[[-3, 2], [1, -1]], [1, 0]"),
    (6, "[sum(row[j] * x[j] for j in range(len(x))) - b[i] for", "np.dot(A, x) - b  #"),
    (7, FIRST, ZERO_AFTERWARDS),
    (8, FIRST, "return w - lr * grad - lr * momentum * v, grad + v * momentum"),
    (9, "-log(exps[k] / total)", "log(total) - (logits[k] - top)"),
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
RIGHT = [row if row[0] in (1, 3, 4) else pytest.param(*row, marks=slow) for row in RIGHT]


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(FOLDER), *sys.path])


def verdict_on(text, number, seed=0):
    from marker.verdicts import check_of, verdict

    names = {"__name__": "submission"}
    exec(text.replace("0.5, 8, 20)", "0.5, 8, 1)"), names)  # one epoch is enough in exercise 14
    return verdict(lambda: check_of(number, seed)(names))


@pytest.mark.parametrize(("number", "old", "new", "hint"), WRONG, ids=lambda x: str(x)[:20])
def test_a_wrong_answer_gets_a_true_hint(number, old, new, hint):
    said = verdict_on(edited(number, old, new), number)
    assert said.startswith("Not yet.") and hint in said and said.isascii()


def test_a_missing_node_is_not_blamed_on_equal_numbers_unless_they_are_the_cause():
    said = verdict_on(edited(3, "in node.inputs", "in node.inputs[:1]"), 3)
    assert "is missing" in said and "set" not in said


def test_a_wrong_order_is_not_blamed_on_reversal_or_reuse_unless_that_is_the_cause():
    said = verdict_on(edited(3, "return nodes", "return nodes[1:] + nodes[:1]"), 3)
    assert "comes before its input" in said and "reverse" not in said and "twice" not in said


def test_a_python_error_gets_no_explanation_that_belongs_to_another_error():
    said = verdict_on(edited(1, FIRST, "[a, b][a]"), 1)
    error, case = said.splitlines()
    assert "list indices must be integers" in error and case.startswith("  Case: ")


@pytest.mark.parametrize(("failures", "verdict"), [(3, "Correct."), (4, "Not yet. In 4 of")])
def test_exercise_10_allows_three_unlucky_training_runs(failures, verdict, monkeypatch):
    losses = iter([0.099] * (15 - failures) + [0.1] * failures)
    monkeypatch.setattr("checks.check_10.train", lambda model: [next(losses)])
    assert verdict_on(solution(10), 10).startswith(verdict)


@pytest.mark.parametrize(("number", "old", "new"), RIGHT, ids=lambda x: str(x)[:20])
def test_another_correct_method_is_accepted(number, old, new):
    assert verdict_on(edited(number, old, new), number, seed=1) == "Correct."


def test_compare_takes_the_number_of_digits_that_must_agree():
    from checks import Mistake, compare

    for digits, error in [(5, Mistake), (1e-6, ValueError), (0, ValueError), (16, ValueError)]:
        with pytest.raises(error):
            compare("", [[]], lambda: [(0.50001, 0)], lambda: [(0.5, 0)], digits=digits)
    compare("", [[]], lambda: [(0.50001, 9e-6)], lambda: [(0.5, 0)], digits=4)


def test_the_failing_case_is_shown_and_depends_on_the_seed():
    wrong = "def gradients(a, b): return a, b"
    said = verdict_on(wrong, 1)
    a, b = map(float, re.search(r"Case: gradients\((.*), (.*)\)", said).groups())
    assert f"Got:      ({a}, {b})" in said and f"Expected: ({2 * a * (b + 1) ** 2:.10g}, " in said
    assert verdict_on(wrong, 1) == said != verdict_on(wrong, 1, seed=1)
