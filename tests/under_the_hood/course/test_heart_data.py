"""Lesson 7 on the heart disease data, and the different ways in which people save its files."""

import os
from pathlib import Path

import numpy as np
import pytest
from heart import COLUMNS, open_heart, read_heart
from lessons import figures, run_script

needs_heart_data = pytest.mark.skipif(
    not os.environ.get("HEART_DATA"), reason="set HEART_DATA to the Cleveland file"
)


@needs_heart_data
def test_on_the_cleveland_file_one_neuron_is_as_good_as_the_mlp(seed, tmp_path):
    path = Path(os.environ["HEART_DATA"]).resolve()
    output = run_script("07", tmp_path, seed, "--heart", path)
    assert "303 patients, 139 with heart disease; 6 missing values" in output
    assert "MLP does not beat the single neuron" in output
    reference, neuron, mlp = figures(output, "scikit-learn +#.*?neuron +#.*?MLP +#")
    assert min(reference, neuron, mlp) > 0.8 and abs(reference - neuron) < 0.02


@needs_heart_data
def test_on_the_swiss_file_nothing_beats_the_majority_class(tmp_path):
    path = Path(os.environ["HEART_DATA"]).resolve().with_name("processed.switzerland.data")
    if not path.exists():
        pytest.skip("needs the Swiss file beside the Cleveland one")
    output = run_script("07", tmp_path, 0, "--heart", path)
    assert output.count("does not beat the majority") == 2 and "chol has no values" in output


# Made-up patients.
ROWS = "".join(f"{40 + i},1,2,120,200,0,1,150,0,0.5,2,?,3,{i % 2 * 3}\n" for i in range(10))


@pytest.mark.parametrize(
    "text",
    [ROWS, "\ufeff" + ROWS.replace("\n", "\r\n") + "\r\n", ",".join(COLUMNS) + "\n" + ROWS,
     ROWS.replace(",", ", "), ROWS.replace("?", ""), ROWS.replace("?", "-9.0"),
     ROWS.replace(",", ";").replace("\n", ";\n"), "sep=,\n" + ROWS,
     "\ufeffsep=;\r\n" + ROWS.replace(",", ";"), '"sep=,"\n' + ROWS],
    ids=["clean", "Windows", "header", "spaces", "empty cells", "minus nine", "semicolons",
         "sep=,", "sep=;", "quoted sep"],
)  # fmt: skip
def test_the_usual_ways_of_saving_a_heart_file_give_the_same_data(text, tmp_path):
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
        ("Line 1 has 15 cells.*extra columns", ROWS.replace("\n", ",7\n").encode()),
        ("Line 1 has 13 cells.*missing", ROWS.replace("?,", "").encode()),
        ("column thal.*codes", ROWS.replace("?,3", "?,2").encode()),
        ("header", (",".join(COLUMNS).replace("num", "target") + "\n" + ROWS).encode()),
        ("needs a diagnosis", ROWS.replace(",3\n", ",?\n").encode()),
        ("UTF-8", ROWS.encode("utf-16")),
        ("at least 5", b""),
    ],
    ids=["decimal commas", "15", "13", "other codes", "other label", "no label", "UTF-16", "empty"],
)
def test_a_heart_file_in_another_format_raises_an_error_that_explains_it(words, content, tmp_path):
    (tmp_path / "h").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        read_heart(tmp_path / "h")


def test_a_column_with_no_values_is_named_and_left_out(tmp_path, capsys):
    (tmp_path / "h").write_text(ROWS)
    X, _, categories = open_heart(tmp_path / "h")
    assert "column ca has no values" in capsys.readouterr().out
    assert X.shape == (10, 12) and X[0, categories].tolist() == [2, 1, 2, 3]
