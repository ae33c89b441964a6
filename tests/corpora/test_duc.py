import random

import pytest

from extsum.corpora.readers.duc import read
from extsum.corpora.records import Skipped, squeeze
from extsum.errors import InputError
from tests.corpora import archives


def records(paths):
    return {one.id: one for one in read(paths, None, encoding="latin-1")}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return records(archives.duc(tmp_path_factory.mktemp("duc")))


@pytest.mark.parametrize(
    ("name", "paragraphs"),
    [
        ("AP1", ["AT&T rose sharply.", "Two & more.", "Three."]),
        ("WSJ1", ["The lead.", "The rest."]),
        ("SJMN91-06154062", ["The lead.", "R&D.", "One.", "Two."]),
        ("LA1", ["One.", "Two."]),
        ("FT1", ["One. Two."]),
        ("FBIS3-1", ["Language: Spanish", "One line.", "Two."]),
    ],
)
def test_each_publishers_markup(found, name, paragraphs):
    assert squeeze(found[f"d09b-{name}"].paragraphs) == paragraphs
    assert len(found[f"d09b-{name}"].references) == 1


def test_the_defects_of_2001(found):
    assert {one.id: one.reason for one in found.values() if isinstance(one, Skipped)} == {
        "d09b-FBIS3-1~": "backup file",
        "d09b-AP-absent": "summary without a document",
    }
    for name in ("AP9-0", "AP9-1"):  # on each side of the broken tag
        [reference] = found[f"d35f-{name}"].references
        assert [reference] == [" ".join(archives.prose(name, 4)[::3])]


def test_2002_is_for_testing_and_a_story_in_two_sets_counts_twice(found):
    tests = {one.id: len(one.references) for one in found.values() if one.split == "test"}
    assert tests == {"d061j-AP2": 2, "d062j-AP2": 1}


def test_validation_takes_the_documents_with_most_references(found):
    assert {one.id for one in found.values() if one.split == "valid"} == {
        "d35f-AP9-2",
        "d35f-AP9-3",
    }


def test_ties_follow_kedzies_shuffle(tmp_path):
    names = sorted(f"AP{number}" for number in range(40))
    files = {f"training/d01a/docs/{name}": archives.trec(name) for name in names}
    archives.write_files(
        tmp_path, files | {"training/d01a/d01aa/perdocs": archives.perdocs(*names)}
    )
    random.Random(43929524).shuffle(names)
    valid = {one.id for one in records([tmp_path]).values() if one.split == "valid"}
    assert valid == {f"d01a-{name}" for name in names[-6:]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("docs/d061j/AP1", archives.trec("AP1")[:-30]),
        ("summaries/d061ja/perdocs", archives.perdocs("AP1", "AP2")[:-30]),
    ],
)
def test_a_cut_file_is_named(tmp_path, name, content):
    with pytest.raises(InputError, match=f"{name} is cut off"):
        records([archives.write_files(tmp_path, {name: content})])
