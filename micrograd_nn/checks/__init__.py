"""Checks and the wording of errors, kept here so that the mathematics stays in view elsewhere.

They uphold one promise: every `.data` and `.grad` is a finite float, or an error names the cause.
A first reading can skip this folder.
"""
