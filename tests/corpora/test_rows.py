import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from extsum.corpora.tables.columns import Columns
from extsum.corpora.tables.rows import ReadOptions, read_rows
from extsum.errors import InputError

COLUMNS = Columns(["text"], ["id"])
EXPECTED = [("1", "café, please"), ("2", 'two\n"lines"')]
CSV = 'id,text\n1,"café, please"\n2,"two\n""lines"""\n'
JSONL = '{"id": 1, "text": "café, please"}\n{"id": 2, "text": "two\\n\\"lines\\""}\n'
OBJECTS = [json.loads(line) for line in JSONL.splitlines()]
BY_COLUMN = {key: {i: one[key] for i, one in enumerate(OBJECTS)} for key in ("id", "text")}


def read(path, encoding="utf-8"):
    return [
        (row.name("id"), row.text("text"))
        for row in read_rows(path, COLUMNS, ReadOptions(encoding))
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", CSV),
        ("with space.CSV", "\ufeff" + CSV),
        ("windows.csv", 'id,text\r\n1,"café, please"\r\n2,"two\n""lines"""'),
        ("semicolons.csv", 'id;text\n1;café, please\n2;"two\n""lines"""\n'),
        ("tabs.tsv", 'id\ttext\n1\tcafé, please\n2\t"two\n""lines"""\n'),
        ("title.csv", "My export, May\n\n" + CSV),
        ("typed.csv", CSV.replace("id,text", "ID , Text ")),
        ("blank.csv", CSV + "\n,\n"),
        ("joined.csv", CSV.replace("\n2,", "\n\ufeffid,text\n2,")),
        ("plain.jsonl", JSONL),
        ("windows.ndjson", "\ufeff" + JSONL.replace("\n", "\r\n\r\n")),
        ("lines.json", JSONL),
        ("list.jsonl", json.dumps(OBJECTS)),
        ("indented.jsonl", "\n" + json.dumps(OBJECTS, indent=2)),
        ("list.json", json.dumps(OBJECTS)),
        ("indented.json", "\ufeff" + json.dumps(OBJECTS, indent=2)),
        ("wrapped.json", json.dumps({"version": 1, "data": OBJECTS})),
        ("splits.json", json.dumps({"train": OBJECTS[:1], "test": OBJECTS[1:]})),
        ("pandas.json", json.dumps(BY_COLUMN)),
        (
            "columns.json",
            json.dumps({key: [one[key] for one in OBJECTS] for key in ("id", "text")}),
        ),
        ("by-id.json", json.dumps({one["id"]: {"text": one["text"]} for one in OBJECTS})),
        ("capitals.jsonl", JSONL.replace('"text"', '"Text"', 1)),
    ],
)
def test_ways_of_saving_give_the_same_rows(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode())
    assert read(path) == EXPECTED


@pytest.mark.parametrize(
    "texts",
    [
        ['"It rained', "and then", 'it cleared"'],
        ['"Never," he said.', "No", "Yes"],
        ["a", '"b', "c"],
    ],
)
def test_a_quote_in_an_unquoted_tsv_is_text(tmp_path, texts):
    (path := tmp_path / "a.tsv").write_text(
        "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    )
    assert read(path) == [(str(number), text) for number, text in enumerate(texts)]


def test_parquet(tmp_path):
    table = pa.table({"other": [b"", b""], "Text": [text for _, text in EXPECTED], "id": [1, 2]})
    pq.write_table(table, path := tmp_path / "a.parquet")
    assert read(path) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    (path := tmp_path / "a.csv").write_bytes(CSV.encode(encoding))
    assert read(path, encoding) == EXPECTED
    with pytest.raises(InputError, match=r"a\.csv cannot be decoded .* give its encoding"):
        read(path)


@pytest.mark.parametrize("encoding", ["utf-9", "base64"])
def test_an_unknown_encoding_is_named(tmp_path, encoding):
    (path := tmp_path / "a.csv").write_bytes(CSV.encode())
    with pytest.raises(InputError, match=f"unknown text encoding '{encoding}'"):
        read(path, encoding)


def test_a_cell_may_be_a_whole_book(tmp_path):
    (path := tmp_path / "a.csv").write_text("text\n" + "word " * 100_000)
    assert read(path) == [(None, "word " * 100_000)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "id,text\n", "has no rows"),
        ("a.csv", "id,body\n1,x\n", "has no column 'text'. Its columns are: 'id', 'body'"),
        ("a.csv", "text,text\nx,y\n", "has 2 columns named 'text'"),
        ("a.csv", "id,text\n1,x\n2,y, and z\n", "line 3 has 3 cell"),
        ("a.csv", CSV[:-6], "line 3: unexpected end of data"),
        ("a.jsonl", JSONL[:-6], "line 2 is not valid JSON"),
        ("a.jsonl", "[\n" + JSONL + "]", "is not valid JSON"),
        ("a.jsonl", "[1, 2]\n", "record 1: expected a JSON object"),
        ("a.jsonl", '{"body": "x"}\n', "has no column 'text'"),
        ("a.json", json.dumps(OBJECTS)[:-6], "is not valid JSON, or is cut off"),
        ("a.json", json.dumps({"old": OBJECTS, "new": OBJECTS}), "holds several tables"),
        ("a.json", '["One."]', "record 1: expected a JSON object"),
        (
            "a.json",
            '{"text": ["a", "b"]}',
            "one document with lists of 2 sentences, or 2 documents",
        ),
        ("a.xls", "text", r"Save it as \.xlsx"),
        ("a.parquet", "text", "is not Parquet"),
        ("a.txt", "text", "is not a table"),
    ],
)
def test_errors_name_the_file_and_the_cause(tmp_path, name, content, message):
    (path := tmp_path / name).write_bytes(content.encode())
    with pytest.raises(InputError, match=message) as error:
        read(path)
    assert str(path) in str(error.value)
