"""One `check(names)` for each exercise. It raises a `Mistake`, or is quiet for a right answer.

These files give the answers away.
"""
