"""What all the checks need: random numbers, a comparison, and a way to show the failing case."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from random import Random
from typing import Any

Names = dict[str, Any]  # what the student's file or notebook defines


class Mistake(Exception):
    """The answer is wrong. The message is the hint."""


@contextmanager
def case(text: str) -> Iterator[None]:
    """Whatever goes wrong in `with case(text):` is reported together with this text."""
    try:
        yield
    except BaseException as error:
        error.add_note(f"Case: {text}")
        raise


def expect(got: object, right: object, hint: str, *slips: tuple[object, str]) -> None:
    """Raise a Mistake unless `got` is right. A slip is a known wrong result, with its own hint."""
    if not close(got, right):
        hint = next((why for wrong, why in slips if close(got, wrong)), hint)
        raise Mistake(f"{hint}\n  Got:      {show(got)}\n  Expected: {show(right)}")


def close(got: Any, right: Any) -> bool:
    """Are these the same numbers but for rounding, and in lists of the same shape?"""
    got = got.tolist() if hasattr(got, "tolist") else got
    if isinstance(right, (list, tuple)):
        is_list = isinstance(got, (list, tuple))
        return is_list and len(got) == len(right) and all(map(close, got, right))
    return isinstance(got, Real) and math.isclose(got, right, rel_tol=1e-8, abs_tol=1e-9)


def show(x: Any) -> str:
    x = x.tolist() if hasattr(x, "tolist") else x
    if isinstance(x, (list, tuple)):
        return f"[{', '.join(map(show, x))}]"
    return f"{x:.10g}" if isinstance(x, float) else repr(x)


def numbers(rng: Random, n: int, size: float = 2.0) -> list[float]:
    """n numbers between −size and size, short enough to check by hand."""
    return [round(rng.uniform(-size, size), 2) for _ in range(n)]


def awkward(rng: Random) -> float:
    """A small or large number, or one of those at which formulas tend to break."""
    return rng.choice([0.0, 1.0, -1.0, *numbers(rng, 3), *numbers(rng, 2, size=30)])
