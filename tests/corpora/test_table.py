import json

import pytest

from extsum.corpora.readers.table import read
from extsum.corpora.records import ABSENT, Skipped
from extsum.errors import InputError

COLUMNS = {"text": "text", "summary": "summary", "id": "id", "split": "split"}
ROW = {"text": "One.\nTwo.", "summary": "A.\nB."}


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def documents(path, given=None, line_breaks="paragraph", **columns):
    options = {"columns": COLUMNS | columns, "encoding": "utf-8", "line_breaks": line_breaks}
    return list(read([path], given, **options))


def test_rows_without_ids_are_numbered(tmp_path):
    first, second = documents(write(tmp_path / "test.jsonl", ROW, ROW))
    assert (first.id, second.id, first.split) == (1, 2, None)
    assert (first.paragraphs, first.references) == (["One.", "Two."], ["A.\nB."])


def test_columns_can_have_other_names(tmp_path):
    row = {
        "key": 7.0,
        "body": ["One.", "Two."],
        "refs": ["A.\nB.", ["C."]],
        "part": "Dev",
        "g": "x",
    }
    names = {"id": "key", "text": "body", "references": "refs", "split": "part", "group": "g"}
    [one] = documents(write(tmp_path / "a.jsonl", row), **names)
    assert (one.id, one.split, one.group, one.presplit) == ("7", "valid", "x", True)
    assert one.references == ["A.\nB.", ["C."]]


def test_a_split_comes_from_the_config_then_a_column_then_the_files_name(tmp_path):
    write(tmp_path / "train-01.jsonl", ROW | {"split": "test"})
    write(tmp_path / "validation.jsonl", ROW)
    assert [one.split for one in documents(tmp_path)] == ["test", "valid"]
    assert [one.split for one in documents(tmp_path, "train")] == ["train", "train"]


@pytest.mark.parametrize(
    ("line_breaks", "paragraphs", "presplit"),
    [
        ("paragraph", ["A line that wraps.", "Next.", "Last."], False),
        ("sentence", ["A line", "that wraps.", "Next.", "Last."], True),
        ("space", ["A line that wraps. Next.", "Last."], False),
    ],
)
def test_line_breaks(tmp_path, line_breaks, paragraphs, presplit):
    path = write(tmp_path / "a.jsonl", ROW | {"text": "A line\r\nthat wraps.\nNext.\n\nLast."})
    [one] = documents(path, line_breaks=line_breaks)
    assert (one.paragraphs, one.presplit) == (paragraphs, presplit)


@pytest.mark.parametrize(
    ("extra", "columns", "message"),
    [
        ({"id": None}, {}, "line 1: 'id' is empty"),
        ({"split": "holdout"}, {}, "the split 'holdout' is none of"),
        ({}, {"id": "key"}, "has no column 'key'. Its columns are: 'text', 'summary'"),
    ],
)
def test_unusable_rows_are_named(tmp_path, extra, columns, message):
    with pytest.raises(InputError, match=message):
        documents(write(tmp_path / "a.jsonl", ROW | extra), **columns)


def test_a_line_may_wrap_after_a_quote_or_a_sign(tmp_path):
    text = 'It sells "tea"\nat 5%\nless (really.)\nthe end'
    [one] = documents(write(tmp_path / "a.jsonl", ROW | {"text": text}))
    assert one.paragraphs == ['It sells "tea" at 5% less (really.)', "the end"]


def test_a_json_file_may_hold_its_splits_and_lie_beside_metadata(tmp_path):
    write(tmp_path / "a.json", {"train": [ROW, ROW], "Dev": [ROW]})
    write(tmp_path / "dataset_info.json", {"features": {}})
    found = [(one.split, one.id) for one in documents(tmp_path)]
    assert found == [("train", 1), ("train", 2), ("valid", 1)]


def test_a_list_of_tokens_is_text_to_split(tmp_path):
    [one] = documents(write(tmp_path / "a.jsonl", ROW | {"text": ["It", "rained", ".", "Yes"]}))
    assert (one.paragraphs, one.presplit) == (["It rained . Yes"], False)


def test_a_shard_that_the_others_names_promise_is_counted(tmp_path):
    for number in (0, 2):
        write(tmp_path / f"test-0000{number}-of-00003.jsonl", ROW)
    assert documents(tmp_path)[-1] == Skipped("test-00001-of-00003", ABSENT, "test")
