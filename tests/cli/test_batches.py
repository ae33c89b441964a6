from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from extsum.cli import pairs
from extsum.io.storage import read_metadata

ROW = {"summary": "red", "references": ["red blue"]}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(pairs, "BATCH", 2)


@pytest.mark.parametrize(
    ("ids", "in_parquet"),
    [
        ([3, 0, 2], [3, 0, 2]),
        (["007", " b", "é"], ["007", " b", "é"]),
        ([None, None, 1.5], [None, None, 1.5]),
        ([1, 2, "c"], ["1", "2", "c"]),
        ([1, 2, 2**70], ["1", "2", str(2**70)]),
    ],
)
def test_ids_keep_their_type_where_the_format_allows(command, ids, in_parquet):
    result = command("score in.jsonl --out out.jsonl", [ROW | {"id": name} for name in ids])
    assert [repr(row["id"]) for row in result.rows] == list(map(repr, ids))
    command("score in.jsonl --out out.parquet")
    assert repr(pq.read_table("out.parquet")["id"].to_pylist()) == repr(in_parquet)


def test_rows_without_ids_are_numbered_across_batches(command):
    result = command("score in.jsonl --out out.jsonl", [ROW] * 5)
    assert [row["id"] for row in result.rows] == [1, 2, 3, 4, 5]
    assert "documents: 5\n" in result.out


def test_a_missing_id_is_not_replaced_by_a_number_that_another_row_may_have(command):
    result = command("score in.jsonl --out out.jsonl", [ROW | {"id": 3}, ROW, ROW])
    assert [row["id"] for row in result.rows] == [3, None, None]


def test_other_kinds_of_id_become_text(command):
    pq.write_table(pa.Table.from_pylist([ROW | {"id": date(2020, 1, 2)}]), "in.parquet")
    assert command("score in.parquet --out out.jsonl").rows[0]["id"] == "2020-01-02"


def test_parquet_holds_the_signature(command):
    result = command("score in.jsonl --out new/out.parquet --stem", [ROW] * 3)
    assert pq.read_table("new/out.parquet")["rouge1_r"].to_pylist() == [0.5] * 3
    assert result.out.endswith(f" {read_metadata(Path('new/out.parquet'))['signature']}\n")


def test_an_id_is_no_formula_in_csv(command):
    command("score in.jsonl --out out.csv", [ROW | {"id": "=1+1"}])
    assert Path("out.csv").read_text().splitlines()[1].startswith('"\'=1+1",0.5,1,')


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        ("in.jsonl --out in.jsonl", "is the input file"),
        ("in.jsonl --out link.jsonl", "is the input file"),
        ("in.jsonl --out out.txt", "must end in one of .jsonl, .parquet, .csv"),
        ("in.jsonl --out folder.csv", "is a folder"),
        (". --out out.csv", "would be read as input"),
    ],
)
def test_a_bad_destination_is_refused_before_reading(command, paths, message):
    Path("in.jsonl").write_text("not JSON")
    Path("link.jsonl").symlink_to("in.jsonl")
    Path("folder.csv").mkdir()
    result = command(f"score {paths}")
    assert result.status == 1
    assert message in result.err
    assert Path("in.jsonl").read_text() == "not JSON"


@pytest.mark.parametrize("name", ["old.jsonl", "old.parquet", "old.csv"])
def test_a_late_error_keeps_the_old_output(command, name):
    Path(name).write_text("old")
    result = command(f"score in.jsonl --out {name}", [ROW] * 4 + [ROW | {"summary": {"a": 1}}])
    assert "in.jsonl, line 5: 'summary' must be text" in result.err
    assert Path(name).read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", name]
