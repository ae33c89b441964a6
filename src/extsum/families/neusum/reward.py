"""The `reward` stage: ROUGE's ids of the training split, for NeuSum's gains on its own history."""

from pathlib import Path

from extsum.corpora.fold_view import Fold
from extsum.io.storage import Output, read_blocks, read_language
from extsum.metrics.gains import encode_reward
from extsum.nn.training.rouge_ids import write_rouge_ids


def reward(
    *,
    sentences: list[Path],
    labels: Path | None,
    rewards: Output,
    limit: int,
    fold: int = 0,
    facts: Path | None = None,
) -> None:
    """The target is the extract that `labels` picks, or without them the human summary."""
    texts = Fold(fold, facts).blocks(sentences, ["sentences", "references"], "train")
    picks = (block[0].to_pylist() for block in read_blocks([labels], ["picks"])) if labels else None
    target, language = "oracle" if labels else "human", read_language(sentences[0])
    blocks = (
        encode_reward(
            block[0].to_pylist(),
            block[1].to_pylist(),
            next(picks) if picks else [],
            target,
            limit,
            language,
        )
        for block in texts
    )
    write_rouge_ids(rewards, blocks)
