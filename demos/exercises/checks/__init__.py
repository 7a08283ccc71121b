"""The checks of the exercises. Each exercise has a function `check(names)`.

It raises a `Mistake` if the answer is wrong, and returns nothing if the answer is correct. These
files reveal the answers. To write a check of your own, you need only the names exported below.
"""

from .cases import Mistake, compare, numbers
from .own_work import BACKWARD_PASS, answer

__all__ = ["BACKWARD_PASS", "Mistake", "answer", "compare", "numbers"]
