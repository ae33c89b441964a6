"""The `predict` stage for a baseline."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from extsum.families.baselines import BASELINES
from extsum.families.predictions import Block, Summaries, fill, write_predictions
from extsum.io.storage import Output, read_language
from extsum.text.selection import Selector, by_score


def predict_baseline(
    *,
    sentences: Path,
    predictions: Output,
    split: str,
    seeds: list[int],
    method: str,
    selector: Mapping[str, Any],
) -> None:
    baseline, language = resolve_name(BASELINES[method]), read_language(sentences)

    def summarise(block: Block, seed: int | None) -> Summaries:
        pairs = zip(block["sentences"], block["id"], strict=True)
        rankings = (by_score(baseline(text, name, seed, language)) for text, name in pairs)
        return fill(Selector(**selector), rankings, block, language)

    write_predictions(predictions, sentences, split, seeds, summarise)
