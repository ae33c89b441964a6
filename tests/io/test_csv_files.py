import csv

import pyarrow as pa
import pytest

from extsum.io.csv_files import write_csv


def written(folder, columns):
    write_csv(path := folder / "a.csv", pa.table(columns))
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_numbers_stay_numbers_and_lists_become_json(tmp_path):
    columns = {"x": [-0.5, None], "list": [["é", 'a "b"'], []], "text": ["a-b,\nc", None]}
    assert written(tmp_path, columns) == [
        ["x", "list", "text"],
        ["-0.5", '["é", "a \\"b\\""]', "a-b,\nc"],
        ["", "[]", ""],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t1", "\r1", " =1"])
def test_text_cannot_run_as_a_formula(tmp_path, text):
    columns = {text: [text], "category": pa.array([text]).dictionary_encode()}
    assert written(tmp_path, columns) == [[f"'{text}", "category"], [f"'{text}"] * 2]
