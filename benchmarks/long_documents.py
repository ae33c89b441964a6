"""The memory of `bertsum` by a document's length, beside what its jobs ask for."""

from itertools import islice
from pathlib import Path

from benchmarks import news
from benchmarks.batches import declared_and_peak
from benchmarks.sizes import sized
from extsum.families.bertsum.settings import FinetuneSection

SENTENCES = sized((250, 1000, 2000), (30,))


def main(folder: Path) -> None:
    finetune = {"model": str(news.encoder(FinetuneSection().model, folder))}
    stream = (sentence for row in news.rows() for sentence in row["text"])
    columns = ("Training", "Declared", "Prediction", "Declared")
    news.heading("Peak MB of bertsum", "Sentences", *columns)
    for count in SENTENCES:
        paths = {}
        for split in ("train", "valid", "test"):
            text = list(islice(stream, count))
            row = {"text": text, "summary": [f"In short , {one}" for one in text[:: count // 3]]}
            paths[split] = str(news.write_rows(folder / f"{split}.jsonl", [row]))
        values = news.config(folder, path=paths, vectors=None, budget={"words": 100})
        values |= {"training": {"epochs": 2}, "checkpoint_seconds": 0, "finetune": finetune}
        news.snakemake(folder, values, f"{folder}/results/predictions/news/bertsum/test.parquet")
        found = (declared_and_peak(folder, rule)[::-1] for rule in ("train", "predict"))
        news.show(f"{count:,}", *(f"{mb:,}" for pair in found for mb in pair))
