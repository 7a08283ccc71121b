"""What all the checks need: random numbers, a comparison, and a way to show the failing case."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from numbers import Real
from random import Random
from typing import Any

Names = dict[str, Any]  # what the student's file or notebook defines
Function = Callable[..., Any]
Slips = Mapping[str, Function]  # known wrong answers, each under the hint that describes it

WRONG_ORDER = "The right results are in the wrong order."
rng = Random()  # the source of all the cases, which the marker seeds


class Mistake(Exception):
    """The answer is wrong. The message says only what has been checked."""


@contextmanager
def case(text: str) -> Iterator[None]:
    """Whatever goes wrong in `with case(text):` is reported together with this text."""
    try:
        yield
    except BaseException as error:
        error.add_note(f"Case: {text}")
        raise


def compare(
    text: str, cases: Iterable[Any], theirs: Function, right: Function, slips: Slips | None = None
) -> None:
    """Try each case's arguments. A slip is named only if it explains the results of every case."""
    cases = list(cases)
    slips = {**(slips or {}), WRONG_ORDER: lambda *args: right(*args)[::-1]}

    def explains(slip: Function) -> bool:
        with suppress(Exception):
            return all(close(theirs(*deepcopy(args)), slip(*args)) for args in cases)
        return False

    for args in cases:
        with case(text.format(*map(show, args))):
            got, expected = theirs(*(given := deepcopy(args))), right(*args)
            if not close(got, expected):
                hint = next((why for why in slips if explains(slips[why])), "That result is wrong.")
                expect(got, expected, "Your function returns nothing." if got is None else hint)
            expect(show(given), show(args), "Leave the arguments as they are: they have changed.")


def expect(got: object, right: object, hint: str) -> None:
    if not close(got, right):
        raise Mistake(f"{hint}\n  Got:      {show(got)}\n  Expected: {show(right)}")


def close(got: Any, right: Any) -> bool:
    """Are these the same but for rounding, and in lists of the same shape?"""
    got, right = plain(got), plain(right)
    if isinstance(right, (list, tuple)):
        is_list = isinstance(got, (list, tuple))
        return is_list and len(got) == len(right) and all(map(close, got, right))
    if isinstance(right, str):
        return bool(got == right)
    return isinstance(got, Real) and math.isclose(got, right, rel_tol=1e-8, abs_tol=1e-9)


def show(x: Any) -> str:
    if isinstance(x := plain(x), (list, tuple)):
        inside = ", ".join(map(show, x))
        return f"[{inside}]" if isinstance(x, list) else f"({inside}{',' * (len(x) == 1)})"
    return f"{x:.10g}" if isinstance(x, float) else str(getattr(x, "name", x))


def plain(x: Any) -> Any:
    return x.tolist() if hasattr(x, "tolist") else x


def numbers(n: int, size: float = 2.0) -> list[float]:
    """n numbers between −size and size, short enough to check by hand."""
    return [round(rng.uniform(-size, size), 2) for _ in range(n)]


def points(n: int) -> list[list[float]]:
    """Lists of n numbers: ordinary ones first, then large ones and those where formulas break."""
    awkward = [0.0, 1.0, -1.0, *numbers(2, size=30)]
    return [numbers(n) for _ in range(20)] + [rng.choices(awkward, k=n) for _ in range(150)]
