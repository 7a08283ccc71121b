"""What is behind `marking.py`. Its `mark` needs only `verdicts`.

For work that is handed in, `command` finds the files and prints the table. `processes` starts a
Python for each, in which `submission` runs the file, with the help of `notebooks`.
"""
