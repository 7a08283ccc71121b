"""A submitted script or notebook gets the verdict that its author saw."""

import json
import os
import re
import zipfile

import pytest
from marker_tools import (
    FOLDER,
    README,
    ROOT,
    edited,
    example,
    hand_in,
    marks,
    python,
    save_notebook,
    slow,
    solution,
    write,
)

IMPORT, RIGHT, MARK = "from marking import mark", solution(1), "mark(gradients)"
WRONG = "def gradients(a, b):\n    return b + 1, a\n"
MAIN = 'if __name__ == "__main__":\n    '

# Scripts


@slow
def test_a_copy_is_marked_under_any_name_from_inside_and_outside(tmp_path):
    file = tmp_path / "01 my answer.py"
    for text, status in [(solution(8), 0), (edited(8, "+ grad", "- grad"), 1)]:
        file.write_text(f"{text}\n{IMPORT}\nmark(update)", "utf-8-sig", newline="\r\n")
        inside, outside = python(file, PYTHONPATH=f"{FOLDER}{os.pathsep}{ROOT}"), hand_in(file)
        assert inside.returncode == outside.returncode == status
        assert inside.stdout == outside.stdout


def test_a_script_needs_no_ipython_and_finds_its_neighbors_and_the_lessons(tmp_path):
    (tmp_path / "mine.py").write_text(RIGHT, "utf-8")
    (tmp_path / "points.txt").write_text("7")
    (tmp_path / "a.py").write_text(
        "import sys\nfrom common import start\nfrom mine import gradients\nstart(__name__)\n"
        "print(open('points.txt').read(), 'IPython' in sys.modules)"
    )
    assert hand_in(tmp_path / "a.py", "--exercise", 1).stdout == "7 False\nCorrect.\n"


@slow
def test_an_old_python_is_told_which_version_it_needs():
    pretend = "import sys, runpy; sys.version_info = 3, 9, 6; runpy.run_path(sys.argv[1])"
    for script in ("marking.py", "01_chain_rule_by_hand.py"):
        done = python("-c", pretend, FOLDER / script, PYTHONPATH=str(FOLDER))
        assert done.returncode == 1 and done.stderr.startswith("This course needs Python 3.11")


@slow
@pytest.mark.parametrize(
    ("text", "options", "status", "said"),
    [
        ("import sys; sys.exit(0)\n" + RIGHT, ["--exercise", 1], 1, "Line 1 failed. SystemExit"),
        ("def gradients(a, b):\n    return u", [], 1, "Line 2 failed. NameError"),
        ("def gradients(a, b)", ["--exercise", 1], 1, "Invalid Python. SyntaxError"),
        ("import os; os._exit(0)", [], 2, "exit status 0"),
        ("while True: pass", ["--seconds", 0.5], 2, "still running after 0.5 seconds"),
        ("a\0 \0=\0 \0", [], 2, "not text in UTF-8"),
        ("import no_such_module", ["--exercise", 1], 2, "Line 1 failed. ModuleNotFoundError"),
        (MAIN + "def gradients(a, b): pass", ["--exercise", 1], 2, "`gradients` under `if"),
        (f"def gradients(a, b): return k\n{MAIN}k = 2", [], 2, "`k` under `if __name__"),
        (f"1 / 0\n{RIGHT}{MAIN}gradients = 2", ["--exercise", 1], 1, "ZeroDivisionError"),
        ("", [], 2, "It answers 0 exercises"),
        ("", ["--exercise", 13], 2, "does not define `Value`"),
        ("from micrograd_nn import Value", [], 2, "It answers 0 exercises"),
        ("from micrograd_nn import Value", ["--exercise", 13], 2, "does not define `Value`"),
        (f"{IMPORT}\nfrom micrograd_nn import Value\nmark(Value)", [], 1, "library's `Value`"),
        (solution(13).replace("def train", "def t") + f"{IMPORT}\nmark(Value)", [], 1, "`train`"),
        (solution(3), ["--exercise", 4], 2, "does not define `backward`"),
        ('"""Exercise 4: mine."""\n' + solution(3), [], 2, "define `backward`"),
        ("# %% [markdown]\n# # Exercise 4: mine\n" + solution(3), [], 2, "define `backward`"),
        (solution(3) + solution(4), [], 2, "It answers 2 exercises"),
        ('{"cells": [{"cell_type": "co', [], 2, "not a valid notebook"),
        ('{"cells": [{"cell_type": "Code", "source": ""}]}', [], 2, "unknown kinds of cell"),
        ('{"name": "not a notebook"}', [], 2, "not a valid notebook"),
    ],
    ids=lambda x: str(x)[:20],
)
def test_a_broken_or_misplaced_submission_does_not_pass(text, options, status, said, tmp_path):
    (tmp_path / "answer.py").write_text(text, "utf-8")
    done = hand_in(tmp_path / "answer.py", *options)
    assert done.stdout.startswith({1: "Not yet. ", 2: "Not marked. "}[status])
    assert done.returncode == status and said in done.stdout


# Notebooks

# Each list of cells runs to its end in Jupyter. If it has no answer, the right one is added.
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
    "neighbor": ["assert open('points.txt').read() == '7'"],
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


# The cells, the verdict, and parts of the reason. Cell 1 is always a text cell.
ZERO = "Part of the file did not run: Line 1 of cell 3 failed. ZeroDivisionError"
VERDICTS = [
    ([RIGHT, "1 / 0"], "correct", ZERO),
    ([RIGHT, "def gradients("], "correct", "cell 3, line 1"),
    ([RIGHT, "exit()"], "correct", "Line 1 of cell 3 failed. SystemExit"),
    ([IMPORT, "def gradients(", MARK], "wrong", "cell 3, line 1"),
    ([IMPORT, "def gradients(a, b):\n    return u", MARK], "wrong", "Line 2 of cell 3 failed"),
    ([IMPORT, "1 / 0", RIGHT, MARK], "correct", ZERO),
    ([IMPORT, RIGHT, MARK, "input()"], "correct", "cell 5 failed. EOFError"),
    ([IMPORT, "1 / 0", WRONG, MARK], "wrong", "slopes of u", ZERO),
    ([IMPORT, RIGHT, MARK, "gradients = gradients(1, 2)"], "correct"),
    ([IMPORT, WRONG, MARK, "gradients = gradients(1, 2)"], "wrong", "slopes of u"),
    ([IMPORT, RIGHT, MARK, WRONG, MARK], "wrong", "slopes of u"),
    ([IMPORT, WRONG, MARK, RIGHT], "correct"),
    ([IMPORT, RIGHT.replace("2 *", "k *"), "k = 1", MARK, "k = 2"], "correct"),
    ([IMPORT, solution(8), "mark(update)", "print('Correct.')"], "not marked", "`gradients`"),
    ([IMPORT, WRONG, MARK, f"import absent\n{RIGHT}", MARK], "not marked", "named 'absent'"),
    (["%run absent.py", WRONG], "not marked", "absent.py"),
    (["runs = []\n%timeit -n 1000 runs.append(1)\nassert 0 < len(runs) < 20", RIGHT], "correct"),
]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    files = {f"{name}.ipynb": with_an_answer(cells) for name, cells in CONVENIENCES.items()}
    files |= {f"{number}.ipynb": cells for number, (cells, *_) in enumerate(VERDICTS)}
    folder = write(tmp_path_factory.mktemp("notebooks"), files | {"points.txt": "7"})
    return marks(folder, "--exercise", 1)


@slow
@pytest.mark.parametrize("name", CONVENIENCES)
def test_jupyters_conveniences_work_when_handed_in(name, table):
    assert table[f"{name}.ipynb"] == ("correct", "")  # the reason would name a cell that failed


@slow
@pytest.mark.parametrize("number", range(len(VERDICTS)))
def test_a_notebook_is_judged_by_its_answer_and_a_failed_cell_is_named(number, table):
    _, expected, *parts = VERDICTS[number]
    verdict, reason = table[f"{number}.ipynb"]
    assert verdict == expected and bool(reason) == bool(parts)
    assert all(part in reason for part in parts), reason


@pytest.mark.notebooks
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


@slow
@pytest.mark.parametrize("program", SET_UP)
def test_a_notebook_is_a_submission_and_its_last_definition_counts(program, tmp_path):
    snippet = example("return b + 1, a", README)
    for cells, status, said in [
        ([snippet, solution(1) + "mark(gradients)"], 0, "Correct.\n"),
        ([solution(1), snippet], 1, "Not yet. Those are the slopes of u."),
    ]:
        file = save_notebook(
            tmp_path / "a.ipynb", SET_UP[program] + cells, program != "JupyterLite"
        )
        done = hand_in(file)
        assert done.returncode == status and said in done.stdout, done.stdout
        assert len(re.findall("Correct|Not yet", done.stdout)) == 1
        assert done.stderr == "Marked as exercise 1.\n"


@slow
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
    assert done.stderr == "Marked as exercise 1.\n"  # so no cell failed
    assert not (tmp_path / "made").exists()


@slow
def test_a_wrong_answer_that_has_not_changed_is_not_marked_twice(tmp_path):
    cells = [IMPORT, "def order(root): print('called')", "mark(order)", "6 * 7"]
    assert hand_in(save_notebook(tmp_path / "a.ipynb", cells)).stdout.count("called") == 1
