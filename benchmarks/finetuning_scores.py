"""Whether the faster transformers score as the plain ones do, on validation documents."""

from pathlib import Path

import numpy as np
import torch

import extsum
from benchmarks import news
from benchmarks.finetuning import BATCH, CPU, DEFAULTS, PRECISIONS, as_lists, plain_loop, prepare
from benchmarks.sizes import sized
from benchmarks.training import trainer_of, whole_batches
from extsum.analysis.significance import SeededScores, compare
from extsum.io.storage import read_table
from extsum.nn.training.hardware import uses_bfloat16
from extsum.study.plan import StudyPlan
from extsum.text.selection import Selector, by_score

TRAIN, VALID, WORDS = sized(240, 5), sized(200, 4), 100
SEEDS, EPOCHS = sized(([1, 2, 3], 5), ([1], 1))


def validation_rows(values: dict) -> list[news.Row]:
    """The workflow drops some documents, such as copies, which moves the others' indices."""
    documents = read_table(Path(values["results"], "corpora/news/documents.parquet")).to_pylist()
    return [
        news.rows()[TRAIN + one["row"]] | {"index": one["index"]}
        for one in documents
        if one["split"] == "valid"
    ]


def rouge(rows: list[news.Row], orders: list[np.ndarray]) -> np.ndarray:
    selector, summaries = Selector(words=WORDS), []
    for row, logits in zip(rows, orders, strict=True):
        picks = selector.select(by_score(logits), [len(one.split()) for one in row["text"]])
        summaries.append([row["text"][pick] for pick in picks])
    found = extsum.score(
        summaries, [[row["summary"]] for row in rows], protocol="paper", words=WORDS
    )
    return found.values["rouge2_r"]


def fine_tuned(values: dict, encoder: str | Path) -> tuple[np.ndarray, np.ndarray]:
    """Both take the same batches at the same rates, for one epoch."""
    trainer, rows = trainer_of(StudyPlan(values), "auto"), validation_rows(values)
    plain, step = plain_loop(trainer, encoder, "float32")
    trainer.network.train()
    for number, part in enumerate(whole_batches(trainer, BATCH)):
        step(batch := trainer.documents.batch(part), trainer.schedule(number))
        trainer.done = number * BATCH
        trainer.step(batch, 1)
    batches = [trainer.documents.batch(np.array([row["index"]])) for row in rows]
    with torch.no_grad():
        theirs = [plain.eval()(as_lists(one)).numpy() for one in batches]
        ours = [trainer.network.eval().rank(one)[0].scores for one in batches]
    return rouge(rows, theirs), rouge(rows, ours)


def frozen(folder: Path, values: dict, precision: str) -> np.ndarray:
    """Return the mean over the seeds of `pretrained-rnn`."""
    small = {
        "model": {"extractor_size": 64},
        "training": {"epochs": EPOCHS, "learning_rate": 0.001},
    }
    changed = values | small | {"seeds": SEEDS, "pretrained_precision": precision}
    path = Path(values["results"], "scores/news/pretrained-rnn/valid.parquet")
    news.snakemake(folder, changed | {"meteor": {"implementation": "none"}}, str(path))
    scores = read_table(path).sort_by([("seed", "ascending"), ("index", "ascending")])
    return scores["rouge2_r"].to_numpy().reshape(len(SEEDS), -1).mean(0)


def main(folder: Path) -> None:
    encoder = news.encoder(DEFAULTS.model, folder)
    values = prepare(folder, encoder, TRAIN, VALID)
    pairs = {"Fine-tuning": fine_tuned(values, encoder)}
    if uses_bfloat16(CPU, "auto"):  # in float32, the frozen vectors are those of the plain code
        pairs["Frozen encoder"] = [frozen(folder, values, precision) for precision in PRECISIONS]
    news.heading("Validation ROUGE-2 recall", "", "Plain", "extsum", "Difference")
    for name, sides in pairs.items():
        plain, ours = (SeededScores(100 * side[None, :, None], False) for side in sides)
        mean, low, high, _ = (one[0] for one in compare(ours, plain, 0.05))
        means = (f"{side.values.mean():.2f}" for side in (plain, ours))
        news.show(name, *means, f"{mean:+.2f} ({low:+.2f} to {high:+.2f})")
