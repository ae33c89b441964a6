"""The `reward` stage: ROUGE's ids of the training split, for NeuSum's gains on its own history."""

from pathlib import Path

from extsum.common.storage import Output, read_blocks
from extsum.metrics.gains import encode_reward
from extsum.training.rouge_ids import write_rouge_ids


def reward(
    *, sentences: list[Path], labels: list[Path], ids: Output, target: str, limit: int
) -> None:
    texts = read_blocks(sentences, ["sentences", "references"], "train")
    picks = (block[0].to_pylist() for block in read_blocks(labels, ["picks"], "train"))
    blocks = (
        encode_reward(
            block[0].to_pylist(), block[1].to_pylist(), next(picks) if labels else [], target, limit
        )
        for block in texts
    )
    write_rouge_ids(ids, blocks)
