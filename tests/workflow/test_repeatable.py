import polars as pl
from polars.testing import assert_frame_equal

from extsum.io.storage import count_rows
from tests.studies import Study, random_rows, write_rows


def test_neither_shards_nor_cores_change_a_score_or_a_weight(tmp_path):
    def prepared(shards):
        changes = {"experiments": {"small": {"systems": ["random", "avg-rnn+shuffled", "oracle"]}}}
        study = Study.small(tmp_path / str(shards), shards=shards, **changes)
        # Long enough for three blocks.
        write_rows(study.folder / "data" / "rows.jsonl", random_rows(60, sentences=12, length=450))
        return study

    whole, three = prepared(1).run("small", cores=1), prepared(3)
    three.as_a_user("small", cores=2)
    assert count_rows([three.results / "corpora/mine/sentences/2.parquet"]) > 0
    assert_frame_equal(whole.table("small"), three.table("small"), check_exact=True)
    assert whole.table("small").filter(pl.col("score") > 0)["system"].n_unique() == 3
    weights = "models/mine/avg-rnn+shuffled/1/model.safetensors"
    assert (whole.results / weights).read_bytes() == (three.results / weights).read_bytes()
