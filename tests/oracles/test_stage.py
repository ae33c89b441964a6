import pytest

from extsum.io.storage import Output, read_metadata, read_table, write_table
from extsum.metrics.protocols import Objective
from extsum.oracles.labelling_job import label
from extsum.text.segment import SENTENCES


def run(folder, documents, window, method="greedy"):
    rows = [
        {
            "index": i,
            "id": f"d{i}",
            "split": "test",
            "sentences": lines,
            "references": [["red cat"]],
        }
        for i, lines in enumerate(documents)
    ]
    write_table(Output(folder / "sentences.parquet"), SENTENCES, rows)
    label(
        sentences=folder / "sentences.parquet",
        labels=Output(folder / "labels.parquet"),
        method=method,
        objective=Objective(1, 1, f1=False, words=100),
        limits={"words": 100, "sentences": 2, "window": window},
        drop_stopwords=True,
    )
    return read_table(folder / "labels.parquet").to_pydict()


@pytest.mark.parametrize(
    ("window", "picks", "hidden_sentences", "hidden_picks"),
    [(50, [], 10, 1), (55, [], 5, 1), (56, [55], 4, 0), (0, [55], 0, 0)],
)
def test_what_a_sentence_limit_hides_is_counted(
    tmp_path, window, picks, hidden_sentences, hidden_picks
):
    long = ["red cat sleeps" if i == 55 else "blue dog barks" for i in range(60)]
    labels = run(tmp_path, [long, ["red dog barks"]], window)
    assert len(labels.pop("seconds")) == 2
    assert labels == {
        "index": [0, 1],
        "id": ["d0", "d1"],
        "split": ["test", "test"],
        "picks": [picks, [0]],
        "score": [len(picks), 0.5],
        "optimal": [None, None],
        "words": [3 * len(picks), 3],
        "hidden_sentences": [hidden_sentences, 0],
        "hidden_picks": [hidden_picks, 0],
        "gains": [None, None],
    }


@pytest.mark.parametrize(
    ("method", "picks", "optimal", "hidden_picks"),
    [("exact", [0], True, 1), ("forward", [0, 1], None, 1), ("exhaustive", [0, 1], None, None)],
)
def test_the_columns_of_other_oracles(tmp_path, method, picks, optimal, hidden_picks):
    labels = run(tmp_path, [["red dog , barks", "blue dog", "blue cat"]], 2, method)
    assert labels["picks"] == [picks]
    assert labels["words"] == [2 + 2 * len(picks)]
    assert labels["optimal"] == [optimal]
    assert labels["hidden_picks"] == [hidden_picks]
    assert None not in labels["seconds"]


def test_an_empty_shard_still_has_a_signature(tmp_path):
    assert run(tmp_path, [], 50)["picks"] == []
    signature = read_metadata(tmp_path / "labels.parquet")["signature"]
    assert signature.startswith("oracle:greedy|objective:rouge1_r|")
