"""One `check(names, rng)` for each exercise. It raises a `Mistake`, or is quiet for a right answer.

These files give the answers away.
"""
