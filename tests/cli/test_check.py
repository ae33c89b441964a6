import json
from pathlib import Path

from tests.news import stories


def test_a_table_is_shown_as_read_with_what_is_left_out(command):
    rows = stories(30)
    rows += [{"id": "null", "text": "Some text.", "summary": "NA"}, rows[0] | {"id": "twin"}]
    result = command("check in.jsonl", rows)
    assert result.status == 0
    assert "  reference: 2 sentences" in result.out
    assert "Left out: 1 (no reference), such as 'null'. Fill in" in result.out
    assert "Kept, but noted: 1 (repeats another" in result.out
    assert result.out.endswith("Nothing would stop a run.\n")
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def test_other_columns_are_asked_for_and_swapped_ones_stop(command):
    rows = [{"article": row["text"], "short": row["summary"]} for row in stories(12)]
    assert "Name yours with --text and --summary" in command("check in.jsonl", rows).err
    assert command("check in.jsonl --text article --summary short").status == 0
    result = command("check in.jsonl --text short --summary article")
    assert result.status == 1
    assert "of 12 of the 12 documents that were checked, such as 'train-" in result.err


def test_a_config_gets_every_stop_at_once(command):
    rows = stories(40, summary_sentences=12)
    Path("llm.jsonl").write_text("\n".join(json.dumps(row) for row in rows))
    config = {
        "corpora": {"mine": {"path": {"test": "in.jsonl"}, "experiments": ["baselines"]}},
        "systems": {"llm": {"summaries": "llm.jsonl"}},
        "experiments": {"baselines": {"also": ["llm"]}},
    }
    Path("mine.yaml").write_text(json.dumps(config))
    result = command("check mine.yaml", rows)
    assert result.status == 1
    assert "Set `budget: {words: 140}`" in result.err
    assert "for 40 of the 40" in result.err
    assert "the summaries in llm.jsonl are the references" in result.err


def test_a_table_of_summaries_is_checked_as_score_reads_it(command):
    rows = [{"summary": "<S> One. </S> Two.\x1b[2J", "references": ["One."]}, {"summary": "A."}]
    result = command("check in.jsonl", rows)
    assert "  summary: 2 sentences" in result.out
    assert "Left out: 1 (no reference)" in result.out
    assert "\x1b" not in result.out
