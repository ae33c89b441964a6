from pathlib import Path

import pytest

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


def test_csv_to_csv(command):
    Path("in.csv").write_text('sentences,references\n"blue dog barks\nred cat sleeps",red cat\n')
    command("label in.csv --out out.csv")
    assert Path("out.csv").read_text() == '"id","picks","score"\n1,"[1]",1\n'


def test_an_unknown_method_is_named(command):
    result = command("label in.jsonl --out out.jsonl --method gredy", ROWS)
    assert result.status == 1
    assert "unknown method 'gredy'; did you mean 'greedy'?" in result.err
