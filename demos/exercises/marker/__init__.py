"""The code behind `marking.py`. The function `mark` needs only `verdicts`.

For submitted work, `command` finds the files and writes the table. `processes` starts a new Python
for each file, in which `submission` runs the file (using `notebooks`) and decides the verdict.
"""
