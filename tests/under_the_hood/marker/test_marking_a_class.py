"""A folder of submissions gives a table of marks, for an exercise or a teacher's own homework."""

import csv
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import jupytext
import pytest
from marker_tools import (
    ENVIRONMENT,
    EXERCISES,
    FIRST,
    FOLDER,
    HOMEWORK,
    README,
    edited,
    hand_in,
    marks,
    python,
    save_notebook,
    solution,
)

linux = pytest.mark.skipif(sys.platform != "linux", reason="for Linux's signals, limits and names")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def manuals_command(option, cwd, *more):
    (line,) = re.findall(rf"marking\.py (submissions {option} .*) > marks\.csv", README)
    return python(FOLDER / "marking.py", *shlex.split(line), *more, cwd=cwd)


def test_the_manuals_class_gets_the_manuals_table(tmp_path):
    library = "nodes[-1].backward(); return {n: n.grad for n in nodes}"
    files = {"crash.py": "nodes", "library.py": edited(4, FIRST, library), "right.py": solution(4)}
    folder = write(tmp_path / "submissions", files | {"wrong.py": edited(4, "+=", "=")})
    notebook = jupytext.read(EXERCISES[3])
    notebook.cells[1].source += "\n" + solution(4)
    jupytext.write(notebook, folder / "website.ipynb")
    done = manuals_command("--exercise", tmp_path)
    shown = re.search(r"(?s)```text\n(.*?)```", README)[1].splitlines()
    shown = [line for line in shown if "loop.py" not in line]  # that has the next test
    for got, line in zip(done.stdout.splitlines(), shown, strict=True):
        assert got.startswith(line.removesuffix('..."'))
    assert re.findall(r"(?m)^(\d)/5 ", done.stderr) == [*"12345"]


@pytest.mark.parametrize("loop", ["while True: pass", "import time; time.sleep(1000)"])
def test_an_endless_loop_is_stopped(loop, tmp_path):
    table = marks(write(tmp_path, {"loop.py": loop}), "--seconds", 0.5)
    reason = "It was still running after 0.5 seconds. Is there an endless loop?"
    assert table == {"loop.py": ("wrong", reason)} and reason.replace("0.5", "60") in README


ACCIDENTS = {
    "import os; os._exit(0)": "exit status 0",
    "import os; print('Correct.', flush=True); os._exit(0)": "exit status 0",
    "import os, signal; os.kill(os.getpid(), signal.SIGTERM)": "It ended Python",
    "raise KeyboardInterrupt": "It ended Python",
    "raise SystemExit(0)": "SystemExit",
    "while True: print('x' * 10_000)": "printed more than 50 MB",
    "import os\nwhile True: os.write(2, b'x' * 10_000)": "printed more than 50 MB",
    "input()": "EOFError",
    "def f(): f()\nf()": "RecursionError",
    "raise ValueError('x' * 100_000)": "xxx...",
    "raise ValueError('\\x1b[2J\\0\\ud800')": r"ValueError: \x1b[2J\x00\ud800",
}
if sys.platform == "linux":
    ACCIDENTS["bytes(5 * 10**9)"] = "MemoryError"
HARMLESS = [
    "print('∂' * 2_000_000)",
    "import sys; sys.stdout.close()",
    "import threading, time; threading.Thread(target=time.sleep, args=[1000]).start()",
    "breakpoint()",
]


def test_an_accident_is_one_wrong_row_and_the_rest_go_on(tmp_path):
    codes = [*ACCIDENTS, *HARMLESS]
    write(tmp_path, {f"{i}.py": solution(1) + code for i, code in enumerate(codes)})
    table = marks(tmp_path, "--exercise", 1)
    for i, code in enumerate(codes):
        verdict, reason = table[f"{i}.py"]
        assert verdict == ("wrong" if code in ACCIDENTS else "correct"), code
        assert ACCIDENTS.get(code, "") in reason and len(reason) < 600


def test_one_submission_does_not_harm_another(tmp_path):
    files = {
        "a.py": "import os; open('z.py', 'w').close(); os.remove('points.txt')",
        "random.py": "1 / 0",
        "statistics.py": "1 / 0",
        "points.txt": "7",
        "z.py": f"import random, statistics\nopen('points.txt').close()\n{solution(1)}",
    }
    assert marks(write(tmp_path, files), "--exercise", 1)["z.py"] == ("correct", "")
    assert {file.name: file.read_text("utf-8") for file in tmp_path.iterdir()} == files


def test_a_students_own_notebooks_are_copied_with_the_file_and_classmates_are_not(tmp_path):
    look = "import glob; raise ValueError(glob.glob('*.ipynb'))"
    write(tmp_path, {"a.py": look, "b.ipynb": "{}", "c/c.py": look, "c/own.ipynb": "{}"})
    table = marks(tmp_path, "--exercise", 4)
    assert table["a.py"][1].endswith("[]") and table["c/c.py"][1].endswith("['own.ipynb']")


def test_each_student_may_have_a_folder_and_what_is_left_out_is_named(tmp_path):
    mine = "from common import gradients"  # the student's own, and not the lessons'
    files = {"ann/a.py": mine, "ann/common.py": solution(1), "ann/__pycache__/a.py": ""}
    files |= {"bo/A.PY": solution(1), "bo/old/a.py": "", "cy.pdf": "", ".hidden/a.py": ""}
    save_notebook(write(tmp_path, files) / "di.ipynb.json", [solution(1)])
    done = hand_in(tmp_path, "--exercise", 1)
    rows = [row[:2] for row in csv.reader(done.stdout.splitlines()[1:])]
    marked = ["ann/a.py", "ann/common.py", "bo/A.PY", "di.ipynb.json"]
    assert rows == [[name, "correct"] for name in marked]
    assert re.findall("Left out.*: (.*)", done.stderr) == [os.path.join("bo", "old"), "cy.pdf"]


def test_without_an_exercise_each_row_says_which_it_was_taken_for(tmp_path):
    table = marks(write(tmp_path, {"a.py": solution(1), "b.py": solution(8)}))
    assert [*table.values()] == [("correct", f"Marked as exercise {n}.") for n in (1, 8)]


@linux
def test_names_and_reasons_stay_text_in_a_spreadsheet(tmp_path):
    names = {name: f"'{name}" for name in ["=1+1.py", "+1.py", "-x.py", "@a.py", " =1.py"]}
    names |= {'a,"b";c.py': 'a,"b";c.py', "Zoë 王.py": "Zoë 王.py", "\t=a\n.py": r"\t=a\n.py"}
    names[os.fsdecode(b"\xe9.py")] = r"\udce9.py"
    write(tmp_path, dict.fromkeys(names, "from checks import Mistake\nraise Mistake('=A1\\nb')"))
    assert marks(tmp_path) == dict.fromkeys(names.values(), ("wrong", "'=A1 | b"))
    assert hand_in(tmp_path).stdout.startswith("\ufeff")  # or Excel shows ZoÃ«


@linux
def test_ctrl_c_leaves_nothing_running(tmp_path):
    started = tmp_path / "started"
    code = f"import os\nos.symlink(str(os.getpid()), {str(started)!r})\nwhile True: pass"
    save_notebook(write(tmp_path / "class", {"a.txt": ""}) / "loop.ipynb", [code])
    marker = subprocess.Popen(
        [sys.executable, FOLDER / "marking.py", tmp_path / "class"],
        env=ENVIRONMENT,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # even in the background
    )
    while not started.is_symlink() and marker.poll() is None:
        time.sleep(0.02)
    marker.send_signal(signal.SIGINT)
    assert b"there are no marks" in marker.communicate()[1] and marker.returncode == 1
    assert not os.path.exists(f"/proc/{os.readlink(started)}")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["nowhere"], "there is no file or folder nowhere"),
        (["empty"], "there is no script (.py) or notebook (.ipynb)"),
        (["a.ipynb"], "pip install ipython"),
        (["a.py", "--exercise", 11], "No module named 'numpy'"),
        (["a.py", "--seconds", "nan"], "above 0"),
        (["a.py", "--check", "a.py"], "It must define check(names)"),
        (["a.py", "--check", "broken.py"], "SyntaxError"),
    ],
)
def test_a_fault_on_the_teachers_side_is_refused_and_is_nobodys_mark(options, said, tmp_path):
    write(tmp_path, {"empty/.x": "", "a.ipynb": "", "a.py": "", "broken.py": "def check("})
    done = python("-S", FOLDER / "marking.py", *options, cwd=tmp_path)  # with nothing installed
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


# Homework of your own

SLOPE = "def softsign_slope(x):\n    return {}\n"
BY_GRAD = "from micrograd_nn import grad\n" + SLOPE.format(
    "grad(lambda v: v / (1 + abs(v)))(x).data"
)


def test_the_manuals_homework_gets_all_of_the_marker(tmp_path):
    write(tmp_path, {"softsign.py": HOMEWORK})
    files = {"library.py": BY_GRAD, "slip.py": SLOPE.format("1 / (1 + abs(x))"), "empty.py": ""}
    folder = write(tmp_path / "submissions", files | {"sign.py": SLOPE.format("(1 + x) ** -2")})
    save_notebook(folder / "right.ipynb", ["%pip install x", SLOPE.format("(1 + abs(x)) ** -2")])
    tables = [manuals_command("--check", tmp_path, *more).stdout for more in ([], ["--seed", 1])]
    table = {file: rest for file, *rest in csv.reader(tables[0].splitlines()[1:])}
    assert table.pop("right.ipynb") == ["correct", ""]
    hints = ["Define `softsign_slope`", "uses the library's `grad`", "is wrong", "must be squared"]
    for (verdict, reason), hint in zip(table.values(), hints, strict=True):
        assert verdict == "wrong" and hint in reason
    assert "Case: softsign_slope(-" in table["sign.py"][1] and tables[0] != tables[1]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("answer(names, 'softsign_slope', ())(1.0)", ""),
        ("answer(names, 'softsign_slope', BACKWARD_PASS)(1.0)", "uses the library's `grad`"),
        ("raise Mistake('Try again.')", "Try again."),
        ("assert False, 'No.'", "Line 4 of mine.py failed. AssertionError: No."),
        ("return False", "The check has returned something"),
    ],
)
def test_a_check_may_lie_among_the_submissions_and_have_its_own_rules(body, said, tmp_path):
    check = f"from checks import *\nprint('loaded')\ndef check(names):\n    {body}"
    write(tmp_path, {"mine.py": check, "a.py": BY_GRAD})
    ((verdict, reason),) = marks(tmp_path, "--check", tmp_path / "mine.py").values()
    assert verdict == ("wrong" if said else "correct") and said in reason
