import polars as pl
from polars.testing import assert_frame_equal

from extsum.io.storage import count_rows
from tests.studies import Study, random_rows, write_rows


def test_neither_shards_nor_cores_change_a_score_or_a_weight(tmp_path):
    def run(shards, cores):
        changes = {"experiments": {"small": {"systems": ["random", "avg-rnn+shuffled", "oracle"]}}}
        study = Study.small(tmp_path / str(shards), shards=shards, **changes)
        # Long enough for three blocks.
        write_rows(study.folder / "data" / "rows.jsonl", random_rows(60, sentences=12, length=450))
        study.as_a_user("small", cores=cores)
        return study

    one, three = run(1, 1), run(3, 2)
    assert count_rows([three.results / "corpora/mine/sentences/2.parquet"]) > 0
    assert_frame_equal(one.table("small"), three.table("small"), check_exact=True)
    assert one.table("small").filter(pl.col("score") > 0)["system"].n_unique() == 3
    weights = "models/mine/avg-rnn+shuffled/1/model.safetensors"
    assert (one.results / weights).read_bytes() == (three.results / weights).read_bytes()
