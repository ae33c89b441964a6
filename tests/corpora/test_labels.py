"""A corpus's own extract labels."""

import pytest

from extsum import InputError
from extsum.corpora.labels import read_labels
from extsum.corpora.tables.cells import Row
from extsum.metrics.corpus_check import find_problems
from tests.corpora.test_ingest import documents, notices, run


def labelled(name, labels, sentences=3, split="train", **more):
    text = [f"Sentence {number} of {name}." for number in range(sentences)]
    return {"id": name, "text": text, "label": labels, "split": split} | more


def ingested(folder, *rows):
    valid = labelled("v", None, split="valid", summary="Valid.")
    found = documents(run(folder, [*rows, valid], columns={"labels": "label"}))
    return {one["id"]: one for one in found if one["id"] != "v"}


def picks(folder, *rows):
    return {name: one["picks"] for name, one in ingested(folder, *rows).items()}


@pytest.mark.parametrize(
    "cell",
    [[2, 0], [2.0, 0.0], ["2", "0"], [[2, 0], [1]], "[2, 0]", "[2 0]", "{2,0}", "2;0", "[[2, 0]]"],
)
def test_numbers_as_tools_and_spreadsheets_write_them(cell):
    assert read_labels(Row("a.csv", "line 2", {"label": cell}), "label") == [2, 0]


@pytest.mark.parametrize("cell", [["One."], [0.5], "[0, 1, ...]", "[0, 1", "1.2"])
def test_other_values_are_refused(cell):
    with pytest.raises(InputError, match="line 2: 'label' must hold sentence numbers"):
        read_labels(Row("a.csv", "line 2", {"label": cell}), "label")


@pytest.mark.parametrize(
    ("other", "of_two"), [([2], [0, 1]), ([0, 0, 1], [1]), ([False, False, True], [1])]
)
def test_the_other_rows_tell_numbers_from_flags(tmp_path, other, of_two):
    assert picks(tmp_path, labelled("a", [0, 1], 2), labelled("b", other)) == {
        "a": of_two,
        "b": [2],
    }


def test_labels_follow_their_sentences_through_tidying(tmp_path):
    row = labelled("a", [1, 3]) | {"text": ["", "One.<q>Two.", "Three.", "Four."]}
    (found,) = ingested(tmp_path, row).values()
    assert (found["picks"], found["references"]) == ([0, 1, 3], [["One.", "Two.", "Four."]])


def test_a_row_that_cannot_be_learned_from_is_named(tmp_path):
    rows = [labelled("a", [0]), labelled("b", [7]), labelled("c", None, summary="C.")]
    assert picks(tmp_path, *rows, labelled("d", [])) == {"a": [0]}
    assert notices(tmp_path) == {
        ("b", "labels that do not fit its sentences", False),
        ("c", "no labels", False),
        ("d", "no reference", False),
    }


def test_extracts_and_summaries_never_share_a_test_split(tmp_path):
    train, bare = labelled("a", [0]), labelled("b", [1], split="test")
    assert ingested(tmp_path, train, bare)["b"]["references"] == [["Sentence 1 of b."]]
    assert notices(tmp_path) == {("b", "scored against its labelled sentences", True)}
    written = labelled("c", None, split="test", summary="Written.")
    assert list(ingested(tmp_path, train, bare, written)) == ["a", "c"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (labelled("a", [1, 3]), "they seem to count from 1"),
        (labelled("a", None, summary="A."), "no row has a value in that column"),
        (labelled("a", [0]) | {"text": "One. Two."}, "its text is one string"),
    ],
)
def test_labels_that_would_be_misread_stop_the_run(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        ingested(tmp_path, row)


def test_no_label_fits(tmp_path):
    with pytest.raises(InputError, match=r"no usable document.*labels that do not fit"):
        run(tmp_path, [labelled("a", [0, 1, 1], 8)], columns={"labels": "label"})


@pytest.mark.parametrize(("labels", "stops"), [([1, 3], True), ([0, 3], False)])
def test_many_labels_without_a_zero_stop_until_that_is_accepted(tmp_path, labels, stops):
    rows = [labelled(f"d{number}", labels, 5) for number in range(30)]
    (path,) = run(tmp_path, rows, columns={"labels": "label"})
    nothing = {"splits": [], "train_size": 0, "summaries": {}, "saved": {}, "scored": {}}
    found = find_problems(
        documents=path,
        facts=tmp_path / "marks.parquet",
        default_words=100,
        has_language=False,
        **nothing,
    )
    assert ("labels-from-one" in [one.name for one in found]) == stops
