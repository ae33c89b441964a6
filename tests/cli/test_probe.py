import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import extsum
from extsum.errors import InputError
from tests.news import shifted, stories
from tests.probes.server import chat_server
from tests.studies import write_rows

ROWS = stories(30, sentences=10)


def test_it_prints_the_answer_and_writes_a_page_without_the_text(command):
    done = command("probe in.jsonl --system lead --out out", ROWS)
    assert "lead follows mostly position: of 100 picks, position decides 100 " in done.out
    table = pl.read_parquet("out/table.parquet")
    assert set(table["probe"]) == {None, "shuffle", "rotate", "reverse", "slide", "intruder"}
    assert set(table.drop_nulls("difference")["control"]) == {"lead"}
    keys = ["corpus", "experiment", "question", "systems", "verdict", "estimate", "low", "high"]
    assert all(
        list(finding) == [*keys, "text", "kind", "comparisons", "config"]
        for finding in json.loads(Path("out/findings.json").read_text())
    )
    sentence = ROWS[0]["text"].partition(".")[0]
    assert sentence not in Path("out/report.html").read_text()
    assert sentence in Path("out/viewer.html").read_text()


def test_the_page_has_the_picture_and_the_caption_explains_only_what_is_there(command):
    command("probe in.jsonl --system lead --out out", [{"text": row["text"]} for row in ROWS])
    page, table = (Path("out", name).read_text() for name in ("report.html", "table.tex"))
    assert 'download="following.pdf"' in page
    assert "How to read this page" in page
    assert "are decided by a sentence's position" in table
    assert "A change is" not in table
    assert "R stands for" not in table


def test_several_systems_are_compared_with_the_first(command):
    line = "probe in.jsonl --system lead --system mine=textrank --probes shuffle --out out"
    assert "mine follows position less than lead, by " in command(line, ROWS).out
    rows = pl.read_parquet("out/table.parquet").filter(metric="follows_slot")
    assert rows["system", "control"].rows() == [("lead", None), ("mine", "lead")]


def test_several_prompts_of_one_model_are_compared(command):
    with chat_server() as server:
        options = f"--system {server.url}#m --prompt {{text}} --prompt A:{{text}} --probes shuffle"
        assert not command(f"probe in.jsonl {options} --out out", ROWS[:12]).status
    asked = {text.startswith("A:") for text, *_ in server.requests}
    findings = json.loads(Path("out/findings.json").read_text())
    assert (findings[0]["systems"], asked) == (["m-2", "m-1"], {True, False})


def test_python_stops_for_references_of_other_documents_as_the_command_does():
    texts, summaries = ([row[name] for row in stories(60)] for name in ("text", "summary"))
    shifted_by_one = [*summaries[1:], summaries[0]]
    with pytest.raises(InputError, match=r'give accept=\["misjoined"\]'):
        extsum.probe("lead", texts, shifted_by_one)
    assert (
        "position decides 100 "
        in extsum.probe("lead", texts, shifted_by_one, accept=["misjoined"]).headline
    )


def test_a_users_text_stays_text_in_the_viewer(command):
    rows = [{"id": "<i>", "text": ["<script>alert(1)</script> one.", "Two b.", "Three c."]}]
    assert not command("probe in.jsonl --system lead --out out", rows).status
    assert "<script>alert" not in (page := Path("out/viewer.html").read_text())
    assert "&lt;script&gt;alert" in page


def test_edits_are_exported_and_their_summaries_read_back(command):
    command("probe in.jsonl --export edits.jsonl --probes shuffle", ROWS)
    edits = list(map(json.loads, Path("edits.jsonl").read_text().splitlines()))
    answers = [{"id": edit["id"], "summary": edit["sentences"][0]} for edit in edits]
    write_rows(Path("mine.jsonl"), answers[:-1])
    done = command("probe in.jsonl --summaries mine.jsonl --probes shuffle")
    assert "mine follows mostly position: of 100 picks, position decides 100 " in done.out
    assert "for 1 document(s): missing (id s0-29)" in done.out
    done = command("probe in.jsonl --summaries mine.jsonl --probes shuffle --seed 1")
    assert "summaries of other edits than these" in done.err


def test_a_plain_file_of_summaries_shows_where_they_come_from(command):
    last = [{"id": row["id"], "summary": row["text"].rpartition(". ")[2]} for row in ROWS]
    write_rows(Path("mine.jsonl"), last)
    done = command("probe in.jsonl --summaries mine.jsonl --out out", ROWS)
    assert "mine was not tested for position or content" in done.out
    assert "Where summaries come from" in done.out
    assert "too short" not in done.out
    assert (
        pl.read_parquet("out/table.parquet").filter(metric="sources_in_tenth_10")["score"][0] == 100
    )


@pytest.mark.parametrize(
    ("line", "rows", "message"),
    [
        ("--system lead", shifted(ROWS), "fit other texts better than their own"),
        ("--system lead", [{"body": "A b."}], "Name yours with --text"),
        ("--system lead", ROWS[:1] * 2, "occurs twice"),
        ("--system lead --out in.jsonl", ROWS, "a folder is needed"),
        ("--export in.jsonl", ROWS, "would replace it"),
        ("--system my.py:f", ROWS, "there is no file 'my.py'"),
        ("--system lead --system lead --prompt a --prompt b --prompt c", ROWS, "or one for each"),
        ("--system lead --draws 0", ROWS, "draws must be a whole number"),
    ],
)
def test_bad_input_is_named(command, line, rows, message):
    done = command(f"probe in.jsonl {line}", rows)
    assert done.status
    assert message in done.err


def test_a_function_and_lead_need_no_torch_or_snakemake(tmp_path):
    write_rows(tmp_path / "in.jsonl", ROWS)
    (tmp_path / "my.py").write_text("def f(s): return [0]\ndef cut(s): return s[1:]")
    code = """
import sys
from extsum.cli.main import main
for system in ("lead", "my.py:f"):
    main(f"probe in.jsonl --system {system} --probes slide my.py:cut --out out".split())
assert not {"torch", "spacy", "snakemake"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_a_table_may_have_a_title_above_its_header(command):
    lines = ["My stories", "id,article", *(f"{row['id']},{row['text']}" for row in ROWS)]
    Path("in.csv").write_text("\n".join(lines))
    assert (
        "lead follows mostly position" in command("probe in.csv --system lead --probes shuffle").out
    )


def test_a_failed_call_in_a_file_of_summaries_is_no_summary(command):
    answers = {row["id"]: row["text"].partition(". ")[0] for row in ROWS}
    answers |= {"s0-0": "NA", "s0-1": "so " * 24_000}
    Path("mine.csv").write_text("\n".join(["id,summary", *map(",".join, answers.items())]))
    done = command("probe in.jsonl --summaries mine.csv --out out", ROWS)
    assert not done.status, done.err
    assert pl.read_parquet("out/cases.parquet")["used"].to_list() == [None] * 2 + [[0]] * 28
