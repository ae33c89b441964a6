"""The commands read the field's files through the workflow's readers."""

import gzip
from pathlib import Path

import pytest

from extsum.cli.probe_input import read_probed_documents
from extsum.corpora.tables.rows import DEFAULT_OPTIONS
from tests.corpora.archives import write_files

SUMMARIES, REFERENCES = ["red blue", "green"], ["red blue green pink", "green"]
PAPER = {"article_text": ["A dog barks.", "The red cat sleeps."], "abstract_text": ["A red cat."]}


def recalls(result):
    assert result.status == 0, result.err
    return [row["rouge1_r"] for row in result.rows]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (("summary", "reference"), ""),
        (("prediction", "gold"), "--summary prediction --reference gold"),
        (("prediction", "gold"), "--summary prediction --references gold"),
    ],
)
def test_score_takes_other_column_names(command, columns, options):
    rows = [
        dict(zip(columns, pair, strict=True)) for pair in zip(SUMMARIES, REFERENCES, strict=True)
    ]
    assert recalls(command(f"score in.jsonl --out out.jsonl {options}", rows)) == [0.5, 1]


def test_a_list_is_one_reference_or_several_as_the_option_says(command):
    rows = [{"summary": "red", "gold": ["red", "blue pink green"]}]
    line = "score in.jsonl --out out.jsonl --best-reference"
    assert recalls(command(f"{line} --reference gold", rows)) == [0.25]
    assert recalls(command(f"{line} --references gold", rows)) == [1]


def test_score_takes_files_of_lines_and_refuses_those_that_do_not_line_up(command):
    files = {
        "hypo": "red blue\n\ngreen\n",
        "gold": "red blue green pink\nred\ngreen",
        "short": "a\n",
    }
    write_files(Path(), files)
    assert recalls(command("score hypo --reference-files gold --out out.jsonl")) == [0.5, 0, 1]
    assert "short ends before line 3" in str(command("score hypo --reference-files short"))


def test_score_takes_pyrouges_folders(command):
    files = {f"run/decoded/00000{n}_decoded.txt": text for n, text in enumerate(SUMMARIES)}
    files |= {f"run/reference/00000{n}_reference.txt": text for n, text in enumerate(REFERENCES)}
    write_files(Path(), files)
    result = command("score run --out out.jsonl")
    assert recalls(result) == [0.5, 1]
    assert result.rows[1]["id"] == "000001"
    assert "Nothing would stop a run" in command("check run").out
    Path("run/decoded/000001_decoded.txt").unlink()
    assert "no summary for 1 reference(s)" in str(command("score run"))


def test_label_check_and_probe_read_arxivs_names(command):
    command("label in.jsonl --out out.jsonl", [PAPER])
    Path("in.jsonl").rename("val.txt")
    assert "--read-as" in str(command("label val.txt --out out.jsonl"))
    assert command("label val.txt --read-as jsonl --out out.jsonl").rows[0]["picks"] == [1]
    assert "| The red cat sleeps." in command("check val.txt --read-as jsonl").out
    assert command("probe val.txt --read-as jsonl --export edits.jsonl").status == 0


def test_label_and_check_find_the_target_beside_a_source(command):
    files = {"test.source": "A dog barks. The red cat sleeps.\n", "test.target": "A red cat.\n"}
    write_files(Path(), files)
    assert command("label test.source --out out.jsonl").rows[0]["picks"] == [1]
    assert "| A red cat." in command("check test.source").out


def test_files_of_lines_may_be_compressed_and_may_not_be_tables(command):
    table = '{"summary": "red"}\n'
    files = {"hypo": "red\n", "gold.gz": gzip.compress(b"red blue\n"), "a.jsonl": table, "b": table}
    write_files(Path(), files)
    assert recalls(command("score hypo --reference-files gold.gz --out out.jsonl")) == [0.5]
    assert "--reference-files" in str(command("score hypo gold.gz"))
    for name in ("a.jsonl", "b", "."):
        assert "pairs plain lines" in str(command(f"score {name} --reference-files gold.gz"))


def test_label_and_probe_read_references_as_the_workflow_does(command):
    row = {"dialogue": PAPER["article_text"], "summary1": "A dog.", "summary2": "A red cat."}
    assert sorted(command("label in.jsonl --out out.jsonl", [row]).rows[0]["picks"]) == [0, 1]
    (story,) = read_probed_documents(Path("in.jsonl"), None, None, DEFAULT_OPTIONS, [], None)
    assert story.references == [["A dog."], ["A red cat."]]
    named = command("label in.jsonl --out out.jsonl --references highlights", [PAPER])
    assert "has no column 'highlights'" in str(named)
    both = command("probe in.jsonl --export edits.jsonl", [PAPER | {"highlights": "A dog."}])
    assert "could each stand for it" in str(both)


def test_probe_skips_and_names_a_document_past_a_limit(command):
    rows = [PAPER, PAPER | {"article_text": ["a " * 12_000]}]
    result = command("probe in.jsonl --export edits.jsonl", rows)
    assert result.status == 0
    assert "past its limit: id 2" in result.err
