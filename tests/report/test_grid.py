import pytest

from extsum.report.tables.grid import Cell, Grid
from extsum.report.tables.markdown import markdown

HEADER = [("", "Seed"), ("news", "R-2")]


def test_cells_are_padded_and_stay_text():
    rows = [[Cell("007"), Cell("30.0")], [Cell("1e3"), Cell("1,000.50")], [Cell("1"), Cell()]]
    assert markdown([Grid("Scores", HEADER, rows)]).splitlines()[2:] == [
        "| Seed   |   news R-2 |",
        "|:-------|-----------:|",
        "| 007    |       30.0 |",
        "| 1e3    |   1,000.50 |",
        "| 1      |            |",
    ]


def test_a_table_without_rows_keeps_its_header():
    header, rule = markdown([Grid("Scores", HEADER, [])]).splitlines()[2:]
    assert header.split() == ["|", "Seed", "|", "news", "R-2", "|"]
    assert rule.count("|") == 3


def test_a_row_must_fill_the_columns():
    with pytest.raises(ValueError, match="one cell for each column"):
        markdown([Grid("Scores", HEADER, [[Cell("1")]])])
