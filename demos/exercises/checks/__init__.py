"""One `check(names)` for each exercise. It raises a `Mistake`, or is quiet for a right answer.

These files give the answers away. The names below are all that a teacher's own check needs.
"""

from .cases import Mistake, compare, numbers
from .own_work import BACKWARD_PASS, answer

__all__ = ["BACKWARD_PASS", "Mistake", "answer", "compare", "numbers"]
