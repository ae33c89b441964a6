import random

from extsum.corpora.readers.reddit import read
from extsum.corpora.records import Skipped, squeeze
from tests.corpora import archives


def records(path, kind="abstractive"):
    return {one.id: one for one in read([path], None, summaries=[kind], encoding="utf-8")}


def test_stories_lose_their_asterisks_and_keep_each_annotators_summary(tmp_path):
    archive, text = archives.reddit(tmp_path), archives.prose(3, 6)
    found = records(archive)
    assert squeeze(found["s03"].paragraphs) == text
    assert found["s03"].references == [f"{text[0]}\n{text[4]}", f"{text[1]}\n{text[3]}"]
    assert found["lost"] == Skipped("lost", "summary without a document")
    assert records(archive, "extractive")["s03"].references == [text[2]]


def test_476_stories_split_as_in_the_paper(tmp_path):
    names = sorted(str(number) for number in range(476))
    files = {f"narrative/{name}.story": "Text." for name in reversed(names)}
    found = records(archives.write_tar(tmp_path / "a.tar.gz", files))
    random.Random(3242342).shuffle(names)
    assert [found[name].split for name in names] == ["train"] * 404 + ["valid"] * 24 + ["test"] * 48
