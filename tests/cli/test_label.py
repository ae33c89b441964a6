from pathlib import Path

import pytest

from tests.news import shifted, stories

ROWS = [
    {
        "id": 7,
        "sentences": ["gray teal cyan", "red blue green pink", "mud mud mud mud mud gold"],
        "references": ["red blue green pink gray gold"],
    },
    {"id": 8, "sentences": [], "references": ["red"]},
]


@pytest.mark.parametrize(
    ("flags", "picks", "score"),
    [
        ("", [1, 2, 0], 1),
        ("--method greedy --words 6", [1, 0], 0.83333),
        ("--sentences 1", [1], 1.55),
        ("--window 1", [0], 0.16667),
        ("--order 2 --measure f1", [1], 0.75),
    ],
)
def test_picks_and_scores(command, flags, picks, score):
    result = command(f"label in.jsonl --out out.jsonl {flags}", ROWS)
    assert result.rows == [
        {"id": 7, "picks": picks, "score": score},
        {"id": 8, "picks": [], "score": 0},
    ]
    assert f"mean score: {score / 2:.5f}\n" in result.out
    assert "signature: oracle:greedy|" in result.out
    assert "the document is empty or has no tokens, and scores 0 (id 8)" in result.err


@pytest.mark.parametrize(
    ("flags", "picks", "limits"),
    [
        ("greedy-within --words 6", [1], "rouge1_r|words:6"),
        ("exhaustive", [0, 1], "rouge1_f|sentences:4|window:10"),
        ("k-best --sentences 2", [1, 0], "rouge1_f|sentences:2"),
        ("forward --window 2 --order 2", [1, 0], "rouge2_f|sentences:3|window:2"),
        ("forward-adaptive", [1], "rouge1_f|sentences:10|window:20"),
        ("forward-adaptive --measure recall", [1, 0, 2], "rouge1_r|sentences:10|window:20"),
    ],
)
def test_other_methods_name_their_settings(command, flags, picks, limits):
    result = command(f"label in.jsonl --out out.jsonl --method {flags}", ROWS)
    assert [row["picks"] for row in result.rows] == [picks, []]
    assert list(result.rows[0]) == ["id", "picks", "score"]
    assert f"signature: oracle:{flags.split()[0]}|objective:{limits}|impl:" in result.out


def test_exact_says_what_it_proved(command):
    result = command("label in.jsonl --out out.jsonl --method exact --words 7 --nodes 50", ROWS)
    assert result.rows == [
        {"id": 7, "picks": [0, 1], "score": 0.83333, "optimal": True},
        {"id": 8, "picks": [], "score": 0, "optimal": True},
    ]
    assert "proved optimal: 2\n" in result.out
    assert "|words:7|nodes:50|" in result.out


def test_nodes_without_a_solver_give_a_warning(command):
    result = command("label in.jsonl --out out.jsonl --nodes 5", ROWS)
    assert "greedy uses no solver" in result.err


def test_csv_to_csv(command):
    Path("in.csv").write_text('sentences,references\n"blue dog barks\nred cat sleeps",red cat\n')
    command("label in.csv --out out.csv")
    assert Path("out.csv").read_text() == '"id","picks","score"\n1,"[1]",1\n'


def test_an_unknown_method_is_named(command):
    result = command("label in.jsonl --out out.jsonl --method gredy", ROWS)
    assert result.status == 1
    assert "unknown method 'gredy'; did you mean 'greedy'?" in result.err


def test_a_paragraph_is_split_and_its_sentences_are_written(command):
    rows = [{"sentences": "A dog barks loudly. The red cat sleeps.", "references": ["A red cat."]}]
    [row] = command("label in.jsonl --out out.jsonl", rows).rows
    assert (row["picks"], row["sentences"]) == ([1], ["A dog barks loudly.", "The red cat sleeps."])


@pytest.mark.parametrize("end", ["\n", "\n\nBirds sing."])
def test_sentences_are_written_whenever_they_are_not_the_lines(command, end):
    text = f"A dog barks loudly. The\xa0red\xa0cat sleeps.{end}"
    [row] = command(
        "label in.jsonl --out out.jsonl", [{"sentences": text, "references": "A red cat."}]
    ).rows
    assert [row["sentences"][pick] for pick in row["picks"]] == ["The red cat sleeps."]


def test_misjoined_references_stop(command):
    rows = [
        {"sentences": row["text"], "references": row["summary"]} for row in shifted(stories(30))
    ]
    assert "fit other texts better" in command("label in.jsonl --out out.jsonl", rows).err
    assert command("label in.jsonl --out out.jsonl --accept misjoined").status == 0


def test_swapped_columns_stop(command):
    rows = [{"sentences": ["A red cat."], "references": ["A dog barks. The red cat sleeps."]}] * 3
    assert "much longer than their texts" in command("label in.jsonl --out out.jsonl", rows).err
    assert command("label in.jsonl --out out.jsonl --accept swapped").status == 0
