"""The `gather` stage: shards become one file.

Hundreds of jobs read the labels and the scored split. With every shard as an input of each,
Snakemake would need several times as long to plan a study.
"""

from pathlib import Path

from extsum.common.storage import Output, block_writer, open_parquet, read_blocks, read_metadata


def gather(*, shards: list[Path], whole: Output, split: str | None) -> None:
    output = Output(whole.path, {**read_metadata(shards[0]), **whole.metadata})
    with block_writer(output, open_parquet(shards[0]).schema_arrow) as writer:
        for block in read_blocks(shards, None, split):
            writer.write(block)
