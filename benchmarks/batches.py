"""The memory that a training declares, beside its peak, on documents of 6,000 words."""

import json
import re
from itertools import islice
from pathlib import Path

from benchmarks import news
from benchmarks.sizes import sized

WORDS, SIZES = sized(6000, 100), {"train": sized(40, 4), "valid": 2, "test": 2}
TRAININGS = sized(
    [("rnn-rnn", 4), ("rnn-rnn", 16), ("rnn-rnn", 32), ("cnn-seq2seq+learned", 16)],
    [("cnn-seq2seq+learned", 2)],
)


def long_documents() -> dict[str, list[news.Row]]:
    stories = iter(news.rows())

    def joined() -> news.Row:
        document = dict(next(stories))
        while sum(line.count(" ") + 1 for line in document["text"]) < WORDS:
            document["text"] = document["text"] + next(stories)["text"]
        return document

    return {split: list(islice(iter(joined, None), count)) for split, count in SIZES.items()}


def declared_and_peak(folder: Path, rule: str) -> tuple[int, int]:
    """Return the MB of a rule's job in the last run."""
    log = max((folder / ".snakemake" / "log").iterdir()).read_text()
    declared = int(re.findall(rf"rule {rule}:.*?mem_mb=(\d+)", log, re.DOTALL)[-1])
    manifest = json.loads(max((folder / "results" / "manifests").iterdir()).read_text())
    return declared, manifest["rules"][rule]["peak_memory_mb"]


def main(folder: Path) -> None:
    splits = long_documents()
    paths = {name: str(news.write_rows(folder / f"{name}.jsonl", splits[name])) for name in splits}
    news.heading("Memory of a training", "Model", "Batch", "Declared MB", "Peak MB", "Ratio")
    for system, size in TRAININGS:
        values = news.config(folder, path=paths, training={"epochs": 2, "batch_size": size})
        news.snakemake(folder, values, f"{folder}/results/models/news/{system}/1/model.safetensors")
        declared, peak = declared_and_peak(folder, "train")
        news.show(f"`{system}`", size, f"{declared:,}", f"{peak:,.0f}", f"{declared / peak:.2f}")
