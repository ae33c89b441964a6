"""An outside system's file, in the forms that decoders write."""

import gzip

import pytest

from extsum import InputError
from extsum.corpora.tables.rows import ReadOptions
from extsum.metrics.outside import read_summaries
from tests.corpora.test_ingest import row, run

EXPECTED = {"a": ["Café."], "c": [], "d": ["Four."]}


@pytest.fixture
def read(tmp_path):
    """Of the test split's four rows, ingest skips the second."""
    texts = {"a": "One.", "b": "", "c": "Three.", "d": "Four."}
    (documents,) = run(tmp_path, [row("v", split="valid"), *map(row, texts, texts.values())])

    def read(name, content, **saved):
        (path := tmp_path / name).write_bytes(content)
        return read_summaries(path, documents, "test", ReadOptions(**saved))

    return read


@pytest.mark.parametrize(
    ("name", "content", "saved"),
    [
        ("test.hypo", "Café.\nTwo.\n\nFour.\n".encode(), {}),
        ("kept.txt", "Café.\n\nFour.".encode(), {}),
        ("windows.txt", "Café.\r\nTwo.\r\n\r\nFour.\r\n\r\n".encode("utf-8-sig"), {}),
        ("out.txt.gz", gzip.compress("Café.\nTwo.\n\nFour.\n".encode()), {}),
        ("shell.txt", "Café.\r\nTwo.\r\n\r\nFour.\r\n".encode("utf-16"), {"encoding": "utf-16"}),
        ("a.csv", "id;summary\nd;Four.\na;Café.\nc;\n".encode("cp1252"), {"encoding": "cp1252"}),
        ("a.txt", "id\tsummary\nd\tFour.\na\tCafé.\nc\t\n".encode(), {"read_as": "tsv"}),
    ],
    ids=range(7),
)
def test_lines_follow_the_rows_or_the_kept_documents(read, name, content, saved):
    assert read(name, content, **saved) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"One.\nTwo.\n", "has 2 lines for 3 documents, from 4 rows"),
        (b"One.\nTwo.\nThree\nbroken.\nFour.\n", "has 5 lines"),
        (b"One.\n\nFour.\n\n", "ends in empty lines"),
        (b"id\tsummary\na\tOne.\nc\tThree.\n", "`read_as: jsonl`, `csv` or `tsv`"),
        (b'{"id": "a", "summary": "One."}\n' * 3, "begins like a table"),
        ("Café.\n\nFour.\n".encode("cp1252"), "`encoding: cp1252`"),
    ],
)
def test_lines_that_cannot_be_paired_are_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read("out.txt", content)


@pytest.mark.parametrize("bad", ["null", '"\\ud83d"', f'"{"x " * 12_000}"'], ids=range(3))
def test_a_summary_that_cannot_be_scored_costs_only_its_document(read, bad):
    content = f'{{"id": "a", "summary": {bad}}}\n{{"id": "d", "summary": "Four."}}\n'
    assert read("a.jsonl", content.encode()) == {"d": ["Four."]}


def test_na_is_no_summary_and_printed_lists_are_sentences(read):
    assert read("a.csv", b"id,summary\na,One.\nc,NA\nd,\n") == {"a": ["One."], "d": []}
    found = read("out.txt", b"['A b.', 'C d.']\n[\"E f.\"]\nG.\n")
    assert found == {"a": ["A b.", "C d."], "c": ["E f."], "d": ["G."]}
    with pytest.raises(InputError, match="begin with ids"):
        read("out.txt", b"d\tFour.\na\tOne.\nc\tThree.\n")
