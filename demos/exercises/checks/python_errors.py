"""Explanations of the Python errors that beginners often get in these exercises.

Each key is a regular expression for Python's message. Its explanation must be true whenever that
message appears, because nothing else has been checked.
"""

import re

LIST_AS_ARRAY = (
    r"list indices must be integers or slices, not (list|tuple)"
    r"|'list' object has no attribute '(mean|std|sum|shape|T)'"
    r"|unsupported operand type\(s\) for [-/]: 'list'"
)
EXPLANATIONS = {
    LIST_AS_ARRAY: (
        "That line uses a Python list as if it were a NumPy array. With lists, write `X[i][j]` for "
        "one entry, `[X[i] for i in batch]` for several rows, and `[x[j] for x in X]` for column j."
    ),
    r"can't convert type 'list' to numerator": (
        "`mean` and `pstdev` need a list of numbers, such as one column: `[x[j] for x in X]`."
    ),
    r"'range' object does not support item assignment": (
        "A range cannot be changed or shuffled. Convert it to a list first: `list(range(n))`."
    ),
    r"'method' object is not (iterable|subscriptable)": (
        "To call a method, add parentheses, as in `node.slopes()` or `model.parameters()`."
    ),
    r"'tuple' object is not callable": (
        "A tuple, such as `node.inputs`, is not a function. Do not put parentheses after it."
    ),
    r"'float' object is not callable": (
        "A number cannot be followed by parentheses. Write `a * (b + c)` instead of `a(b + c)`, "
        "and `node.grad` instead of `node.grad()`."
    ),
    r"unsupported operand type\(s\) for \^": "To compute a power, write `u ** 2`, not `u ^ 2`.",
    r"'NoneType' object is not iterable|'NoneType' has no len": (
        "That line got None instead of a list. Note that `reverse()`, `append()` and "
        "`random.shuffle()` return None, and so does a function without `return`."
    ),
    r"'float' object has no attribute 'backward'": (
        "A float has no computational graph, so the loss must be a Value. Note that `.data` and "
        "`model.predict` give floats."
    ),
    r"unsupported operand type\(s\) for \+: 'int' and 'Value'": (
        "Your class cannot add a Value to a plain number. Note that `sum` starts from the plain "
        "number 0, unless you write `sum([...], start=Value(0))`."
    ),
    r"unsupported operand type\(s\) for [-+*/].*: 'Value' and '(Value|int|float)'": (
        "That operator needs a method in your class: `__add__` for +, `__sub__` for -, `__mul__` "
        "for *, `__truediv__` for /, or `__pow__` for **."
    ),
}


def explanations(error: BaseException) -> list[str]:
    return [text for pattern, text in EXPLANATIONS.items() if re.search(pattern, str(error))]
