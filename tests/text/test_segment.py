import pytest

from extsum.common.errors import InputError
from extsum.common.storage import Output, read_table, write_table
from extsum.corpora.ingest import DOCUMENTS
from extsum.text.segment import segment

TWO = "Dr. Smith isn't here today. She went to the coast."
SPLIT = ["Dr. Smith isn't here today.", "She went to the coast."]


def run(folder, splitter, rows, tokenized=False):
    defaults = {"id": "a", "split": "test", "references": [[TWO]]}
    rows = [defaults | {"index": i} | row for i, row in enumerate(rows)]
    write_table(Output(documents := folder / "documents.parquet"), DOCUMENTS, rows)
    out = Output(folder / "sentences.parquet")
    segment(documents=documents, sentences=out, splitter=splitter, tokenized=tokenized)
    return read_table(out.path).to_pylist()


def test_each_document_gets_its_own_sentences(tmp_path, spacy_model):
    rows = [
        {"paragraphs": ["A heading", TWO]},
        {"paragraphs": [TWO], "presplit": True},
        {"paragraphs": ["The end."], "split_references": True, "references": [[TWO], ["Yes."]]},
    ]
    raw, presplit, article = run(tmp_path, spacy_model, rows)
    assert raw["sentences"] == ["A heading", *SPLIT]
    assert raw["tokens"][1] == ["Dr.", "Smith", "is", "n't", "here", "today", "."]
    assert raw["references"] == [[TWO]]
    assert presplit["sentences"] == [TWO]
    assert presplit["tokens"] == [raw["tokens"][1] + raw["tokens"][2]]
    assert (article["sentences"], article["references"]) == (["The end."], [SPLIT, ["Yes."]])


def test_tokenised_text_keeps_its_tokens_and_is_still_split(tmp_path, spacy_model):
    sentences = ["the well-known firm isn't here .", "it went to the coast ."]
    [row] = run(tmp_path, spacy_model, [{"paragraphs": [" ".join(sentences)]}], tokenized=True)
    assert row["sentences"] == sentences
    assert row["tokens"] == [sentence.split() for sentence in sentences]


def test_given_sentences_and_tokens_need_no_pipeline(tmp_path):
    rows = [
        {"paragraphs": ["It's so."], "presplit": True, "tokens": [["It", "'s", "so."]]},
        {"paragraphs": ["It is ."], "presplit": True},
    ]
    found = run(tmp_path, tmp_path / "absent", rows, tokenized=True)
    assert [row["tokens"] for row in found] == [[["It", "'s", "so."]], [["It", "is", "."]]]
    assert run(tmp_path, tmp_path / "absent", []) == []


def test_a_folder_without_a_pipeline_is_named(tmp_path):
    with pytest.raises(InputError, match="is not a spaCy pipeline"):
        run(tmp_path, tmp_path, [{"paragraphs": [TWO]}])
