"""Unicode ROUGE and BERTScore beside the packages that they must agree with."""

import os
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np

import extsum
from benchmarks import news
from benchmarks.peers import bert_scorer, french_pairs, xlsum_row, xlsum_scorer
from benchmarks.sizes import sized
from extsum.text.languages.lexicon import stemmer_of

MODEL, LAYER = "FacebookAI/roberta-base", sized(10, 1)
FRENCH_PAIRS, BERT_PAIRS = sized((None, 128), (20, 4))


def _french(data: Path) -> None:
    """XL-Sum's ROUGE-L takes a text as one sentence, and so does `verbatim` on one line."""
    pairs = [
        [" ".join(text.split()) for text in pair] for pair in french_pairs(data)[:FRENCH_PAIRS]
    ]
    summaries, references = zip(*pairs, strict=True)

    def ours(stem: bool, verbatim: bool = True, knows_stems: bool = False) -> np.ndarray:
        if not knows_stems:
            stemmer_of.cache_clear()
        scores = extsum.score(summaries, references, language="fr", stem=stem, verbatim=verbatim)
        return np.array(list(scores.values.values())).T

    for stem in (False, True):
        scorer, theirs = xlsum_scorer("french", stem), []
        slow = news.seconds(lambda: theirs.extend(xlsum_row(scorer, *one) for one in pairs), 1)  # noqa: B023
        gaps = np.abs(ours(stem) - theirs).max(1)
        fast, prepared = (news.seconds(partial(ours, stem, one), 5) for one in (True, False))
        again = news.seconds(partial(ours, stem, knows_stems=True), 5)
        news.show(
            f"French ROUGE, {'stemmed' if stem else 'unstemmed'}",
            f"{len(pairs):,}",
            f"{gaps.max():.1e}; {(gaps > 2e-5).sum()} over rounding",
            f"{len(pairs) / fast:,.0f}",
            f"{slow / fast:.0f}; {slow / again:.0f} with stems known; {slow / prepared:.0f} split",
        )


def _bertscore(model: str) -> None:
    """Both sides load their model each time."""
    rows = news.rows()[:BERT_PAIRS]
    summaries = [" ".join(row["text"][:3]) for row in rows]
    references = [" ".join(row["summary"]) for row in rows]
    found = {}

    def theirs() -> None:
        found["theirs"] = np.array(bert_scorer(model, LAYER).score(summaries, references))

    def ours() -> None:
        metrics = [f"bertscore,model={model},layer={LAYER}"]
        scores = extsum.score(summaries, references, metrics=metrics, verbatim=True).values
        found["ours"] = np.array([scores[f"bertscore_{part}"] for part in "prf"])

    bert_scorer(model, LAYER)  # downloads it
    slow, fast = news.seconds(theirs, 1), news.seconds(ours, 1)
    gap = np.abs(found["ours"] - found["theirs"]).max()
    news.show("BERTScore", len(rows), f"{gap:.1e}", f"{len(rows) / fast:.1f}", f"{slow / fast:.1f}")


def main(folder: Path) -> None:
    columns = ("Pairs", "Largest difference", "Pairs/s", "Times the package")
    news.heading("Other languages and metrics", "Metric", *columns)
    if data := os.environ.get("EXTSUM_TEST_DATA"):
        _french(Path(data))
    # bert-score takes any path with "t5" in it for a T5, and a temporary folder's name may have it.
    with chdir(folder):
        _bertscore(str(news.encoder(MODEL, Path())))
