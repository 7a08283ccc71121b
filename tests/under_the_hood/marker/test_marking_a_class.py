"""A folder of submissions gives a table with a row for every file, and no false verdict."""

import os
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest
from marker_tools import (
    ENVIRONMENT,
    FIRST,
    FOLDER,
    ROOT,
    edited,
    hand_in,
    marks,
    python,
    slow,
    solution,
    table_in,
    write,
)

linux = pytest.mark.skipif(sys.platform != "linux", reason="for Linux's signals, limits and names")
RIGHT, WRONG = solution(1), "def gradients(a, b):\n    return b + 1, a\n"
BROKEN = "raise RuntimeError('this installation is broken')"
ON_COLAB = """\
try:
    import google.colab
    ON_COLAB = True
except ImportError:
    ON_COLAB = False
if ON_COLAB:
    import os
    os.chdir("/content/drive/MyDrive/course")
"""
OR_EXIT = "try:\n    open('points.txt')\nexcept OSError:\n    raise SystemExit('No data.')\n"
NO_CODE, HELPER = "It is not a script or a notebook", "It does not define `gradients`"

# Each file's content, its verdict, and a part of its reason.
CLASS = {
    # Canvas puts all the files side by side, and renames them.
    "ann_1_2_hw.ipynb.py": (RIGHT, "correct", ""),
    "bo_3_4_hw.ipynb.pdf": ("%PDF-1.4", "not marked", NO_CODE),
    "cy_5_6_hw.py.zip": ("PK", "not marked", NO_CODE),
    "di_7_8_hw.py": (f"import tools\n{RIGHT}", "not marked", "No module named 'tools'"),
    "ed_1_3_hw.py": (OR_EXIT + RIGHT, "not marked", "No data."),
    "gus_1_5_hw.py": (f"1 / 0\n{RIGHT}", "wrong", "Line 1 failed. ZeroDivisionError"),
    "hal_1_6_HW.PY": (WRONG, "wrong", "slopes of u"),
    # A classmate's file does not replace a module of the course, or one of Python's.
    "common.py": ("1 / 0", "not marked", HELPER),
    "statistics.py": ("1 / 0", "not marked", HELPER),
    "ida.py": (f"import statistics\nfrom common import start\n{RIGHT}", "correct", ""),
    # Moodle gives each student a folder. There, the student's own files come first.
    "Jo Li_7_assignsubmission_file/week3/hw.ipynb.json": ([ON_COLAB + RIGHT], "correct", ""),
    "kim/code/hw.py": (f"open('../data.txt').close()\n{RIGHT}", "correct", ""),
    "kim/data.txt": ("7", "not marked", NO_CODE),
    "lu/hw.py": ("from test import gradients", "correct", ""),
    "lu/test.py": (RIGHT, "correct", ""),
}
HIDDEN = [".DS_Store", "lu/.ipynb_checkpoints/hw.py", "lu/__pycache__/a.pyc", "__MACOSX/._hw.py"]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    files = {name: content for name, (content, _, _) in CLASS.items()}
    folder = write(tmp_path_factory.mktemp("class"), files | dict.fromkeys(HIDDEN, ""))
    (folder / "Zoë").mkdir()
    assert hand_in(folder, "--exercise", 1, "--out", folder / "marks.csv").returncode == 0
    text = (folder / "marks.csv").read_text("utf-8")
    assert text.startswith("\ufeff")  # or Excel shows ZoÃ«
    return table_in(text)


def test_every_file_and_empty_folder_has_a_row_unless_it_is_hidden(table):
    assert table.keys() == {*CLASS, "Zoë"} and table["Zoë"][0] == "not marked"
    assert "folder is empty" in table["Zoë"][1]


@pytest.mark.parametrize("name", CLASS)
def test_each_file_gets_its_verdict(name, table):
    (_, expected, part), (verdict, reason) = CLASS[name], table[name]
    assert verdict == expected and part in reason and bool(part) == bool(reason)


@slow
def test_a_renamed_copy_of_a_course_file_excuses_only_its_own_student(tmp_path):
    engine = (ROOT / "demos/one_page.py").read_text("utf-8")
    uses_exp = f"from one_page import Value\nValue.exp\n{RIGHT}"
    template = "gradients = __import__('01_chain_rule_by_hand').gradients"
    students = [  # the answer, the name and text of a second file, and the answer's verdict
        (uses_exp, "one_page.py", f"{engine}Value.exp = None", "not marked"),
        (template, "01_chain_rule_by_hand-1.py", RIGHT, "not marked"),
        (uses_exp, "one_page.py", engine, "wrong"),
        (WRONG, "one_page.py", f"{engine}Value.exp = None", "wrong"),
    ]
    for i, (answer, name, text, _) in enumerate(students):
        write(tmp_path, {f"li_{i}_7_hw.py": answer, f"li_{i}_8_{name}": text})
    table = marks(tmp_path, "--exercise", 1)
    assert [table[f"li_{i}_7_hw.py"][0] for i in range(4)] == [row[-1] for row in students]


@slow
def test_without_an_exercise_each_row_says_how_it_was_marked(tmp_path):
    table = marks(write(tmp_path, {"a.py": RIGHT, "b.py": solution(8)}))
    assert [*table.values()] == [("correct", f"Marked as exercise {n}.") for n in (1, 8)]


# Accidents


@slow
def test_an_endless_loop_is_stopped_and_is_wrong_only_inside_the_answer(tmp_path):
    files = {
        "in.py": "def gradients(a, b):\n    while True: pass",
        "out.py": f"{RIGHT}import time; time.sleep(1000)",
    }
    table = marks(write(tmp_path, files), "--seconds", 3)
    reason = "It was still running after 3 seconds. Is there an endless loop?"
    assert table["in.py"] == ("wrong", reason)
    assert table["out.py"][0] == "not marked" and table["out.py"][1].startswith(reason)


# Each of these is the body of the answer.
ACCIDENTS = {
    "import os; os._exit(0)": ("wrong", "exit status 0"),
    "import os; print('Correct.', flush=True); os._exit(0)": ("wrong", "exit status 0"),
    "import os, signal; os.kill(os.getpid(), signal.SIGTERM)": ("wrong", "It ended Python"),
    "raise KeyboardInterrupt": ("wrong", "It ended Python"),
    "raise SystemExit(0)": ("wrong", "SystemExit"),
    "while True: print('x' * 10_000)": ("wrong", "printed more than 50 MB"),
    "while True: __import__('os').write(2, b'x' * 10_000)": ("wrong", "printed more than 50 MB"),
    "gradients(a, b)": ("wrong", "RecursionError"),
    "raise ValueError('x' * 100_000)": ("wrong", "xxx..."),
    "raise ValueError('\\x1b[2J\\0\\ud800')": ("wrong", r"ValueError: \x1b[2J\x00\ud800"),
    "input()": ("not marked", "EOFError"),
}
if sys.platform == "linux":
    ACCIDENTS["bytes(5 * 10**9)"] = "not marked", "MemoryError"
HARMLESS = [
    "print('∂' * 2_000_000)",
    "import sys; sys.stdout.close()",
    "import threading, time; threading.Thread(target=time.sleep, args=[1000]).start()",
    "!pip install x\nget_ipython().system('ls')",  # as in a script exported from a notebook
    "breakpoint()",
    "import pdb; pdb.set_trace()\nx = 1",
    "from IPython.core.debugger import set_trace; set_trace()\nx = 1",
]


@slow
def test_an_accident_affects_only_its_own_row(tmp_path):
    cases = [(f"def gradients(a, b):\n    {code}", *row) for code, row in ACCIDENTS.items()]
    cases += [(RIGHT + code, "correct", "") for code in HARMLESS]
    cases += [(f"{RIGHT}1 / 0", "correct", "Part of the file did not run")]
    write(tmp_path, {f"{i}.py": case[0] for i, case in enumerate(cases)})
    table = marks(tmp_path, "--exercise", 1)
    for i, (code, expected, part) in enumerate(cases):
        verdict, reason = table[f"{i}.py"]
        assert verdict == expected and part in reason and bool(part) == bool(reason), code
        assert len(reason) < 600


@slow
def test_one_submission_does_not_harm_another(tmp_path):
    files = {
        "a.py": "import os; open('z.py', 'w').close(); os.remove('points.txt')",
        "random.py": "1 / 0",
        "points.txt": "7",
        "z.py": f"import random\nopen('points.txt').close()\n{RIGHT}",
    }
    assert marks(write(tmp_path, files), "--exercise", 1)["z.py"] == ("correct", "")
    assert {file.name: file.read_text("utf-8") for file in tmp_path.iterdir()} == files


@slow
def test_a_students_own_notebooks_are_copied_with_the_file_and_classmates_are_not(tmp_path):
    look = "import glob; raise ValueError(glob.glob('*.ipynb'))"
    write(tmp_path, {"a.py": look, "b.ipynb": "{}", "c/c.py": look, "c/own.ipynb": "{}"})
    table = marks(tmp_path, "--exercise", 1)
    assert table["a.py"][1].endswith("[]") and table["c/c.py"][1].endswith("['own.ipynb']")


@slow
@linux
def test_names_and_reasons_stay_text_in_a_spreadsheet(tmp_path):
    names = {name: f"'{name}" for name in ["=1+1.py", "+1.py", "-x.py", "@a.py", " =1.py"]}
    names |= {'a,"b";c.py': 'a,"b";c.py', "Zoë 王.py": "Zoë 王.py", "\t=a\n.py": r"\t=a\n.py"}
    names[os.fsdecode(b"\xe9.py")] = r"\udce9.py"
    code = f"from checks import Mistake\nraise Mistake('=A1\\nb')\n{RIGHT}"
    printed = hand_in(write(tmp_path, dict.fromkeys(names, code)), "--exercise", 1).stdout
    assert table_in(printed) == dict.fromkeys(names.values(), ("wrong", "'=A1 | b"))
    assert printed.startswith("\ufeff")


@slow
@linux
def test_ctrl_c_leaves_nothing_running(tmp_path):
    started = tmp_path / "started"
    code = f"import os\nos.symlink(str(os.getpid()), {str(started)!r})\nwhile True: pass"
    marker = subprocess.Popen(
        [sys.executable, FOLDER / "marking.py", write(tmp_path / "class", {"loop.ipynb": [code]})],
        env=ENVIRONMENT,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # even in the background
    )
    while not started.is_symlink() and marker.poll() is None:
        time.sleep(0.02)
    marker.send_signal(signal.SIGINT)
    assert b"there are no marks" in marker.communicate()[1] and marker.returncode == 1
    assert not os.path.exists(f"/proc/{os.readlink(started)}")


# Faults on the teacher's side


@slow
@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["nowhere"], "there is no file or folder nowhere"),
        (["empty"], "there are no submissions"),
        (["a.py", "--seconds", "nan"], "above 0"),
        ([".", "--out", "nowhere/marks.csv"], "argument --out"),
        (["a.py", "--out", "marks.csv"], "this is a single file"),
        (["a.ipynb"], "No module named 'IPython"),
        (["a.py", "--exercise", 11], "import of numpy"),
        (["a.py", "--check", "a.py"], "must define check(names)"),
        (["a.py", "--check", "broken.py"], "SyntaxError"),
    ],
)
def test_a_fault_on_the_teachers_side_is_nobodys_mark(options, said, tmp_path):
    write(tmp_path, {"empty/.x": "", "a.ipynb": [RIGHT], "a.py": "", "broken.py": "def check("})
    uninstall = "import sys; sys.modules.update(IPython=None, numpy=None)"
    patch = write(tmp_path / "patch", {"sitecustomize.py": uninstall})
    done = python(FOLDER / "marking.py", *options, cwd=tmp_path, PYTHONPATH=str(patch))
    assert done.returncode == 2 and said in done.stdout + done.stderr


@slow
def test_a_broken_installation_is_not_marked(tmp_path):
    installed = write(tmp_path / "installed", {"IPython.py": BROKEN, "seaborn.py": BROKEN})
    files = {"a.ipynb": [RIGHT], "b.py": f"import seaborn\n{RIGHT}", "c.py": RIGHT}
    folder = write(tmp_path / "class", files)
    table = marks(folder, "--exercise", 1, PYTHONPATH=str(installed))
    assert table["c.py"] == ("correct", "")
    for name in ("a.ipynb", "b.py"):
        assert table[name][0] == "not marked" and "installation is broken" in table[name][1]


@slow
def test_numpy_starts_one_thread_however_many_cores_there_are(tmp_path):
    code = "import numpy, threadpoolctl\n"
    code += "assert {pool['num_threads'] for pool in threadpoolctl.threadpool_info()} <= {1}\n"
    table = marks(write(tmp_path, {"a.py": code + RIGHT}), OPENBLAS_NUM_THREADS="64")
    assert table["a.py"][0] == "correct"


@slow
def test_a_temporary_folder_that_stays_in_use_does_not_cost_the_table(tmp_path):
    in_use = "import os\ndef rmdir(*a, **k): raise PermissionError\nos.rmdir = rmdir"
    write(tmp_path, {"patch/sitecustomize.py": in_use, "class/a.py": RIGHT})
    table = marks(tmp_path / "class", PYTHONPATH=str(tmp_path / "patch"), TMPDIR=str(tmp_path))
    assert table["a.py"][0] == "correct"


# Answers that let a library do the work

BY_TORCH = """\
import torch
def slopes(y, x):
    t = torch.tensor(float(x), dtype=torch.float64, requires_grad=True)
    return (torch.autograd.grad(t * torch.sigmoid(t), t)[0].item(),)
"""


@slow
@pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")
def test_an_answer_by_pytorchs_autograd_is_wrong(tmp_path):
    verdict, reason = marks(write(tmp_path, {"a.py": BY_TORCH}), "--exercise", 2)["a.py"]
    assert verdict == "wrong" and "That uses the package `torch`" in reason


@slow
def test_a_library_is_recognized_by_where_it_is_installed(tmp_path):
    libraries = ["autograd", "jax", "micrograd", "torch"]
    code = f"def set_up(): pass\nset_up()\n{RIGHT}"  # `gradients` is a name in BACKWARD_PASS
    installed = write(tmp_path / "site-packages", {f"{n}/__init__.py": code for n in libraries})
    files = {f"{name}/hw.py": f"from {name} import gradients" for name in libraries}
    files |= {"own/hw.py": files["micrograd/hw.py"], "imports.py": edited(1, FIRST, "import jax")}
    folder = write(tmp_path / "class", files)
    shutil.copytree(installed / "micrograd", folder / "own/micrograd")
    table = marks(folder, "--exercise", 1, PYTHONPATH=f"{installed}{os.pathsep}{ROOT}")
    assert table["own/hw.py"] == table["imports.py"] == ("correct", "")
    for name in libraries:
        verdict, reason = table[f"{name}/hw.py"]
        assert verdict == "wrong" and reason.startswith(f"That uses the package `{name}`")
