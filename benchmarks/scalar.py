"""Compare the scalar engine with micrograd 0.1.0 and one_page.py, using the same user code."""

import json
import math
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import compete, in_process, peak_megabytes, seconds_per_call

NETS = ["2-16-16-1 100", "2-8-8-1 100", "10-32-1 50", "30-16-1 32", "4-8-8-8-1 64"]
EXPRESSIONS = ["mixed", "polynomial", "sums and products"]


def load(engine: str) -> tuple[Any, Any]:
    """Return the engine's Value and MLP. The MLP defaults to ReLU, or to tanh in one_page.py."""
    if engine == "micrograd":
        from micrograd import engine as theirs
        from micrograd import nn

        return theirs.Value, nn.MLP
    if engine == "page":
        sys.path.append(str(Path(__file__).parents[1] / "demos"))
        import one_page

        return one_page.Value, one_page.MLP
    from micrograd_nn import MLP, Value

    return Value, lambda nin, nouts, sigma="relu": MLP(nin, nouts, sigma)


def points_for(net: str) -> tuple[int, list[int], list[list[float]], list[float]]:
    shape, points = net.split()
    nin, *nouts = map(int, shape.split("-"))
    X = [[random.gauss(0, 1) for _ in range(nin)] for _ in range(int(points))]
    return nin, nouts, X, [math.copysign(1, x[0] * x[1]) for x in X]


def training_step(engine: str, net: str) -> Callable[[], None]:
    """Build the training step of micrograd's demo: ReLU, hinge loss and L2 regularization."""
    Value, MLP = load(engine)
    nin, nouts, X, y = points_for(net)
    model = MLP(nin, nouts)

    def step() -> None:
        scores = [model([Value(number) for number in x]) for x in X]
        loss: Any = sum((1 + -t * s).relu() for t, s in zip(y, scores, strict=True)) * (1 / len(X))
        loss = loss + 1e-4 * sum(p * p for p in model.parameters())
        model.zero_grad()
        loss.backward()
        for p in model.parameters():
            p.data -= 0.05 * p.grad

    return step


def page_step(engine: str, net: str) -> Callable[[], None]:
    """Build a training step like that of one_page.py, with tanh and the squared error."""
    Value, MLP = load(engine)
    nin, nouts, X, y = points_for(net)
    model = MLP(nin, nouts, Value.tanh)

    def step() -> None:
        loss = Value(0.0)
        for x, target in zip(X, y):
            output = model([Value(number) for number in x])
            loss = loss + (output - Value(target)) ** 2
        for p in model.parameters():
            p.grad = 0.0
        loss.backward()
        for p in model.parameters():
            p.data -= 0.001 * p.grad

    return step


def expression(engine: str, kind: str) -> Callable[[], None]:
    Value, _ = load(engine)
    terms: dict[str, Callable[[Any, Any], Any]] = {
        "mixed": lambda a, b: ((a - b) ** 2 / (1 + a * a) + (a * b).relu()) * 0.5,
        "polynomial": lambda a, b: 3 * a**3 - 2 * a * b + b**2 - 5,
        "sums and products": lambda a, b: (a * b + a) * (a + b) + b * b,
    }
    points = [(random.gauss(0, 1), random.gauss(0, 1)) for _ in range(200)]

    def step() -> None:
        total: Any = sum(terms[kind](Value(a), Value(b)) for a, b in points)
        total.backward()

    return step


def own_model(engine: str, net: str) -> Callable[[], None]:
    """Build a step for two hand-written linear layers with tanh, as in a transformer block."""
    from micrograd_nn import dot

    Value, _ = load(engine)
    nin, hidden, nout = map(int, net.split("-"))
    A, B, X = (
        [[Value(random.gauss(0, 0.3)) for _ in range(columns)] for _ in range(rows)]
        for rows, columns in [(hidden, nin), (nout, hidden), (8, nin)]
    )

    def summed(ws: Any, xs: Any) -> Any:
        return sum((w * x for w, x in zip(ws, xs)), Value(0.0))

    def linear(W: Any, x: Any) -> Any:
        return [dot(w, x) if engine == "dot" else summed(w, x) for w in W]

    def step() -> None:
        ys = [y for x in X for y in linear(B, [z.tanh() for z in linear(A, x)])]
        loss = summed(ys, ys)
        loss.backward()

    return step


def chain(engine: str, length: str) -> Callable[[], None]:
    def step() -> None:
        y = load(engine)[0](1.0)
        for _ in range(int(length) // 2):
            y = y * 0.999999 + 1
        y.backward()

    return step


def report() -> None:
    code = "from pathlib import Path; print(Path('/proc/self/status').read_text())"
    status = subprocess.check_output([sys.executable, "-c", code], text=True)
    bare = int(status.split("VmHWM:")[1].split()[0]) / 1000
    for rival, tasks in [
        ("micrograd", [("net", net) for net in NETS] + [("plain", e) for e in EXPRESSIONS]),
        ("page", [("page", net) for net in NETS]),
    ]:
        print(f"| Task | Ours | {rival} (their time / ours) | Extra memory in MB (ours, theirs) |")
        for task, case in tasks:
            runs = list(compete(__file__, ["ours", rival], task, case, rounds=5).values())
            times = [f"{run['s'] * 1e3:.1f} ms ({run['s'] / runs[0]['s']:.1f})" for run in runs]
            memory = ", ".join(f"{run['MB'] - bare:.0f}" for run in runs)
            print("", case, *times, memory, "", sep=" | ", flush=True)
    own = compete(__file__, ["dot", "ours", "page"], "own", "16-64-16", rounds=5)
    print(
        "Hand-written network (with dot, with sum, and with sum in one_page.py):",
        *(f"{r['s']:.4f} s" for r in own.values()),
    )
    for length in (100_000, 1_000_000):
        run = in_process(__file__, "ours", "chain", length)
        print(f"A chain of {length:,} operations: {run['s']:.2f} s, {run['MB']:.0f} MB in total")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        report()
    else:
        random.seed(0)
        engine, task, case = sys.argv[1:]
        build, calls, warm_up = {
            "net": (training_step, 15, 2), "plain": (expression, 100, 2),
            "chain": (chain, 1, 0), "own": (own_model, 15, 2), "page": (page_step, 15, 2),
        }[task]  # fmt: skip
        seconds = seconds_per_call(build(engine, case), calls, warm_up)
        print(json.dumps({"s": seconds, "MB": peak_megabytes()}))
