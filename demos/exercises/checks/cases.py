"""Tools for all the checks: random test cases, comparing results, and showing a failing case."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from numbers import Real
from random import Random
from typing import Any

from .python_errors import explanations

Names = dict[str, Any]  # everything that the student's file or notebook defines
Function = Callable[..., Any]
Slips = Mapping[str, Function]  # maps a hint to a function that makes the mistake it describes

WRONG_RESULT = "That result is wrong."
WRONG_ORDER = "Your results are correct, but they are in the wrong order."
MODIFIED = "Your function modifies its arguments. Work on a copy, or build a new list or array."
DIGITS = 8  # results must agree to this many digits, which leaves room for rounding errors
rng = Random()  # generates all the test cases; the marker sets its seed


class Mistake(Exception):
    """The answer is wrong. The message names a cause only if that cause has been checked."""


@contextmanager
def case(text: str) -> Iterator[None]:
    """Add this description of the test case to any error raised inside `with case(text):`."""
    try:
        yield
    except BaseException as error:
        for note in [*explanations(error), f"Case: {text}"]:
            error.add_note(note)
        raise


def compare(
    text: str,
    cases: Iterable[Any],
    theirs: Function,
    right: Function,
    slips: Slips | None = None,
    digits: int = DIGITS,
) -> None:
    """Call `theirs` and `right` with the arguments of each case, and compare the results.

    A hint from `slips` is given only if its function agrees with `theirs` in every case.
    """
    if digits not in range(1, 16):  # a tolerance such as 1e-6 would let wrong answers pass
        raise ValueError(f"`digits` must be a whole number from 1 to 15, but it is {digits!r}.")
    cases = list(cases)
    slips = {**(slips or {}), WRONG_ORDER: lambda *args: right(*args)[::-1]}

    def explains(slip: Function) -> bool:
        with suppress(Exception):
            return all(close(theirs(*deepcopy(args)), slip(*args), digits) for args in cases)
        return False

    for args in cases:
        with case(text.format(*map(show, args))):
            got, expected = theirs(*(given := deepcopy(args))), right(*args)
            if not close(got, expected, digits):
                hint = next((why for why in slips if explains(slips[why])), None)
                expect(got, expected, hint or general_hint(got, expected), digits)
            expect(show(given), show(args), MODIFIED)


def general_hint(got: object, expected: object) -> str:
    """The hint for a wrong result that no known mistake explains."""
    if got is None:
        return "Your function returns nothing. Use `return` to give back the result."
    if isinstance(got, Real) and isinstance(expected, (list, tuple)):
        kind = f"a {type(expected).__name__} of length {len(expected)}"
        return f"Your function returns a single number, but it must return {kind}."
    return WRONG_RESULT


def expect(got: object, right: object, hint: str, digits: int = DIGITS) -> None:
    if not close(got, right, digits):
        got, right = show(got, digits), show(right, digits)
        raise Mistake(f"{hint}\n  Got:      {got}\n  Expected: {right}")


def close(got: Any, right: Any, digits: int = DIGITS) -> bool:
    """Return whether the two have the same shape and, apart from rounding, the same numbers."""
    got, right = plain(got), plain(right)
    if isinstance(right, (list, tuple)):
        same_length = isinstance(got, (list, tuple)) and len(got) == len(right)
        return same_length and all(close(a, b, digits) for a, b in zip(got, right))
    if isinstance(right, str):
        return bool(got == right)
    relative, near_zero = 10**-digits, 10 ** -(digits + 1)
    return isinstance(got, Real) and math.isclose(got, right, rel_tol=relative, abs_tol=near_zero)


def show(x: Any, digits: int = DIGITS) -> str:
    """Format x with two more digits than are compared, so that every difference is visible."""
    if isinstance(x := plain(x), (list, tuple)):
        inside = ", ".join(show(entry, digits) for entry in x)
        return f"[{inside}]" if isinstance(x, list) else f"({inside}{',' * (len(x) == 1)})"
    return f"{x:.{digits + 2}g}" if isinstance(x, float) else str(getattr(x, "name", x))


def plain(x: Any) -> Any:
    return x.tolist() if hasattr(x, "tolist") else x


def numbers(n: int, size: float = 2.0) -> list[float]:
    """Return n random numbers between −size and size, rounded to two decimal places."""
    return [round(rng.uniform(-size, size), 2) for _ in range(n)]


def points(n: int) -> list[list[float]]:
    """Return lists of n numbers: first ordinary ones, then edge cases such as 0 or large ones."""
    awkward = [0.0, 1.0, -1.0, *numbers(2, size=30)]
    return [numbers(n) for _ in range(20)] + [rng.choices(awkward, k=n) for _ in range(150)]
