from pathlib import Path

import pytest

import extsum

ROWS = [
    {"id": "a", "summary": "red blue", "references": ["red blue green pink"]},
    {"id": "b", "summary": None, "references": ["red"]},
]


def test_every_row_is_written_and_counts_in_the_mean(command):
    result = command("score in.jsonl --out out.jsonl", ROWS)
    assert result.status == 0
    assert [list(row.values()) for row in result.rows] == [
        ["a", 0.5, 1, 0.66667, 0.33333, 1, 0.5, 0.5, 1, 0.66667],
        ["b", *[0] * 9],
    ]
    assert list(result.rows[0]) == ["id", *(f"rouge{n}_{part}" for n in "12L" for part in "rpf")]
    lines = result.out.splitlines()
    assert lines[1].split()[:3] == ["ROUGE-1", "0.25000", "0.50000"]
    assert lines[-1].startswith("signature: impl:rouge-1.5.5|stem:no|stopwords:kept|limit:none|")
    assert result.err == (
        "extsum: warning: in 1 document(s), the summary is empty or has no tokens, and scores 0 "
        "(id b)\n"
    )


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--words 3", {"words": 3}),
        ("--stem", {"stem": True}),
        ("--drop-stopwords", {"drop_stopwords": True}),
        ("--best-reference", {"best_reference": True}),
        ("--protocol paper", {"protocol": "paper"}),
        ("--protocol rouge-score", {"protocol": "rouge-score"}),
    ],
)
def test_flags_are_the_functions_options(command, flags, options):
    summary, references = "the cats ran\nred dogs", ["the cat\nred dog", "red"]
    result = command(
        f"score in.jsonl --out out.jsonl {flags}", [{"summary": summary, "references": references}]
    )
    expected = extsum.score([summary], [references], **options)
    assert expected.means != extsum.score([summary], [references]).means
    assert result.rows == [{"id": 1, **expected.means}]
    assert expected.signature in result.out


def test_csv_in_another_encoding(command):
    text = 'id;summary;references\né;red blue;["red", "red blue green pink gray"]\n'
    Path("in.csv").write_text(text, encoding="cp1252")
    [row] = command("score in.csv --out out.jsonl --encoding cp1252").rows
    assert (row["id"], row["rouge1_r"], row["rouge1_p"]) == ("é", 0.5, 0.75)
