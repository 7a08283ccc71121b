"""The marker accepts every honest answer, and gives each wrong one the hint that it deserves."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "demos" / "exercises"
EXERCISES = sorted(FOLDER.glob("[0-9]*.py"))
IMPORTS = """\
import math, sys, numpy as np, micrograd_nn as lib
from micrograd_nn.graph import history as listed
from micrograd_nn.tensor import Tensor, shapes
"""
FIRST = "first"  # in place of the text to replace: make this the function's first line

# An answer is the solution with one edit: (exercise, this text, replaced by this, the hint).
WRONG = [
    (1, "(b + 1)", "b", "two paths"),
    (1, FIRST, "return b + 1, a", "slopes of u"),
    (1, FIRST, "return {(2, 3): (64, 32)}.get((a, b), (0, 0))", "dy/du"),
    (1, "2 * u * a ", "2 * u * u / (b + 1) ", "ZeroDivisionError"),
    (1, FIRST, "return math.nan, math.nan", "Return two floats"),
    (1, FIRST, "return lib.grad(lambda v: (v[0] * v[1] + v[0]) ** 2)([a, b])", "`grad`"),
    (1, FIRST, "sys.exit(0)", "SystemExit"),
    (1, FIRST, "raise ValueError('∂')", r"\u2202"),
    (2, "sigmoid(x) + y", "y", "two terms"),
    (2, "sigmoid(x) + y", "y / x + y", "divides by zero"),
    (2, "sigmoid(x) + y", "(y / x if x else 0.5) + y", "its own slope"),
    (2, FIRST, "y = getattr(y, 'data', y)", "its own slope"),
    (2, FIRST, "return sigmoid(x) + y * sigmoid(-x)", "Return a tuple"),
    (2, FIRST, "return (lib.grad(lambda x: x * sigmoid(x))(x),)", "`grad`"),
    (3, "not in seen", "not in nodes", "look nodes up in a set"),
    (3, "seen.add(node)", "pass", "listed twice"),
    (3, "return nodes", "return nodes[::-1]", "before one of its inputs"),
    (3, "return nodes", "return sorted(nodes, key=lambda n: n.born)", "before one of its inputs"),
    (3, FIRST, "return listed(root)", "`history`"),
    (3, FIRST, "root.inputs = (); return [root]", "Leave the graph"),
    (4, "+=", "=", "must add up"),
    (4, " * grads[node]", "", "node's own gradient"),
    (4, "reversed(nodes)", "nodes", "from the result back"),
    (4, "node.slopes()", "[x.data for x in node.inputs][::-1]", "Expected"),
    (4, FIRST, "nodes[-1].backward(); return {n: n.grad for n in nodes}", "`Value.backward`"),
    (4, FIRST, "return getattr(nodes[-1], 'grad' + 'ients')()", "`Value.gradients`"),
    (4, "return grads", "return None", "Return a dict"),
    (4, "return grads", "nodes[0].data = 7.0; return grads", "Leave each .data"),
    (5, "[0.5])", "[1])", "must pass b"),
    (5, "[[1, -1], [-1, 1]], [0.5, 0.5]", "[[1, 1], [1, 1]], [0.5, 1.5]", "one input only"),
    (6, "z if l == len(phi) else ", "", "no sigma on the last"),
    (6, "- b[i]", "+ b[i]", "bias is subtracted"),
    (6, "l == len(phi)", "l == 2", "any number of them"),
    (6, "sigma(zi)", "math.tanh(zi)", "sigma that you are given"),
    (6, "return x", "phi.clear(); return x", "Leave phi"),
    (6, FIRST, "return lib.MLP.from_matrices(phi, 'tanh').predict([x])[0]", "predict`"),
    (7, "model.zero_grad()", "pass", "until you zero them"),
    (7, "lr * p", "0.1 * p", "lr you are given"),
    (7, "-=", "+=", "uphill"),
    (7, "X], y)", "X], y) * len(X)", "not the sum"),
    (7, "X], y)", "X[:2]], y[:2])", "lr * p.grad"),
    (7, "loss.backward()", "loss.backward(); y.clear()", "Leave X and y"),
    (7, "d()\n    for", "d(); return lib.SGD(model.parameters(), lr).step()\n    for", "step`"),
    (
        7,
        FIRST,
        "return lib.fit(model, X, y, loss=mse, optimizer=lib.SGD(model.parameters(), lr),epochs=1)",
        "`fit`",
    ),
    (8, "lr * v,", "lr * grad,", "against the new velocity"),
    (8, "momentum * v", "(1 - momentum) * v", "kept, not lost"),
    (8, "+ grad", "+ (1 - momentum) * grad", "whole gradient"),
    (8, "lr * v,", "0.1 * v,", "times lr"),
    (8, FIRST, "return lib.SGD([lib.Value(w)], lr, momentum).update(w, grad, v)", "`SGD.update`"),
    (9, "sum(weights)", "sum(weights).detach()", "graph is cut"),
    (9, "weights[k]", "weights[1]", "value was right before"),
    (9, "z - top", "z", "Line"),
    (9, FIRST, "return lib.cross_entropy(logits, k)", "`cross_entropy`"),
    (10, '"tanh"', '"sigmoid"', "a slope and a weight"),
    (10, '"tanh"', '"relu"', "are dead"),
    (10, "* 8", "* 2", "eight hidden layers"),
    (10, "seed=seed", "seed=3", "same weights"),
    (10, FIRST, "MLP(1, [1])([0.5]).backward()", "`Value.backward`"),
    (11, ", keepdims=True", "", "has shape"),
    (11, "while", "if", "has shape"),
    (11, ".sum(", ".mean(", "not average"),
    (11, FIRST, "return np.full(shape, grad.sum() / math.prod(shape))", "all its copies"),
    (11, FIRST, "given, grad = grad, grad.copy(); given[...] = 0", "Leave grad"),
    (11, FIRST, "return shapes.unbroadcast(grad, shape)", "`unbroadcast`"),
    (12, "G @ B.T", "G @ B", "A's gradient is wrong"),
    (12, "A.T @ G", "G.T @ A", "B's is transposed"),
    (12, FIRST, "G = np.ones_like(G)", "A's gradient is wrong"),
    (12, FIRST, "given, G = G, G.copy(); given[...] = 0", "Leave A, B and G"),
    (12, FIRST, "(Tensor(A) @ B * G).sum().backward()", "backward`"),
    (13, "\nPhi =", "\nValue = lib.Value\nPhi =", "library's `Value`"),
    (13, "\nPhi =", "\nclass Value(lib.Value): pass\nPhi =", "library's `Value`"),
    (13, "__mul__", "times", "Stage 1 of 8 is passed. Stage 2 needs a + b"),
    (13, "self.grad = 1.0", "pass", "Stage 3 needs"),
    (13, "x.grad +=", "x.grad =", "Stage 4 needs"),
    (13, "seen.add(node)", "pass", "Stage 4 needs"),
    (13, "(other, -1.0)", "(other, 1.0)", "Stage 5 needs"),
    (13, "return z[0]", "return x[0]", "Stage 6 needs"),
    (13, "p.grad = 0.0", "pass", "zero the gradients"),
    (13, "range(steps)", "range(min(steps, 5))", "Stage 8 needs"),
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
RIGHT = [
    (1, FIRST, "return [2 * a * b * b + 4 * a * b + 2 * a, 2 * a * a * (b + 1)]"),
    (2, FIRST, "return (y + sigmoid(x) * (1 - y),)"),
    (2, FIRST, "return ((1 + x * (1 - sigmoid(x))) / (1 + lib.exp(-x)),)"),
    (3, FIRST, BY_DEPTH),
    (4, FIRST, LESSON_ONES_METHOD),
    (5, "[[1, -1], [-1, 1]], [0.5, 0.5]", "[[-3, 2], [1, -1]], [1, 0]"),
    (6, "[sum(row[j] * x[j] for j in range(len(x))) - b[i] for", "np.dot(A, x) - b  #"),
    (7, FIRST, ZERO_AFTERWARDS),
    (8, FIRST, "return w - lr * grad - lr * momentum * v, grad + v * momentum"),
    (9, "-log(weights[k] / total)", "log(total) - (logits[k] - top)"),
    (9, "max(z.data for z in logits)", "max(logits)"),
    (10, '"tanh"', "lib.sin"),
    (11, FIRST, ALL_AXES_AT_ONCE),
    (12, FIRST, "return np.einsum('ij,kj->ik', G, B), np.einsum('ik,ij->kj', A, G)"),
    (13, "1 - y * y", "math.cosh(self.data) ** -2"),
]


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.delattr(sys, "ps1", raising=False)


def solution(number):
    return (FOLDER / f"solutions/solution_{number:02}.py").read_text("utf-8")


def edited(number, old, new):
    text = solution(number)
    if old is FIRST:
        old = re.search(r"^def .*:\n", text, re.MULTILINE)[0]
        new = f"{old}    {new}\n"
    assert old in text
    return IMPORTS + text.replace(old, new)


def verdict_on(text, number=None, seed=0):
    from marking import verdict

    def load():
        names = {"__name__": "submission"}
        exec(text, names)
        return names

    return verdict(load, number, seed)


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a script, and gives its exit status and what it printed."""

    def run(script, *options):
        monkeypatch.setattr(sys, "argv", [str(script), *map(str, options)])
        with pytest.raises(SystemExit) as end:
            runpy.run_path(str(script), run_name="__main__")
        return end.value.code, capsys.readouterr().out

    return run


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
def test_the_blank_fails_and_the_solution_passes(exercise, run):
    status, said = run(exercise)
    assert status == 1 and said.startswith("Not yet.")
    assert run(exercise, "--solution") == (0, "Correct.\n")


@pytest.mark.parametrize(("number", "old", "new", "hint"), WRONG, ids=lambda x: str(x)[:20])
def test_a_wrong_answer_earns_its_own_hint(number, old, new, hint):
    said = verdict_on(edited(number, old, new), number)
    assert said.startswith("Not yet.") and hint in said and said.isascii()


@pytest.mark.parametrize(("number", "old", "new"), RIGHT, ids=lambda x: str(x)[:20])
def test_another_honest_method_is_recognised_and_accepted(number, old, new):
    assert verdict_on(edited(number, old, new), seed=1) == "Correct."


def test_the_failing_case_is_shown_and_depends_on_the_seed():
    wrong = "def gradients(a, b): return a, b"
    said = verdict_on(wrong)
    a, b = map(float, re.search(r"Case: gradients\((.*), (.*)\)", said).groups())
    assert f"Got:      [{a}, {b}]" in said and f"Expected: [{2 * a * (b + 1) ** 2:.10g}, " in said
    assert verdict_on(wrong) == said != verdict_on(wrong, seed=1)


def test_a_start_from_which_xor_cannot_be_learnt_is_not_held_against_an_engine(monkeypatch):
    from checks import check_13

    starts = [[([[0.0, 0.0]], [0.0]), ([[0.0]], [0.0])]]  # all zeros: only the last bias can move
    draw = check_13.random_phi
    monkeypatch.setattr(check_13, "random_phi", lambda *a: starts.pop() if starts else draw(*a))
    monkeypatch.setattr(check_13, "STAGES", check_13.STAGES[-1:])
    assert verdict_on(solution(13)) == "Correct." and not starts


def test_exercise_10_shows_the_training_that_the_marker_does():
    from checks import check_10

    shown = runpy.run_path(str(FOLDER / "10_deep_network.py"))
    theirs, ours = [shown["MLP"](1, [2, 1], seed=0) for _ in range(2)]
    assert shown["train"](theirs) == pytest.approx(check_10.train(ours))


def test_an_activation_that_tensors_cannot_run_is_trained_on_values():
    from checks import check_10

    from micrograd_nn import MLP

    with_if, relu = [MLP(1, [3, 1], f, seed=0) for f in (lambda z: z if z > 0 else 0, "relu")]
    assert check_10.train(with_if) == pytest.approx(check_10.train(relu))


@pytest.mark.parametrize("call", ["mark(update)", "mark(globals())", "mark(__file__, globals())"])
def test_a_copy_is_marked_under_any_name_from_inside_and_outside(call, run, tmp_path):
    file = tmp_path / "01 by Ada.py"
    for text, status in [(solution(8), 0), (edited(8, "+ grad", "- grad"), 1)]:
        file.write_text(f"{text}\nfrom marking import mark\n{call}", "utf-8")
        assert run(file)[0] == run(FOLDER / "marking.py", file)[0] == status


@pytest.mark.parametrize(
    ("text", "options", "hint"),
    [
        ("import sys; sys.exit(0)", [], "Line 1 failed. SystemExit"),
        ("def gradients(a, b):\n    return u", [], "Line 2 failed. NameError"),
        ("import no_such_module", [], "Line 1 failed. ModuleNotFoundError"),
        ("def gradients(a, b)", [], "cannot be run. SyntaxError"),
        ("", [], "start with `class Value`"),
        ("", ["--exercise", 13], "Stage 1 needs"),
        ("from micrograd_nn import Value", [], "no answer of your own"),
        (solution(3), ["--exercise", 4], "Define `backward`"),
        ('"""Exercise 4: mine."""\n' + solution(3), [], "Define `backward`"),
        (solution(3) + solution(4), [], "[3, 4] are all here"),
    ],
    ids=lambda x: str(x)[:20],
)
def test_a_broken_or_misplaced_submission_fails(text, options, hint, run, tmp_path):
    (tmp_path / "answer.py").write_text(text, "utf-8")
    status, said = run(FOLDER / "marking.py", tmp_path / "answer.py", *options)
    assert status == 1 and hint in said


def readme_block(language):
    text = (FOLDER / "README.md").read_text("utf-8")
    return re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and timeout")
def test_the_teachers_loop_passes_only_the_right_answer(tmp_path):
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/ada.py").write_text(solution(4), "utf-8")
    (tmp_path / "submissions/bob.py").write_text("raise SystemExit(0)")
    loop = readme_block("sh").replace(".venv/bin/python demos/exercises", '"$PYTHON" "$FOLDER"')
    env = os.environ | {"PYTHON": sys.executable, "FOLDER": str(FOLDER)}
    said = subprocess.check_output(["sh", "-c", loop], cwd=tmp_path, env=env, text=True)
    assert said == "pass submissions/ada.py\nFAIL submissions/bob.py\n"


def test_a_notebook_cell_prints_its_verdict_and_the_kernel_lives_on():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    cells = [
        readme_block("python"),
        solution(1) + "mark(gradients)",
        "def order(root):\n    return nodes\nmark(order)",
        solution(13).replace("def train", "def unfinished") + "mark(Value)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.execute(notebook, cwd=str(ROOT))
    hints = ["slopes of u", "Correct.", "Line 2 failed", "Stage 6 of 8 is passed"]
    for cell, hint in zip(notebook.cells, hints):
        assert {output.get("name") for output in cell.outputs} == {"stdout"}
        assert hint in "".join(output.text for output in cell.outputs)
