import pytest

from extsum.common.storage import Output, read_metadata, read_table, write_table
from extsum.oracles.stage import label
from extsum.text.segment import SENTENCES


def run(folder, documents, window):
    rows = [
        {"index": i, "id": f"d{i}", "split": "test", "sentences": own, "references": [["red cat"]]}
        for i, own in enumerate(documents)
    ]
    write_table(Output(folder / "sentences.parquet"), SENTENCES, rows)
    label(
        sentences=folder / "sentences.parquet",
        labels=Output(folder / "labels.parquet"),
        method="greedy",
        objective={"lowest": 1, "highest": 1, "f1": False, "words": 100},
        limits={"words": 100, "sentences": 0, "window": window},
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
    assert run(tmp_path, [long, ["red dog barks"]], window) == {
        "index": [0, 1],
        "id": ["d0", "d1"],
        "split": ["test", "test"],
        "picks": [picks, [0]],
        "score": [len(picks), 0.5],
        "hidden_sentences": [hidden_sentences, 0],
        "hidden_picks": [hidden_picks, 0],
    }


def test_an_empty_shard_still_has_a_signature(tmp_path):
    assert run(tmp_path, [], 50)["picks"] == []
    signature = read_metadata(tmp_path / "labels.parquet")["signature"]
    assert signature.startswith("oracle:greedy|objective:rouge1_r|")
