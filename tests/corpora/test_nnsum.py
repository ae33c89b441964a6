import pytest

from extsum.corpora.readers.nnsum import read
from extsum.errors import InputError
from tests.corpora import archives

INPUT = '{"id": "a", "inputs": [{"text": "One.", "tokens": ["one", "."]}]}'


def test_sentences_tokens_and_splits_are_kept(tmp_path):
    found = {one.id: one for one in read([archives.nnsum(tmp_path)], None)}
    one, text = found["valid.1"], archives.prose("valid1", 5)
    assert (len(found), one.split, one.paragraphs) == (9, "valid", text)
    assert one.tokens[1] == [*text[1][:-1].lower().split(), "."]
    assert one.references == [[text[0], text[3]], [text[1], text[4]]]


def test_a_reference_needs_no_tag(tmp_path):
    files = {"inputs/test/a.json": INPUT, "human-abstracts/test/a.spl": "One.\nTwo."}
    [one] = read([archives.write_files(tmp_path, files)], None)
    assert one.references == [["One.", "Two."]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"inputs/test/a.json": INPUT[:-4]}, r"a\.json is cut off"),
        ({"ami/inputs/test/a.json": INPUT, "nyt/inputs/test/a.json": INPUT}, "both ami and nyt"),
    ],
)
def test_errors(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        list(read([archives.write_files(tmp_path, files)], None))
