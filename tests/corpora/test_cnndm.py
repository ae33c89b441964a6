import hashlib

import pytest

from extsum.corpora.readers.cnndm import needs_lists, read
from extsum.corpora.records import Skipped
from extsum.errors import InputError
from tests.corpora.archives import write_files, write_tar

STORY = "One.\n\n@highlight\n\nTwo\n"
A, B, C, D = (hashlib.sha1(name.encode()).hexdigest() for name in "abcd")
STORIES = {f"cnn/stories/{name}.story": STORY for name in (A, B, C, D)}
LISTS = {"url_lists/all_val.txt": "a\r\n", "url_lists/all_test.txt": "b\n"}


def splits(*paths):
    return {one.id: one.split for one in read(paths, None, tokenized=False)}


@pytest.mark.parametrize(("folder", "tokenized"), [("cnn_stories_tokenized", False), ("x", True)])
def test_tokenised_lines_get_a_stop_and_their_brackets(tmp_path, folder, tokenized):
    text = (
        "-LRB- CNN -RRB- By\nA.\xa0B\n\nHe said `` no ''\n\n@highlight\n\nOne\n\n@highlight\nTwo !"
    )
    write_files(tmp_path, {f"{folder}/a.story": text})
    [story] = read([tmp_path], "test", tokenized=tokenized)
    assert story.paragraphs == ["( CNN ) By .", "A.\xa0B .", 'He said " no "']
    assert story.references == [["One .", "Two !"]]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_raw_lines_are_unwrapped(tmp_path, end):
    text = "It was the\nQueen who won\n\nYes.\n\n@highlight\n\nShe\nwon".replace("\n", end)
    write_files(tmp_path, {"dailymail/stories/a.story": text})
    [story] = read([tmp_path], None, tokenized=False)
    assert (story.paragraphs, story.references) == (
        ["It was the Queen who won.", "Yes."],
        [["She won."]],
    )
    assert (story.split, story.fields) == (None, {"publisher": ["dailymail"]})


def test_without_a_training_list_the_rest_is_for_training(tmp_path):
    archive = write_tar(tmp_path / "a.tgz", STORIES | LISTS | {"renamed.story": STORY})
    assert splits(archive) == {A: "valid", B: "test", C: "train", D: "train", "renamed": None}


def test_a_story_in_none_of_the_three_lists_is_skipped(tmp_path):
    write_files(tmp_path, STORIES | LISTS | {"all_train.txt": "c\n"})
    skipped = [one for one in read([tmp_path], None, tokenized=False) if isinstance(one, Skipped)]
    assert skipped == [Skipped(D, "in none of the split lists")]


def test_one_list_alone_would_put_test_stories_in_training(tmp_path):
    with pytest.raises(InputError, match=r"need both all_val\.txt and all_test\.txt"):
        splits(write_files(tmp_path, STORIES | {"all_val.txt": "a\n"}))


@pytest.mark.parametrize(
    ("name", "files", "needed"),
    [
        ("cnn_stories.tgz", STORIES, True),
        ("mine.tgz", STORIES, True),
        ("mine.tgz", STORIES | LISTS, False),
        ("mine.tgz", {"renamed.story": STORY}, False),
    ],
)
def test_the_lists_are_fetched_only_where_they_help(tmp_path, name, files, needed):
    assert needs_lists([write_tar(tmp_path / name, files)]) == needed
