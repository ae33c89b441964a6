import json
from pathlib import Path

import pytest
from scipy.stats import ttest_1samp, ttest_rel

import extsum
from tests.news import shifted, stories
from tests.studies import write_rows

ROWS = [
    {"id": "a", "summary": "red blue", "references": ["red blue green pink"]},
    {"id": "b", "summary": "", "references": ["red"]},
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
    assert lines[-1].startswith("signature: impl:rouge-1.5.5|stem:yes|stopwords:kept|limit:none|")
    assert result.err == (
        "extsum: warning: in 1 document(s), the summary is empty or has no tokens, and scores 0 "
        "(id b)\n"
    )


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--words 3", {"words": 3}),
        ("--no-stem", {"stem": False}),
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


@pytest.mark.parametrize("column", ["reference", "references"])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [("", "has no rows"), ("a,b\n", "has 2 cell(s)"), ("é,a,b\n", "cannot be decoded")],
)
def test_a_table_that_cannot_be_read_is_not_said_to_lack_a_column(command, column, rows, cause):
    Path("in.csv").write_text(f"name,summary,{column}\n{rows}", encoding="cp1252")
    assert cause in command("score in.csv").err


@pytest.mark.parametrize(
    ("column", "said"), [("reference", "documents: 2"), ("gold", "has no column 'references'")]
)
def test_a_json_file_with_a_list_for_each_split(command, column, said):
    rows = [{"summary": "red", column: "red blue"}]
    Path("in.json").write_text(json.dumps({"train": rows, "test": rows}))
    result = command("score in.json")
    assert said in result.out + result.err


def test_scores_print_as_their_means():
    shown = repr(extsum.score(["red"] * 500, ["red blue"] * 500, verbatim=True))
    assert shown.startswith("Scores(means={'rouge1_r': 0.5, ") and len(shown) < 400


def test_paragraphs_are_split_unless_verbatim_and_no_file_is_needed(command):
    first, second = "Ferries stopped early.", "Storms closed ports."
    rows = [{"summary": f"{first} {second}", "references": [f"{second} {first}"]}]
    split, verbatim = command("score in.jsonl", rows).out, command("score in.jsonl --verbatim").out
    assert "ROUGE-L    1.00000" in split
    assert "|text:split+unmarked|" in split
    assert "ROUGE-L    0.50000" in verbatim
    assert "|text:verbatim|" in verbatim


@pytest.mark.parametrize("missing", [None, "NA", [], [None], [""]])
def test_a_row_without_a_reference_is_left_out_and_counted(command, missing):
    rows = [{"summary": "red", "references": ["red"]}, {"summary": "red", "references": missing}]
    result = command("score in.jsonl --out out.jsonl", rows)
    assert "ROUGE-1    1.00000" in result.out
    assert "documents: 1\nleft out, without a reference: 1\n" in result.out
    assert [row["rouge1_f"] for row in result.rows] == [1, None]
    scores = extsum.score(["red"] * 2, [["red"], missing])
    assert (scores.means["rouge1_f"], scores.left_out) == (1, 1)


@pytest.mark.parametrize("file", ["in.jsonl", "in.csv"])
def test_a_null_summary_is_left_out_and_counted(command, file):
    Path("in.csv").write_text("summary,references\nred,red\nNA,red\n")
    rows = [{"summary": summary, "references": "red"} for summary in ("red", None)]
    result = command(f"score {file} --out out.jsonl", rows)
    assert "documents: 1\nleft out, without a summary: 1\n" in result.out
    assert [row["rouge1_f"] for row in result.rows] == [1, None]


@pytest.mark.parametrize("null", [None, float("nan")])
def test_the_function_leaves_out_a_null_summary_too(null):
    scores = extsum.score(["red", null, ""], ["red"] * 3)
    assert (scores.means["rouge1_f"], scores.left_out) == (0.5, 1)
    with pytest.raises(extsum.InputError, match="both a summary and a reference"):
        extsum.score([null], ["red"])


def test_a_flat_list_of_sentences_stops_only_where_it_is_ambiguous(command):
    a, b = "Ferries stopped early.", "Storms closed ports."
    result = command("score in.jsonl", [{"summary": [a, b], "references": [a, b]}])
    assert "Write [[a, b]] for one reference of two sentences, or [[a], [b]]" in result.err
    f1 = [
        extsum.score([summary], [references]).means["rouge1_f"]
        for summary, references in [
            ([a, b], [[a, b]]),
            ([a, b], [[a], [b]]),
            (f"{a} {b}", [a, b]),
            ([a, b], [f"{a} {b}"] * 2),
        ]
    ]
    assert f1 == [1, 0.66667, 0.66667, 1]


def test_a_repeated_id_stops(command):
    assert "line 2: the id 'a' occurs twice" in command("score in.jsonl", [ROWS[0]] * 2).err


def pairs(count):
    return [
        {"id": r["id"], "summary": r["text"][:200], "references": [r["summary"]]}
        for r in stories(count)
    ]


def test_misjoined_rows_stop_unless_accepted(command):
    result = command("score in.jsonl --out out.jsonl", shifted(pairs(30)))
    assert "are about another row's" in result.err
    assert result.rows == []
    assert command("score in.jsonl --accept misjoined").status == 0


@pytest.mark.parametrize("step", [10, 25])
def test_a_few_scattered_rows_that_are_misjoined_stop(command, step):
    rows = pairs(300)
    assert command("score in.jsonl", rows).status == 0
    rows[::step] = shifted(rows[::step])
    assert "are about another row's" in command("score in.jsonl", rows).err


def test_a_weak_system_does_not_stop_for_the_few_rows_that_fit_another_by_chance(command):
    rows = pairs(300)
    for row, other in zip(rows[:9], rows[9:], strict=False):
        row["summary"], other["summary"] = other["summary"], "It was said that this is so."
    assert command("score in.jsonl", rows).status == 0


def test_a_stretch_of_misjoined_rows_stops(command):
    rows = pairs(300)
    assert "are about another row's" in command("score in.jsonl", shifted(rows, 275)).err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"summary": ["A b c d."], "references": [[*"abcd"], [*"efgh"]]}, "Write [[a, b]]"),
        ({"summary": "b'red blue'", "references": "red"}, "printed bytes"),
        ({"summary": "[{'text': 'red blue'}]", "references": "red"}, "but holds {'text'"),
        ({"id": "1", "summary": "red", "references": "red"}, "occurs twice"),
    ],
)
def test_a_row_that_would_be_misread_stops(command, row, message):
    rows = [{"id": 1, "summary": "red", "references": "red"}, row]
    assert message in command("score in.jsonl", rows).err


def test_two_systems_get_the_paired_t_test_whatever_the_order_of_their_rows(command):
    rows = pairs(30)
    short = [row | {"summary": row["summary"][:60]} for row in rows]
    write_rows(Path("b.jsonl"), reversed(short))
    lines = command("score in.jsonl b.jsonl", rows).out.splitlines()
    references = [row["references"] for row in rows]
    ours, theirs = (
        extsum.score([r["summary"] for r in table], references).values["rouge1_f"]
        for table in (rows, short)
    )
    low, high = ttest_rel(ours, theirs).confidence_interval()
    (line,) = (line for line in lines if "R-1 F1" in line)
    assert f"{(ours - theirs).mean():+.5f}   {low:+.5f} to {high:+.5f}" in line
    low, high = ttest_1samp(ours, 0).confidence_interval()
    assert lines[6].endswith(f"{low:.3f} to {high:.3f}")
    write_rows(Path("b.jsonl"), short[1:])
    assert "1 document(s) are in only one" in command("score in.jsonl b.jsonl").err
    write_rows(Path("b.jsonl"), [short[0] | {"references": ["Other."]}, *short[1:]])
    assert "have other references" in command("score in.jsonl b.jsonl").err
