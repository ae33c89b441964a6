import openpyxl
import pytest

from extsum.corpora.tables import workbooks
from extsum.corpora.tables.columns import Columns
from extsum.corpora.tables.rows import read_rows
from extsum.errors import InputError

TABLE = [["id", "text"], ["007", "One.\nTwo."], [8, "café"]]
EXPECTED = [("007", "One.\nTwo."), ("8", "café")]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def read(book, folder):
    book.save(path := folder / "a.XLSX")
    return [
        (row.name("id"), row.text("text")) for row in read_rows(path, Columns(["text"], ["id"]))
    ]


@pytest.mark.parametrize(
    "sheets",
    [
        {"data": TABLE},
        {"notes": [["Made in May"]], "empty": [], "data": TABLE},
        {"data": [["My corpus"], [], [None, " ID", "Text "], *([None, *row] for row in TABLE[1:])]},
        {"data": [*TABLE[:2], [], [8.0, "café", None, "a remark"], [None, " "]]},
        {"Train": TABLE[:2], "test": TABLE[::2]},
    ],
)
def test_ways_of_saving_give_the_same_rows(tmp_path, sheets):
    assert read(workbook(**sheets), tmp_path) == EXPECTED


def test_cells_are_read_as_they_are_shown(tmp_path):
    book = workbook(data=[TABLE[0], [7, "One._x000D_\nTwo."], [8, "#N/A"], [9]], old=TABLE)
    book["data"]["A2"].number_format = "000"
    book["old"].sheet_state = "hidden"
    assert read(book, tmp_path) == [("007", "One.\r\nTwo."), ("8", ""), ("9", "")]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"data": TABLE, "copy": TABLE}, r"several tables \('data', 'copy'\)"),
        ({"data": [["Title"], ["id", "body"], [1, "x"]]}, "Its columns are: 'id', 'body'"),
        ({"data": [["text"], ["x" * 32_767]]}, "data row 2: 'text' is cut off at Excel's limit"),
        ({"data": []}, "has no rows"),
    ],
)
def test_errors_name_the_cause(tmp_path, sheets, message):
    with pytest.raises(InputError, match=message):
        read(workbook(**sheets), tmp_path)


def test_a_cut_workbook_is_named(tmp_path):
    workbook(data=TABLE).save(path := tmp_path / "a.xlsx")
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"a\.xlsx is cut off"):
        list(read_rows(path, Columns(["text"])))


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_WHOLE_BYTES", 1000)
    with pytest.raises(InputError, match="once unpacked, is larger than the limit"):
        read(workbook(data=TABLE), tmp_path)
