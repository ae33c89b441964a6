"""The `label` stage for a corpus that brings its own labels."""

from pathlib import Path

from extsum.io.storage import Output, Row, block_writer, read_blocks, read_language
from extsum.oracles.labelling_job import LABELS
from extsum.text.languages.words import count_words


def copy_labels(*, sentences: Path, labels: Output, window: int) -> None:
    """As for an oracle, no sentence past the `window` is picked."""
    language = read_language(sentences)
    with block_writer(labels.noting(signature="labels:given"), LABELS) as writer:
        for block in read_blocks([sentences], ["index", "id", "split", "sentences", "picks"]):
            rows = block.to_pylist()
            for row in rows:
                row |= _within(row["picks"] or [], row["sentences"], window, language)
            writer.write(rows)


def _within(given: list[int], sentences: list[str], window: int, language: str) -> Row:
    picks = [pick for pick in given if not window or pick < window]
    return {
        "picks": picks,
        "words": sum(count_words(sentences[pick], language) for pick in picks),
        "hidden_sentences": max(0, len(sentences) - window) if window else 0,
        "hidden_picks": len(given) - len(picks),
    }
