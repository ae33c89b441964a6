import pytest

from extsum.corpora.readers.folder import read
from extsum.corpora.records import Skipped
from extsum.errors import InputError
from tests.corpora.archives import write_files, write_tar


def records(*paths, split=None):
    return list(read(paths, split, encoding="utf-8", line_breaks="paragraph"))


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("007.txt", "007.summary.txt"),
        ("007.txt", "007.summary"),
        ("007.txt", "007.txt.summary"),
        ("007.TXT", "007_Summary.TXT"),
        ("007.md", "007 - summary (2).txt"),
        ("texts/007.txt", "summaries/007.txt"),
        ("News Articles/007.txt", "Summaries/007.txt"),
        ("007.txt", "references/007.txt"),
    ],
)
def test_ways_to_name_a_summary(tmp_path, text, summary):
    files = {text: "\ufeffOne.\r\n\r\nTwo.\r\n", summary: "A.\r\nB.", ".DS_Store": "", "a.png": ""}
    folder = write_files(tmp_path / "folder", files)
    for path in (folder, write_tar(tmp_path / "a.tgz", files)):
        [one] = records(path)
        assert (one.id, one.paragraphs, one.references) == ("007", ["One.", "Two."], ["A.\nB."])


def test_several_references_and_those_left_over(tmp_path):
    files = {"a.txt": "A", "a.summary.1.txt": "1", "a.summary.2.txt": "2", "b.summary.txt": "3"}
    a, c, b = records(write_files(tmp_path, files | {"c.txt": "C"}))
    assert (a.references, c.references) == (["1", "2"], [])
    assert b == Skipped("b", "summary without a document")


def test_splits_may_use_the_same_names(tmp_path):
    names = ("1.txt", "1.summary.txt")
    write_files(tmp_path, {f"{split}/{n}": split for split in ("dev", "test") for n in names})
    expected = [("dev/1", "valid", ["dev"]), ("test/1", "test", ["test"])]
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        assert [(one.id, one.split, one.references) for one in records(*paths)] == expected
    assert records(tmp_path / "test", split="test")[0].id == "test/1"


def test_a_file_in_another_encoding_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.txt cannot be decoded .* `encoding: cp1252`"):
        records(write_files(tmp_path, {"a.txt": b"caf\xe9"}))


def test_an_empty_file_and_a_broken_zip_are_counted_and_the_corpus_goes_on(tmp_path):
    files = {"a.txt": "A", "a.summary.txt": "1", "b.txt": "", "c.zip": "<html>"}
    for path in (write_files(tmp_path / "d", files), write_tar(tmp_path / "a.tgz", files)):
        first, *skipped = records(path)
        assert first.references == ["1"]
        assert sorted((one.id, one.reason) for one in skipped) == [
            ("b.txt", "the file is empty"),
            ("c.zip", "the file is no zip archive, or is cut off"),
        ]


@pytest.mark.parametrize("text", ["text.txt", "Article.txt", "source.md", "{}.txt"])
@pytest.mark.parametrize("summary", ["summary.txt", "Abstract.txt", "reference_1.txt"])
def test_a_folder_for_each_document(tmp_path, text, summary):
    files = {f"{n}/{text.format(n)}": f"Text {n}" for n in "ab"}
    found = records(write_files(tmp_path, files | {f"{n}/{summary}": n for n in "ab"}))
    assert [(one.paragraphs, one.references) for one in found] == [
        ([f"Text {n}"], [n]) for n in "ab"
    ]
