"""Every lesson runs from another folder, and says what it is meant to say."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from heart import COLUMNS, read_heart

DEMOS = Path(__file__).parents[2] / "demos"
# For each lesson, a pattern in its output and, for a figure, the range it must be in.
EXPECTED = {
    "01": (r"step 30: output +(\S+),", 0.79, 0.81),
    "02": (r"E = (\S+), and", 0.2983, 0.2985),
    "03": (r"differ by at most (\S+):", 0, 1e-15),
    "04": (r"(?s)not AND':  0 1 1 0.*1 \+ 1 = (1) 0", 1, 1),
    "05": (r"24  (\S+)", 0, (2 * np.pi / 24) ** 2 / 8),  # the error bound of interpolation
    "06": (r"fresh points: (\S+)", 0.97, 1),
    "07": (r"(?s)MLP +(\S+) \+/-.*not a medical tool", 0.96, 1),
    "08": (r"MLP +(\S+) \+/-", 0.45, 0.6),
    "09": (r"sigmoid +(\S+)", 0, 1e-4),
    "10": (r"echoes (\S+)%", 99, 100),
    "11": (r"held-out digits: (\S+)", 0.96, 1),
}


def run(script, folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(DEMOS.parent), "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, DEMOS / script, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("script", sorted(path.name for path in DEMOS.glob("[0-9]*.py")))
def test_the_lesson_runs(script, tmp_path):
    done = run(script, tmp_path, "--seed", "0", "--out", "my pictures")
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    pattern, low, high = EXPECTED[script[:2]]
    assert low <= float(re.search(pattern, done.stdout)[1]) <= high
    saved = {Path(path) for path in re.findall("Saved (.*)", done.stdout)}
    assert saved == set(tmp_path.resolve().glob("my pictures/*"))
    assert saved or script.startswith("01")


@pytest.mark.skipif(not os.environ.get("HEART_DATA"), reason="set HEART_DATA to the Cleveland file")
def test_the_cleveland_file_is_read_and_learned(tmp_path):
    done = run("07_diagnosis.py", tmp_path, "--heart", Path(os.environ["HEART_DATA"]).resolve())
    assert "303 patients, 139 with heart disease; 6 missing cells" in done.stdout
    assert float(re.search(r"MLP +(\S+) \+/-", done.stdout)[1]) > 0.8


# Made-up patients.
ROWS = "".join(f"{40 + i},1,2,120,200,0,1,150,0,0.5,2,?,3,{i % 2 * 3}\n" for i in range(10))


@pytest.mark.parametrize(
    "text",
    [ROWS, "\ufeff" + ROWS.replace("\n", "\r\n") + "\r\n", ",".join(COLUMNS) + "\n" + ROWS,
     ROWS.replace(",", ", "), ROWS.replace("?", ""), ROWS.replace("?", "-9.0"),
     ROWS.replace(",", ";").replace("\n", ";\n")],
    ids=["clean", "Windows", "header", "spaces", "empty cells", "minus nine", "semicolons"],
)  # fmt: skip
def test_a_heart_file_as_people_save_it_reads_the_same(text, tmp_path):
    (tmp_path / "h").write_bytes(text.encode())
    X, y = read_heart(tmp_path / "h")
    assert y.tolist() == [0, 1] * 5
    assert np.array_equal(
        X[9], [49, 1, 2, 120, 200, 0, 1, 150, 0, 0.5, 2, np.nan, 3], equal_nan=True
    )


@pytest.mark.parametrize(
    ("words", "content"),
    [
        ("Line 1 has 15 cells.*point", ROWS.replace(",", ";").replace(".", ",").encode()),
        ("column thal.*codes", ROWS.replace("?,3", "?,2").encode()),
        ("header", (",".join(COLUMNS).replace("num", "target") + "\n" + ROWS).encode()),
        ("needs a diagnosis", ROWS.replace(",3\n", ",?\n").encode()),
        ("UTF-8", ROWS.encode("utf-16")),
        ("at least 5", b""),
    ],
    ids=["decimal commas", "other codes", "other label", "no label", "UTF-16", "empty"],
)
def test_a_heart_file_in_another_layout_is_explained(words, content, tmp_path):
    (tmp_path / "h").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        read_heart(tmp_path / "h")
