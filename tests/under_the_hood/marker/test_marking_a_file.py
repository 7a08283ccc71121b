"""A script or notebook that is handed in gets the verdict that its author saw.

NOTEBOOKS=1 also confirms, in a real kernel, that the author does see it.
"""

import json
import re
import zipfile

import pytest
from marker_tools import (
    FOLDER,
    SNIPPET,
    edited,
    hand_in,
    marks,
    python,
    save_notebook,
    slow,
    solution,
)

IMPORT, RIGHT, MARK = "from marking import mark", solution(1), "mark(gradients)"
WRONG = "def gradients(a, b):\n    return b + 1, a\n"

# Scripts


def test_a_copy_is_marked_under_any_name_from_inside_and_outside(tmp_path):
    file = tmp_path / "01 my answer.py"
    for text, status in [(solution(8), 0), (edited(8, "+ grad", "- grad"), 1)]:
        file.write_text(f"{text}\n{IMPORT}\nmark(update)", "utf-8-sig", newline="\r\n")
        inside, outside = python(file, PYTHONPATH=str(FOLDER)), hand_in(file)
        assert inside.returncode == outside.returncode == status
        assert inside.stdout == outside.stdout


def test_a_script_needs_no_ipython_and_finds_its_neighbours_and_the_lessons(tmp_path):
    (tmp_path / "mine.py").write_text(RIGHT, "utf-8")
    (tmp_path / "points.txt").write_text("7")
    (tmp_path / "a.py").write_text(
        "import sys\nfrom common import start\nfrom mine import gradients\nstart(__name__)\n"
        "print(open('points.txt').read(), 'IPython' in sys.modules)"
    )
    assert hand_in(tmp_path / "a.py", "--exercise", 1).stdout == "7 False\nCorrect.\n"


@pytest.mark.parametrize(
    ("text", "options", "hint"),
    [
        ("import sys; sys.exit(0)", [], "Line 1 failed. SystemExit"),
        ("import os; os._exit(0)", [], "exit status 0, by os._exit"),
        ("while True: pass", ["--seconds", 0.5], "still running after 0.5 seconds"),
        ("a\0 \0=\0 \0", [], "not text in UTF-8"),
        ("def gradients(a, b):\n    return u", [], "Line 2 failed. NameError"),
        ("import no_such_module", [], "Line 1 failed. ModuleNotFoundError"),
        ("def gradients(a, b)", [], "cannot be used. SyntaxError"),
        ("", [], "no answer of your own"),
        ("", ["--exercise", 13], "Define `Value`"),
        ("from micrograd_nn import Value", [], "no answer of your own"),
        (solution(3), ["--exercise", 4], "Define `backward`"),
        ('"""Exercise 4: mine."""\n' + solution(3), [], "Define `backward`"),
        ("# %% [markdown]\n# # Exercise 4: mine\n" + solution(3), [], "Define `backward`"),
        (solution(3) + solution(4), [], "['order', 'backward'] are all here"),
        ('{"cells": [{"cell_type": "co', [], "damaged notebook"),
        ('{"cells": [{"cell_type": "Code", "source": ""}]}', [], "unknown kinds of cell"),
        ('{"name": "not a notebook"}', [], "damaged notebook"),
    ],
    ids=lambda x: str(x)[:20],
)
def test_a_broken_or_misplaced_submission_fails(text, options, hint, tmp_path):
    (tmp_path / "answer.py").write_text(text, "utf-8")
    done = hand_in(tmp_path / "answer.py", *options)
    assert done.returncode == 1 and hint in done.stdout


# Notebooks

# Each list of cells runs to its end in Jupyter. Where it has no answer, the right one is added.
CONVENIENCES = {
    "continued line": ["pair = (1, 2)\ntext = ('%d %d'\n%pair)\nassert text == '1 2'"],
    "string": ['text = """\n!important\n%d"""\nassert text == "\\n!important\\n%d"'],
    "help": [RIGHT, "?gradients", "gradients??"],
    "timeit": ["t = %timeit -o -n 5 sum([1])\nassert t.best > 0"],
    "shell": ["files = !ls\nfor file in files: print(file)", "ls", "!!ls"],
    "leading space": [" x = 1", "assert x == 1"],
    "automagic": ["pwd", "import os; assert _ == os.getcwd()"],
    "last result": ["6 * 7", "assert _ == 42; print(_)"],
    "prun": [f"%%prun -q\n{RIGHT}"],
    "time": [
        f"%%time\n{RIGHT}",
        "def f(n):\n    %time m = n\n    %env N={n}\nf(3)",
        "import os; assert os.environ['N'] == '3'",
    ],
    "capture": [f"%%capture out\n{RIGHT}print(7)", "assert out.stdout == '7\\n'"],
    "main": [f"if __name__ == '__main__':\n    exec({RIGHT!r})"],
    "lessons": ["from common import show, start\nshow(start(__name__), 'options')"],
    "neighbour": ["assert open('points.txt').read() == '7'"],
    "writefile": [f"%%writefile mine.py\n{RIGHT}", "from mine import gradients"],
    "run": [f"%%writefile ran.py\n{RIGHT}", "%run ran.py"],
    "await": ["import asyncio\nawait asyncio.sleep(0)"],
    "plot": ["%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1]); plt.show()"],
    "own magic": [
        "from IPython.core.magic import register_cell_magic\n"
        "@register_cell_magic\ndef mine(line, cell): exec(cell, globals())",
        f"%%mine\n{RIGHT}",
    ],
    "pickle": ["import pickle\nclass A: pass\npickle.loads(pickle.dumps(A()))"],
}


def with_an_answer(cells):
    return cells if "def gradients" in "".join(cells) else [*cells, RIGHT]


@pytest.fixture(scope="module")
def convenient(tmp_path_factory):
    """Their marks. With no `mark` line, any cell that fails makes a wrong row."""
    folder = tmp_path_factory.mktemp("convenient")
    (folder / "points.txt").write_text("7")
    for name, cells in CONVENIENCES.items():
        save_notebook(folder / f"{name}.ipynb", with_an_answer(cells))
    return marks(folder, "--exercise", 1)


@pytest.mark.parametrize("name", CONVENIENCES)
def test_jupyters_conveniences_work_when_handed_in(name, convenient):
    assert convenient[f"{name}.ipynb"] == ("correct", "")


@slow
def test_those_conveniences_are_correct_in_jupyter_too(tmp_path):
    import nbclient
    from nbformat.v4 import new_code_cell, new_notebook

    (tmp_path / "points.txt").write_text("7")
    cells = [f"import sys; sys.path += {[str(FOLDER), str(FOLDER.parent)]}"]
    for sources in CONVENIENCES.values():
        cells += ["gradients = None", *with_an_answer(sources), f"{IMPORT}\n{MARK}"]
    notebook = new_notebook(cells=[*map(new_code_cell, cells)])
    nbclient.execute(notebook, cwd=tmp_path, kernel_name="python3")
    assert json.dumps(notebook).count("Correct.") == len(CONVENIENCES)


SET_UP = {
    "Jupyter": [
        "%load_ext autoreload\n%matplotlib inline\nif True:\n    !pip install \\\n  .",
        "%%bash\nls -l | wc -l",
        "import math\nmath.exp?\ndisplay(7\n  % 2\n  != 0)",
        "%%time\n%time n = 1\nassert n",
    ],
    "JupyterLite": ['import piplite\nawait piplite.install("micrograd_nn")', "%pip install -q x"],
    "Colab": [
        "#@title Set up\n!git clone URL\n%cd somewhere",
        'from google.colab import drive\ndrive.mount("/content/drive")',
    ],
}


@pytest.mark.parametrize("program", SET_UP)
def test_a_notebook_is_a_submission_and_its_last_definition_counts(program, tmp_path):
    for cells, status, said in [
        ([SNIPPET, solution(1) + "mark(gradients)"], 0, "Correct.\n"),
        ([solution(1), SNIPPET], 1, "Not yet. Those are the slopes of u."),
    ]:
        file = save_notebook(
            tmp_path / "a.ipynb", SET_UP[program] + cells, program != "JupyterLite"
        )
        done = hand_in(file)
        assert done.returncode == status and said in done.stdout, done.stdout
        assert len(re.findall("Correct|Not yet", done.stdout)) == 1
        assert done.stderr == "Marked as exercise 1.\n"


@pytest.mark.parametrize(
    ("cells", "said", "note"),
    [
        ([RIGHT, "x = 1\n1 / 0"], "Not yet. Line 2 of cell 3 failed. ZeroDivisionError", ""),
        ([RIGHT, "def gradients("], "cell 3, line 1", ""),
        ([IMPORT, "def gradients(", MARK], "cell 3, line 1", ""),
        ([IMPORT, "def gradients(a, b):\n    return u", MARK], "Line 2 of cell 3 failed", ""),
        ([IMPORT, "1 / 0", RIGHT, MARK], "Correct.", "Cell 3 failed, but `mark` ran. ZeroDiv"),
        ([IMPORT, RIGHT, MARK, "input()"], "Correct.", "Cell 5 failed"),
        ([IMPORT, "1 / 0", WRONG, MARK], "slopes of u", "Cell 3 failed"),
        ([IMPORT, RIGHT, MARK, "gradients = gradients(1, 2)"], "Correct.", ""),
        ([IMPORT, WRONG, MARK, "gradients = gradients(1, 2)"], "Not yet. Those are the slopes", ""),
        ([IMPORT, RIGHT, MARK, WRONG, MARK], "slopes of u", ""),
        ([IMPORT, WRONG, MARK, RIGHT], "Correct.", ""),
        ([IMPORT, RIGHT.replace("2 *", "k *"), "k = 1", MARK, "k = 2"], "Correct.", ""),
        ([RIGHT, "exit()"], "Line 1 of cell 3 failed. SystemExit", ""),
        ([IMPORT, solution(8), "mark(update)", "print('Correct.')"], "Define `gradients`", ""),
    ],
    ids=lambda x: str(x)[-20:],
)
def test_a_notebook_is_judged_by_its_answer_and_a_failed_cell_is_named(cells, said, note, tmp_path):
    done = hand_in(save_notebook(tmp_path / "a.ipynb", cells), "--exercise", 1)
    assert said in done.stdout and done.returncode == (said != "Correct.")
    assert note in done.stderr and bool(note) == bool(done.stderr)


def test_no_cell_runs_a_shell_command_or_installs_a_package(tmp_path):
    with zipfile.ZipFile(tmp_path / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    install = "pip install --target made tiny-1-py3-none-any.whl"
    cells = ["!mkdir made", "x = !mkdir made", "!!mkdir made", "mkdir made", "%sx mkdir made"]
    cells += [f"%%{magic}\nmkdir made" for magic in ("bash", "sh", "script sh", "!", "system")]
    cells += ["%%capture\n!mkdir made", "%time !mkdir made", "get_ipython().system('mkdir made')"]
    cells += [install, f"%{install}", f"%run -m {install}", "%conda install tiny", "%debug"]
    done = hand_in(save_notebook(tmp_path / "a.ipynb", [*cells, RIGHT]))
    assert done.stdout.endswith("Correct.\n") and "Would install tiny-1" in done.stdout
    assert not (tmp_path / "made").exists()


def test_timeit_does_not_run_its_whole_loop(tmp_path):
    cells = ["runs = []\n%timeit -n 1000 runs.append(1)\nassert 0 < len(runs) < 20", RIGHT]
    assert hand_in(save_notebook(tmp_path / "a.ipynb", cells)).returncode == 0


def test_a_wrong_answer_that_has_not_changed_is_not_marked_twice(tmp_path):
    cells = [IMPORT, "def order(root): print('called')", "mark(order)", "6 * 7"]
    assert hand_in(save_notebook(tmp_path / "a.ipynb", cells)).stdout.count("called") == 1
