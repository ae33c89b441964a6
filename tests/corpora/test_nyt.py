import pytest

from extsum.corpora.readers.nyt import read
from extsum.corpora.records import Skipped
from tests.corpora import archives


def records(path, summaries=("abstract", "teaser")):
    return {one.id: one for one in read([path], None, summaries=summaries)}


def test_the_archive_of_monthly_archives(tmp_path):
    found = records(archives.nyt(tmp_path))
    assert [found[name].split for name in "167"] == ["train", "valid", "test"]
    assert found["2"] == Skipped("2", "in an excluded section", "train")
    assert found["7"].paragraphs == archives.prose(7, 22)
    abstract, teaser = found["7"].references
    assert abstract.endswith("; photo (M)")
    assert teaser == "A teaser."


def test_one_kind_of_summary(tmp_path):
    assert records(archives.nyt(tmp_path), ["teaser"])["7"].references == ["A teaser."]


@pytest.mark.parametrize(("name", "split"), [("1.xml", "test"), ("2005/12/31/1.xml", "valid")])
def test_the_year_is_the_folders_or_else_the_articles(tmp_path, name, split):
    archives.write_files(tmp_path, {name: archives.nitf(1, 2006), "index.xml": "<index/>"})
    found = records(tmp_path)
    assert (found["1"].split, found["index"].reason) == (split, "not a dated NITF article")
