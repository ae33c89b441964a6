import json

import pyarrow as pa
import pytest

from extsum.common.errors import InputError
from extsum.common.storage import Output, read_blocks, read_table
from extsum.corpora import ingest as stage

COLUMNS = {"text": "text", "summary": "summary", "id": "id", "split": "split"}


def run(folder, rows, seed=1, **settings):
    (source := folder / "source.jsonl").write_text("\n".join(map(json.dumps, rows)))
    paths = [folder / "documents.parquet"]
    defaults = {"min_words": 0, "min_summary_words": 0, "sort_by_id": False}
    defaults |= {"filter": {}, "sample": {}, "drop_overlap": False}
    options = {"columns": COLUMNS, "encoding": "utf-8", "line_breaks": "paragraph"}
    stage.ingest(
        documents=Output(paths[0]),
        notices=Output(folder / "notices.parquet"),
        paths={"all": [source]},
        downloads={},
        format="table",
        options=options | {"fields": list(settings.get("filter", {}))},
        split={"valid": 0.1, "test": 0.2, "seed": seed},
        **defaults | settings,
    )
    return paths


def documents(paths, **options):
    return pa.concat_tables(read_blocks(paths, **options)).to_pylist()


def row(name, text="One two three.", summary="One, two.", split="test"):
    return {"id": name, "text": text, "summary": summary, "split": split}


def test_documents_are_ordered_by_split_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(stage, "BLOCK_CHARACTERS", 50)
    paths = run(tmp_path, [{"text": f"Text number {i}.", "summary": "Short."} for i in range(40)])
    found = documents(paths)
    assert [one["index"] for one in found] == list(range(40))
    assert [one["split"] for one in found] == ["train"] * 28 + ["valid"] * 4 + ["test"] * 8
    assert documents(paths, split="test") == found[32:]


def test_unusable_rows_are_skipped_and_counted_by_reason(tmp_path, caplog):
    rows = [
        row("kept", text=" One\ttwo\xa0 three. "),
        row("blank", text=" \n"),
        row("null", summary=None),
        row("empty", summary=""),
        row("short", text="One two."),
        row("terse", summary="One."),
    ]
    [kept] = documents(run(tmp_path, rows, min_words=3, min_summary_words=2))
    assert (kept["id"], kept["paragraphs"]) == ("kept", ["One two three."])
    notices = read_table(tmp_path / "notices.parquet").to_pylist()
    assert {one["id"]: one["reason"] for one in notices} == {
        "blank": "no text",
        "null": "no reference",
        "empty": "no reference",
        "short": "text under 3 words",
        "terse": "references under 2 words",
    }
    assert "skipped 2 (no reference), 1 (no text)" in caplog.text


@pytest.mark.parametrize(("sort_by_id", "ids"), [(False, ["b", "a"]), (True, ["a", "b"])])
def test_order_within_a_split(tmp_path, sort_by_id, ids):
    found = documents(run(tmp_path, [row("b"), row("a")], sort_by_id=sort_by_id))
    assert [one["id"] for one in found] == ids


def test_the_default_id_is_the_split_and_the_row_number(tmp_path):
    rows = [{"text": "One.", "summary": "One.", "split": name} for name in ("test", "valid")]
    assert [one["id"] for one in documents(run(tmp_path, rows))] == ["valid-2", "test-1"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([row("a"), row("a")], "'a' occurs twice: in .*line 1 and in .*line 2"),
        ([row("a", text="")], r"no usable document in .*: 1 \(no text\)"),
        ([row("a", text="x" * 5_000_001)], "line 1: the text is over the limit"),
    ],
)
def test_a_failure_leaves_no_output(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        run(tmp_path, rows)
    assert [path.name for path in tmp_path.iterdir()] == ["source.jsonl"]
