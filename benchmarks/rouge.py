"""Scoring and labelling on one core, against rouge-score and rouge-score-rs."""

import os
from pathlib import Path
from typing import Any
from unittest.mock import patch

import rouge_score.rouge_scorer
import rouge_score_rs.rouge_scorer

from benchmarks import news
from benchmarks.reruns import unpack_release
from extsum.metrics.encoding import encode
from extsum.metrics.kernel import rouge_12l

SAMPLE = 12  # rouge-score gets every twelfth pair


def library_rate(module: Any, pairs: list[tuple[str, str]]) -> float:
    scorer = module.RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    return len(pairs) / news.seconds(lambda: [scorer.score(*pair) for pair in pairs], 2)


def command_rate(folder: Path, rows: list[news.Row], *command: str) -> float:
    """JSON Lines in and Parquet out. Start-up is the time of a file with one row."""
    times = []
    for own in (rows[:1], rows):
        path = news.write_rows(folder / "rows.jsonl", own)
        words = [
            "-c",
            "from extsum.cli.main import main; main()",
            *command,
            path,
            "--out",
            "out.parquet",
        ]
        times.append(min(news.run(folder, *words) for _ in range(5)))
    return (len(rows) - 1) / (times[1] - times[0])


def in_the_release(folder: Path, rows: list[news.Row]) -> float:
    with patch.dict(os.environ, PYTHONPATH=str(unpack_release(folder / "release") / "src")):
        return command_rate(folder, rows, "score", "--stem")


def main(folder: Path) -> None:
    rows = news.rows()
    summaries, references = [row["text"][:4] for row in rows], [[row["summary"]] for row in rows]
    pairs = [("\n".join(r[0]), "\n".join(s)) for s, r in zip(summaries, references, strict=True)]
    scored = [{"id": i, "summary": s, "references": [r]} for i, (r, s) in enumerate(pairs)]
    lists = [
        {"id": i, "summary": s, "references": r}
        for i, (s, r) in enumerate(zip(summaries, references, strict=True))
    ]
    paragraphs = [
        row | {"summary": " ".join(row["summary"]), "references": [" ".join(row["references"][0])]}
        for row in lists
    ]
    labelled = [
        {"id": i, "sentences": row["text"], "references": [row["summary"]]}
        for i, row in enumerate(rows)
    ]
    ids = encode(summaries, references, stem=True, drop_stopwords=False)
    rates = {
        "rouge-score": library_rate(rouge_score.rouge_scorer, pairs[::SAMPLE]),
        "rouge-score-rs, in memory": library_rate(rouge_score_rs.rouge_scorer, pairs),
        "`extsum score`, a sentence on each line": command_rate(folder, scored, "score"),
        "`extsum score`, paragraphs": command_rate(folder, paragraphs, "score"),
        "`extsum score`, lists of sentences": command_rate(folder, lists, "score"),
        "The first release on those lists": in_the_release(folder, lists),
        "The kernel, from token ids": len(rows) / news.seconds(lambda: rouge_12l(ids, 0, False)),
        "`extsum label --words 100`": command_rate(folder, labelled, "label", "--words", "100"),
    }
    news.heading("ROUGE and labels", "Tool", "Pairs or documents/s", "Times rouge-score")
    for name, rate in rates.items():
        news.show(name, f"{rate:,.0f}", f"{rate / rates['rouge-score']:.0f}")
