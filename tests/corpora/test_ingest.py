import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from extsum.corpora import ingest as stage
from extsum.corpora.splits import Splitting
from extsum.errors import InputError
from extsum.io.storage import Output, read_blocks, read_table

COLUMNS = {"text": "text", "summary": "summary", "id": "id", "split": "split"}


def run(folder, rows, seed=1, redraw=False, columns=None, **settings):
    (source := folder / "source.jsonl").write_text("\n".join(map(json.dumps, rows)))
    paths = [folder / "documents.parquet"]
    defaults = {"min_words": 0, "min_summary_words": 0, "sort_by_id": False}
    defaults |= {"filter": {}, "sample": {}, "exclude": [], "drop_overlap": True}
    options = {
        "columns": COLUMNS | (columns or {}),
        "encoding": "utf-8",
        "line_breaks": "paragraph",
    }
    stage.ingest(
        documents=Output(paths[0]),
        notices=Output(folder / "notices.parquet"),
        facts=Output(folder / "marks.parquet"),
        paths={"all": [source]},
        downloads={},
        format="table",
        options=options | {"fields": list(settings.get("filter", {}))},
        split=Splitting(0.1, 0.2, seed, redraw),
        **defaults | settings,
    )
    return paths


def documents(paths, **options):
    return pa.concat_tables(read_blocks(paths, **options)).to_pylist()


def notices(folder):
    rows = read_table(folder / "notices.parquet").to_pylist()
    return {(one["id"], one["reason"], one["kept"]) for one in rows}


def ids(paths):
    return [one["id"] for one in documents(paths)]


def row(name, text="One two three.", summary="Two, one.", split="test"):
    return {"id": name, "text": text, "summary": summary, "split": split}


def test_documents_are_ordered_by_split_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(stage, "BLOCK_CHARACTERS", 50)
    paths = run(tmp_path, [{"text": f"Text number {i}.", "summary": "Short."} for i in range(40)])
    found = documents(paths)
    assert [one["index"] for one in found] == list(range(40))
    assert [one["split"] for one in found] == ["train"] * 28 + ["valid"] * 4 + ["test"] * 8
    assert documents(paths, split="test") == found[32:]


def test_redrawn_splits_follow_the_shares_and_keep_the_ids(tmp_path):
    rows = [
        {"text": f"Text number {i}.", "summary": "Short.", "split": "train" if i else "test"}
        for i in range(40)
    ]
    before = {one["id"]: one["paragraphs"] for one in documents(run(tmp_path, rows))}
    found = documents(run(tmp_path, rows, redraw=True))
    assert [one["split"] for one in found] == ["train"] * 28 + ["valid"] * 4 + ["test"] * 8
    kept = {one["id"]: one["paragraphs"] for one in found}
    assert sorted(kept.values()) == sorted(before.values())
    assert kept["test-1"] == before["test-1"]


def test_unusable_rows_are_skipped_and_counted_by_reason(tmp_path, caplog):
    rows = [
        row("kept", text=" One\ttwo\xa0 three. "),
        row("blank", text=" \n"),
        row("null", summary=None),
        row("empty", summary="NA"),
        row("short", text="One two."),
        row("terse", summary="One."),
    ]
    [kept] = documents(run(tmp_path, rows, min_words=3, min_summary_words=2))
    assert (kept["id"], kept["paragraphs"]) == ("kept", ["One two three."])
    assert {name: reason for name, reason, _ in notices(tmp_path)} == {
        "blank": "no text",
        "null": "no reference",
        "empty": "no reference",
        "short": "text under 3 words",
        "terse": "references under 2 words",
    }
    assert "skipped 2 (no reference), 1 (no text)" in caplog.text


@pytest.mark.parametrize(("sort_by_id", "order"), [(False, ["b", "a"]), (True, ["a", "b"])])
def test_order_within_a_split(tmp_path, sort_by_id, order):
    assert ids(run(tmp_path, [row("b"), row("a")], sort_by_id=sort_by_id)) == order


def test_the_default_id_is_the_split_and_the_row_number(tmp_path):
    rows = [{"text": name, "summary": "One.", "split": name} for name in ("test", "valid")]
    assert [one["id"] for one in documents(run(tmp_path, rows))] == ["valid-2", "test-1"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([row("a"), row("a")], "'a' occurs twice: in .*line 1 and in .*line 2"),
        ([row("a", text="")], r"no usable document in .*: 1 \(no text\)"),
    ],
)
def test_a_failure_leaves_no_output(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        run(tmp_path, rows)
    assert [path.name for path in tmp_path.iterdir()] == ["source.jsonl"]


def test_a_filter_keeps_rows_by_their_columns(tmp_path):
    topics = {"a": "News", "b": ["sport", "news"], "c": "sport", "d": None}
    rows = [row(name, name) | {"topic": topic, "year": 2020} for name, topic in topics.items()]
    assert ids(run(tmp_path, rows, filter={"topic": ["news"], "year": ["2020"]})) == ["a", "b"]
    assert notices(tmp_path) == {(name, "filtered by topic", False) for name in "cd"}
    with pytest.raises(InputError, match="value 'sprot'; did you mean 'sport'"):
        run(tmp_path, rows, filter={"topic": ["news", "sprot"]})


def test_a_sample_follows_its_seed_and_is_drawn_before_splitting(tmp_path):
    rows = [{"id": f"d{i}", "text": f"Text {i}.", "summary": "Short."} for i in range(50)]
    found = documents(run(tmp_path, rows, sample={"all": 10}))
    assert [one["split"] for one in found] == ["train"] * 7 + ["valid"] + ["test"] * 2
    assert all(one["paragraphs"] == [f"Text {one['id'][1:]}."] for one in found)
    chosen = {one["id"] for one in found}
    rest = {one["id"] for one in rows} - chosen
    assert notices(tmp_path) == {(name, "not in the sample", False) for name in rest}
    assert set(ids(run(tmp_path, rows[::-1], sample={"all": 10}))) == chosen
    assert set(ids(run(tmp_path, rows, sample={"all": 20}))) > chosen
    assert set(ids(run(tmp_path, rows, seed=2, sample={"all": 10}))) != chosen


def test_a_sample_of_one_split_leaves_the_others(tmp_path):
    rows = [{"text": f"Text {i}.", "summary": "Short."} for i in range(50)]
    whole, sampled = ids(run(tmp_path, rows)), ids(run(tmp_path, rows, sample={"train": 3}))
    assert (len(sampled), sampled[3:]) == (18, whole[35:])


def facts(folder, column):
    return read_table(folder / "marks.parquet")[column].to_pylist()


def test_a_text_stays_only_in_its_last_split_and_repeats_are_one_unit(tmp_path):
    rows = [row("train", "ONE TWO THREE", split="train"), row("valid", split="valid")]
    rows += [row("other", "Other.", split="train"), row("test"), row("again", summary="Else.")]
    assert ids(run(tmp_path, rows)) == ["other", "test", "again"]
    assert notices(tmp_path) >= {
        ("train", "train text that is also in test", False),
        ("valid", "valid text that is also in test", False),
        ("again", "repeats another test text", True),
    }
    assert facts(tmp_path, "unit") == [0, 1, 1]
    assert len(ids(run(tmp_path, rows, drop_overlap=False))) == 5
    assert facts(tmp_path, "suspect") == [None, None, "leaked", "leaked", "leaked"]


def test_a_text_that_contains_its_reference_is_marked_unless_the_corpus_is_extractive(tmp_path):
    rows = [row("copy", "So.\nOne two.", "one\ntwo."), row("own", "Someone two.", "one two.")]
    assert ids(run(tmp_path, rows)) == ["copy", "own"]
    assert notices(tmp_path) == {("copy", "text contains its reference", True)}
    run(tmp_path, [row(str(n), f"Story {n}. It ends.", f"Story {n}.") for n in range(9)])
    assert notices(tmp_path) == set()


def test_excluded_documents_leave_the_others_in_their_splits(tmp_path):
    rows = [{"text": f"Text {i}.", "summary": "Short."} for i in range(20)]
    whole = ids(run(tmp_path, rows))
    assert ids(run(tmp_path, rows, exclude=whole[-2:])) == whole[:-2]
    assert notices(tmp_path) == {(name, "excluded", False) for name in whole[-2:]}
    with pytest.raises(InputError, match="exclude: no document has the id 'tset-1'"):
        run(tmp_path, rows, exclude=["tset-1"])


def test_markers_go_from_texts_and_references_and_paragraphs_are_split(tmp_path):
    text = "One -LRB- 1 -RRB-. ||||| Two. NEWLINE_CHAR NEWLINE_CHAR Isra<unk>l."
    rows = [row("a", text, ["<S> Red. </S>", "<S> Blue. </S>"]), row("b", "Else.", "Red. Blue.")]
    first, second = documents(run(tmp_path, rows))
    assert first["paragraphs"] == ["One ( 1 ).", "Two.", "Isra<unk>l."]
    assert first["references"] == second["references"] == [["Red.", "Blue."]]


@pytest.mark.parametrize("column", ["text", "summary"])
def test_an_oversized_record_is_named_and_the_corpus_goes_on(tmp_path, column):
    assert ids(run(tmp_path, [row("a") | {column: "x " * 2_500_001}, row("b")])) == ["b"]
    (notice,) = pq.read_table(tmp_path / "notices.parquet").to_pylist()
    assert (notice["id"], notice["reason"]) == ("a", "over the limit of 5,000,000 characters")


def test_a_filter_says_that_yaml_took_norway_for_false(tmp_path):
    with pytest.raises(InputError, match="YAML reads an unquoted NO or OFF as false"):
        run(tmp_path, [row("a") | {"country": "NO"}], filter={"country": ["false"]})


LONG = "x " * 12_000


@pytest.mark.parametrize(
    "cells", [{"text": ["One.", LONG]}, {"summary": LONG}, {"text": LONG.replace(" ", "-")}]
)
def test_a_sentence_that_rouge_would_refuse_is_found_at_ingest(tmp_path, cells):
    assert ids(run(tmp_path, [row("a") | cells, row("b", text=LONG)])) == ["b"]
    assert notices(tmp_path) == {("a", "a sentence over the limit of 10,000 tokens", False)}
