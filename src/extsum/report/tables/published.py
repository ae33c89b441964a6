"""The figures of Kedzie, McKeown and Daumé (2018), and a study's baselines beside them."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from extsum.analysis.metric_names import metric_name
from extsum.corpora.records import SPLITS
from extsum.io.storage import read_metadata, read_table
from extsum.report.tables.grid import Grid
from extsum.report.tables.results import Results
from extsum.study.comparison import HUMAN, Comparison

log = logging.getLogger(__name__)

# Table 1. Every row of scores has the corpora in this order.
SIZES = {
    "cnndm": (287_113, 13_368, 11_490),
    "nyt": (44_382, 5_523, 6_495),
    "duc": (516, 91, 657),
    "reddit": (404, 24, 48),
    "ami": (98, 19, 20),
    "pubmed": (21_250, 1_250, 2_500),
}
# Tables 2 to 5. Table 3 leaves out the RNN extractor.
ROUGE2_RECALL = {
    "lead": (24.4, 32.3, 21.5, 10.9, 2.0, 9.3),
    "avg-rnn": (25.4, 34.7, 22.7, 11.4, 5.5, 17.0),
    "rnn-rnn": (25.4, 34.9, 22.6, 11.4, 5.2, 16.6),
    "cnn-rnn": (25.1, 33.7, 22.7, 12.8, 3.2, 16.8),
    "avg-seq2seq": (25.6, 35.7, 22.8, 13.6, 5.5, 17.7),
    "rnn-seq2seq": (25.3, 35.9, 22.5, 12.0, 5.3, 16.7),
    "cnn-seq2seq": (25.1, 35.1, 22.7, 13.2, 2.9, 16.9),
    "avg-cheng-lapata": (25.3, 35.6, 23.1, 13.6, 6.1, 17.7),
    "rnn-cheng-lapata": (25.0, 35.8, 23.0, 12.6, 5.0, 16.7),
    "cnn-cheng-lapata": (25.1, 35.0, 23.0, 13.4, 2.8, 16.9),
    "avg-summarunner": (25.4, 35.4, 22.3, 13.4, 5.6, 17.2),
    "rnn-summarunner": (25.2, 35.5, 22.1, 12.5, 5.4, 16.5),
    "cnn-summarunner": (25.0, 34.4, 22.2, 12.3, 3.2, 16.8),
    "oracle": (36.2, 48.9, 31.8, 16.2, 8.7, 25.0),
    "avg-seq2seq+learned": (25.3, 35.7, 22.9, 13.8, 5.8, 16.9),
    "avg-cheng-lapata+learned": (24.9, 35.4, 23.0, 13.4, 6.2, 16.4),
    "avg-summarunner+learned": (25.1, 35.2, 22.2, 12.6, 5.8, 16.8),
    "avg-rnn+no-nouns": (25.3, 34.3, 22.3, 10.3, 3.8, 15.7),
    "avg-rnn+no-verbs": (25.3, 34.4, 22.4, 10.8, 5.8, 16.6),
    "avg-rnn+no-adjectives": (25.3, 34.4, 22.5, 9.5, 5.4, 16.8),
    "avg-rnn+no-function": (25.2, 34.5, 22.9, 10.3, 6.3, 16.6),
    "avg-seq2seq+shuffled": (21.7, 25.6, 21.2, 13.5, 6.0, 14.9),
}
METEOR = {
    "lead": (24.1, 30.0, 25.1, 20.1, 12.3, 15.9),
    "avg-rnn": (25.2, 29.8, 26.8, 20.4, 17.0, 19.8),
    "rnn-rnn": (25.1, 29.6, 26.8, 20.2, 16.2, 19.7),
    "cnn-rnn": (25.0, 29.0, 26.7, 20.9, 14.4, 19.9),
    "avg-seq2seq": (25.2, 30.5, 27.0, 20.9, 17.0, 20.1),
    "rnn-seq2seq": (25.1, 30.2, 26.7, 20.5, 16.1, 19.7),
    "cnn-seq2seq": (25.0, 29.9, 26.7, 20.7, 14.2, 19.8),
    "avg-cheng-lapata": (25.0, 30.4, 27.1, 20.9, 16.7, 20.1),
    "rnn-cheng-lapata": (25.0, 30.3, 27.0, 20.3, 16.3, 19.7),
    "cnn-cheng-lapata": (25.2, 29.9, 26.9, 20.5, 14.3, 19.9),
    "avg-summarunner": (25.1, 30.2, 26.7, 21.0, 17.0, 19.9),
    "rnn-summarunner": (25.1, 30.0, 26.5, 20.9, 16.5, 19.7),
    "cnn-summarunner": (24.9, 29.3, 26.4, 20.4, 14.5, 19.8),
    "oracle": (31.1, 35.3, 31.3, 24.3, 17.8, 24.1),
}
SCORES = {"rouge2_r": ROUGE2_RECALL, "meteor": METEOR}

# The oracle depends on where sentences end, and the paper does not say how METEOR was run.
TOLERANCES = {
    ("lead", "rouge2_r"): 0.5,
    ("oracle", "rouge2_r"): 1.0,
    ("lead", "meteor"): 1.0,
    ("oracle", "meteor"): 1.0,
}
KNOWN = {
    ("ami", "valid"): "the prescribed split has 20 meetings; which one the paper lacks is unknown",
    ("duc", "test"): "DUC 2002 is usually quoted as 567 documents, so 657 may be a misprint",
}


def published(corpus: str, system: str, metric: str = "rouge2_r") -> float | None:
    row = SCORES.get(metric, {}).get(system)
    return row[list(SIZES).index(corpus)] if row else None


def beside_the_paper(results: Results, facts: Mapping[str, Path]) -> list[Grid]:
    """`facts` are by corpus."""
    rows = []
    margins = (f"{s} {metric_name(m)} ±{margin}" for (s, m), margin in TOLERANCES.items())
    notes = [f"Sizes must be equal. Scores may differ: {', '.join(margins)}."]
    for comparison in results.comparisons:
        name, paper = comparison.corpus, comparison.paper_corpus
        if not paper or not comparison.checks_corpus or comparison.target != HUMAN:
            continue
        ours = Counter(read_table(facts[name], ["split"])[0].to_pylist())
        absent = read_metadata(facts[name])["absent"]
        for split, size in zip(SPLITS, SIZES[paper], strict=True):
            if split in absent:
                notes.append(
                    f"{name}, {split}: {absent[split]:,} that the corpus's index names are absent, "
                    "so this split is not compared."
                )
                continue
            same = ours[split] == size
            rows.append(_row(name, f"{split} documents", f"{ours[split]:,}", f"{size:,}", same))
            if not same and (paper, split) in KNOWN:
                notes.append(f"{name}, {split}: {KNOWN[paper, split]}.")
        if comparison.split not in absent:
            rows += _scores(results, comparison, paper)
    header = ["Corpus", "Figure", "Ours", "Paper", "Check"]
    grid = Grid.of("Beside Kedzie et al. (2018)", header, rows, 2, notes)
    return [grid] if rows or notes[1:] else []


def _scores(results: Results, comparison: Comparison, paper: str) -> Iterator[list[str]]:
    by_name = {row.system.name: row for row in comparison.evaluations}
    for (name, metric), tolerance in TOLERANCES.items():
        if name not in by_name or (metric == "meteor" and by_name[name].metrics.meteor != "1.5"):
            continue
        row = results.row(comparison.corpus, by_name[name].system, metric, HUMAN)
        if row and not row["subset"] and (theirs := published(paper, name, metric)):
            close = abs(row["score"] - theirs) <= tolerance
            figure = f"{name} {results.heading(comparison.corpus, metric)}"
            yield _row(comparison.corpus, figure, f"{row['score']:.1f}", f"{theirs:.1f}", close)


def _row(corpus: str, figure: str, ours: str, theirs: str, agrees: bool) -> list[str]:
    if not agrees:
        log.warning("%s, %s: %s here, but %s in the paper", corpus, figure, ours, theirs)
    return [corpus, figure, ours, theirs, "ok" if agrees else "MISMATCH"]
